//! What each of a player's ideas is worth: matches of players that differ in one thing.

use std::time::Instant;

use tetrarch_arena::{Match, Tally};
use tetrarch_core::{Error, Limit, Parameter, Result, StopSignal, quoted};
use tetrarch_protocol::{Entry, FileHistory, RunPhase};

use crate::Budget;
use crate::split::without_repeats;
use crate::subject::{TunedPlayer, check_players};

/// The most games for each variant that a time budget is spent on.
const MAX_GAMES: u64 = 2000;
/// The share of a time budget that goes to finding out how long games take.
const PILOT_SHARE: f64 = 0.02;

/// What is to be found out. With no names, it is asked of every parameter that can be switched off.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum AblationKind {
    /// What is lost when each is switched off, or gained when it is switched on.
    Each(Vec<String>),
    /// How strong the player is with each alone among them.
    Only(Vec<String>),
    /// How strong it is with each of these values of one option.
    Sweep(String, Vec<String>),
}

/// How a variant differs from the player.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum OptionChange {
    /// It lacks the feature.
    Off,
    /// It has the feature, and the player does not.
    On,
    /// It has no other.
    Only,
    /// It has another value.
    Set,
}

impl OptionChange {
    /// The word in output.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::On => "on",
            Self::Only => "only",
            Self::Set => "set",
        }
    }
}

/// One variant, and how it did.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct AblationResult {
    /// The parameter.
    pub name: String,
    /// What was done to it.
    pub change: OptionChange,
    /// Its value in the variant.
    pub value: String,
    /// The variant's games.
    pub tally: Tally,
    /// How much stronger than the player the variant is, unless that is unbounded.
    pub elo: Option<f64>,
    /// The 95% interval for that.
    pub interval: Option<[f64; 2]>,
    /// Whether the games show that it differs from the player.
    pub is_clear: bool,
}

impl AblationResult {
    /// [`elo`](Self::elo), but that what is switched off is worth what its lack costs.
    pub fn worth(&self) -> Option<f64> {
        self.elo.map(|elo| if self.change == OptionChange::Off { 0.0 - elo } else { elo })
    }

    /// The interval for that.
    pub fn worth_interval(&self) -> Option<[f64; 2]> {
        self.interval.map(|[low, high]| {
            if self.change == OptionChange::Off { [-high, -low] } else { [low, high] }
        })
    }

    /// Half its width.
    pub fn error(&self) -> Option<f64> {
        self.interval.map(|[low, high]| (high - low) / 2.0)
    }

    /// A number by which to rank findings, which an unbounded one has too.
    pub fn rank(&self) -> f64 {
        let is_good = (self.tally.wins > self.tally.losses) != (self.change == OptionChange::Off);
        self.worth().unwrap_or(if is_good { f64::INFINITY } else { f64::NEG_INFINITY })
    }
}

struct PlayerVariant {
    name: String,
    change: OptionChange,
    value: String,
    player: Entry,
}

/// Variants of a player, which all meet the same opponent on the same set-ups.
pub struct Ablation<'a> {
    /// The player itself against the opponent.
    template: Match<'a>,
    has_opponent: bool,
    variants: Vec<PlayerVariant>,
    notices: Vec<String>,
    limit: Limit,
}

fn variants(subject: &TunedPlayer, question: &AblationKind) -> Result<Vec<PlayerVariant>> {
    let is_on = |it: &Parameter| it.off != Some(it.value);
    let variant = |it: &Parameter, change, value, player| PlayerVariant {
        name: it.name.clone(),
        change,
        value: it.text(value),
        player,
    };
    let switchable = |names: &[String]| {
        let mut chosen =
            if names.is_empty() { subject.parameters.clone() } else { subject.select(names)? };
        let can_switch = |it: &Parameter| it.off.is_some() && (is_on(it) || it.on.is_some());
        if let Some(other) = chosen.iter().find(|it| !names.is_empty() && !can_switch(it)) {
            let cause = if other.off.is_some() {
                "is off already"
            } else {
                "has no value that switches it off"
            };
            return Err(Error::input(format!(
                "{} {cause}; try --sweep {}=A,B,C",
                quoted(&other.name),
                other.name
            )));
        }
        chosen.retain(can_switch);
        Ok(chosen)
    };
    let off = |it: &Parameter| it.off.unwrap_or(it.value);
    let on = |it: &Parameter| it.on.filter(|_| !is_on(it)).unwrap_or(it.value);
    match question {
        AblationKind::Each(names) => {
            let toggled = |it: &Parameter| {
                let (change, value) = if is_on(it) {
                    (OptionChange::Off, off(it))
                } else {
                    (OptionChange::On, on(it))
                };
                variant(it, change, value, subject.with([(it, value)]))
            };
            Ok(switchable(names)?.iter().map(toggled).collect())
        }
        AblationKind::Only(names) => {
            let mut all = switchable(names)?;
            all.retain(|it| is_on(it) || !names.is_empty());
            let alone = |kept: &Parameter| {
                let values = all.iter().map(|it| (it, if it == kept { on(it) } else { off(it) }));
                variant(kept, OptionChange::Only, on(kept), subject.with(values))
            };
            Ok(all.iter().map(alone).collect())
        }
        AblationKind::Sweep(name, values) => {
            let set = |value: &String| {
                let mut player = subject.player.clone();
                // A limit is part of a player's name.
                match player
                    .built_in()
                    .filter(|_| ["time", "depth", "nodes"].contains(&name.as_str()))
                {
                    Some(spec) => player = spec.with_option(name, value)?.to_string().parse()?,
                    None => player.set_option(name, value),
                }
                Ok(PlayerVariant {
                    name: name.clone(),
                    change: OptionChange::Set,
                    value: value.clone(),
                    player,
                })
            };
            values.iter().map(set).collect()
        }
    }
}

/// The error of a match's Elo, which is 0 if enough pairs all went alike.
fn error_of(tally: &Tally) -> Option<f64> {
    tally.evidence.elo_error().or(tally.evidence.is_unanimous().then_some(0.0))
}

impl<'a> Ablation<'a> {
    /// Makes the variants, and checks that each can start. They meet `opponent`, or else the subject.
    /// Of `terms`, the players and the number of games are ignored.
    pub fn new(
        subject: &TunedPlayer,
        question: &AblationKind,
        opponent: Option<Entry>,
        template: &Match<'a>,
        stop: &StopSignal,
    ) -> Result<Self> {
        let variants = variants(subject, question)?;
        if variants.is_empty() {
            return Err(subject.nothing_to("switch off"));
        }
        let mut template = template.clone();
        let has_opponent = opponent.is_some();
        template.players =
            [subject.player.clone(), opponent.unwrap_or_else(|| subject.player.clone())];
        let checked = check_players(&template, stop)?;
        let mut ablation = Self {
            template,
            has_opponent,
            variants,
            notices: checked.notices,
            limit: checked.limit,
        };
        for variant in &ablation.variants {
            let checked = check_players(&ablation.matchup(&variant.player, 2), stop)?;
            let news: Vec<_> =
                checked.notices.into_iter().filter(|it| !ablation.notices.contains(it)).collect();
            ablation.notices.extend(news);
        }
        Ok(ablation)
    }

    /// What the user should know before play begins.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// What a move may cost the player.
    pub fn limit(&self) -> Limit {
        self.limit
    }

    /// The number of matches: one for each variant, and one for the player if it has an opponent.
    pub fn matches(&self) -> u64 {
        self.variants.len() as u64 + u64::from(self.has_opponent)
    }

    fn matchup(&self, player: &Entry, games: u64) -> Match<'a> {
        let mut matchup = self.template.clone();
        matchup.players[0] = player.clone();
        matchup.games = games;
        matchup
    }

    /// The games in each match. For a time, a short match finds out how many will fit.
    pub fn games(&self, budget: Budget, stop: &StopSignal) -> Result<u64> {
        let time = match budget {
            Budget::Games(games) => return Ok(games.next_multiple_of(2)),
            Budget::Time(time) => time,
        };
        let mut pilot = self.matchup(&self.template.players[0], MAX_GAMES);
        pilot.duration = Some(time.mul_f64(PILOT_SHARE));
        let seated = pilot.seat(stop)?;
        let started = Instant::now();
        let played = seated.play(stop, |_| ())?.games() as f64;
        let fitting =
            played * (time.div_duration_f64(started.elapsed()) - 1.0) / self.matches() as f64;
        Ok((fitting as u64 / 2 * 2).clamp(2, without_repeats(MAX_GAMES, &self.template.setups)))
    }

    /// Plays the matches, and tells `on_progress` the games so far and what is being tried. If `stop` is
    /// raised, it returns the findings that are complete.
    pub fn run(
        &self,
        games: u64,
        stop: &StopSignal,
        mut on_progress: impl FnMut(u64, &str),
    ) -> Result<Vec<AblationResult>> {
        let mut files = self.template.watch_files(None, &FileHistory::default())?;
        let mut done = 0;
        let mut play = |player: &Entry, label: &str| {
            let mut matchup = self.matchup(player, games);
            matchup.watches_files = false;
            let show = |tally: &Tally| on_progress(done + tally.games(), label);
            let tally = matchup.seat(stop).and_then(|seated| seated.play(stop, show));
            done += games;
            self.template.check_files(&mut files, RunPhase::End, stop);
            if stop.is_raised() { Ok(None) } else { files.refuse_edits().and(tally).map(Some) }
        };
        let mut own_elo = Some(0.0);
        let mut own_error = Some(0.0);
        if self.has_opponent
            && let Some(tally) = play(&self.template.players[0], "the player itself")?
        {
            own_elo = tally.evidence.elo();
            own_error = error_of(&tally);
            if own_elo.is_none() {
                return Err(Error::input(
                    "one side wins every game, so nothing can be measured; choose a closer --opponent",
                ));
            }
        }
        let mut findings = Vec::new();
        for PlayerVariant { name, change, value, player } in &self.variants {
            let Some(tally) = play(player, &format!("{name}={value}"))? else { break };
            let elo = tally.evidence.elo().zip(own_elo).map(|(elo, own)| elo - own);
            let error = match (error_of(&tally), own_error) {
                (Some(error), Some(own)) => Some(error.hypot(own)).filter(|&error| error > 0.0),
                _ => None,
            };
            let interval = elo.zip(error).map(|(elo, error)| [elo - error, elo + error]);
            let is_clear = match interval {
                Some([low, high]) => low > 0.0 || high < 0.0,
                None => tally.evidence.is_unanimous() && own_error.is_some() && elo != Some(0.0),
            };
            findings.push(AblationResult {
                name: name.clone(),
                change: *change,
                value: value.clone(),
                tally,
                elo,
                interval,
                is_clear,
            });
        }
        Ok(findings)
    }
}
