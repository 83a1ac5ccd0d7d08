//! A tuning run: what it varies and how, its rounds, and the match that checks it.

use std::fmt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use rayon::ThreadPool;
use tetrarch_arena::{Match, Tally};
use tetrarch_core::{Error, Limit, Parameter, Result, Seed, Setups, StopSignal, quoted};
use tetrarch_files::Claim;
use tetrarch_nn::play_in_jobs;
use tetrarch_protocol::{FileWatch, RunPhase};

use crate::Budget;
use crate::checkpoint::{Optimizer, TuningState};
use crate::fit::{Fit, Sample};
use crate::sampling::{Sampler, idle_weights};
use crate::split::{draw, fingerprint, split, without_repeats};
use crate::spsa::{Spsa, Trial};
use crate::subject::{TunedPlayer, check_players};

/// The share of a time budget that the check gets.
const CHECK_SHARE: f64 = 0.15;
const MAX_CHECK_GAMES: u64 = 4000;
const SAVE_EVERY: Duration = Duration::from_secs(2);

/// How parameters are improved.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// An evaluation's weights are fitted to the results of self-play games.
    Fit,
    /// Any parameters are moved towards the winners of short matches.
    Spsa,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Fit { "fit" } else { "spsa" })
    }
}

/// What to tune.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Tuning {
    /// The player.
    pub subject: TunedPlayer,
    /// The names of the parameters. With none, all that are not fixed.
    pub parameters: Vec<String>,
    /// By default, fitting if they are all weights.
    pub method: Option<Method>,
    /// A time includes the check, and a number of games does not.
    pub budget: Budget,
    /// The length of the check, if it is not to follow from the budget.
    pub check_games: Option<u64>,
    /// Where the run is saved.
    pub checkpoint: PathBuf,
    /// Whether a checkpoint of another run is replaced, and not refused.
    pub overwrite: bool,
}

impl Tuning {
    /// All the subject's parameters, by the method that suits them.
    pub fn new(subject: TunedPlayer, budget: Budget, checkpoint: PathBuf) -> Self {
        Self {
            subject,
            parameters: Vec::new(),
            method: None,
            budget,
            check_games: None,
            checkpoint,
            overwrite: false,
        }
    }

    fn choose(&self, template: &Match) -> Result<(Vec<Parameter>, Method)> {
        let subject = &self.subject;
        let mut chosen = subject.select(&self.parameters)?;
        if self.parameters.is_empty() {
            let suits = |it: &&Parameter| {
                !it.is_fixed && (it.is_weight || self.method != Some(Method::Fit))
            };
            chosen = subject.parameters.iter().filter(suits).cloned().collect();
            let weights: Vec<_> = chosen.iter().filter(|it| it.is_weight).cloned().collect();
            if !weights.is_empty() {
                let idle = idle_weights(template, subject, &weights)?;
                chosen.retain(|parameter| !idle.contains(&parameter.name));
            }
        }
        let other = chosen.iter().find(|parameter| !parameter.is_weight);
        let is_on_a_clock =
            matches!(subject.player.limit().or(template.limit), Some(Limit::Clock(_)));
        let suitable = if other.is_some() || is_on_a_clock { Method::Spsa } else { Method::Fit };
        match (self.method.unwrap_or(suitable), other) {
            (Method::Fit, _)
                if self.method.is_some() && !subject.parameters.iter().any(|it| it.is_weight) =>
            {
                Err(Error::input(format!(
                    "the player {} has no linear evaluation to fit; use --method spsa",
                    subject.player
                )))
            }
            _ if chosen.is_empty() => Err(subject.nothing_to("tune")),
            (Method::Fit, Some(other)) => Err(Error::input(format!(
                "{} is no weight of a linear evaluation, so it cannot be fitted; use --method spsa",
                quoted(&other.name)
            ))),
            (Method::Fit, _) if is_on_a_clock => {
                Err(Error::input("fitting needs a limit for each move, and not a clock"))
            }
            (method, _) => Ok((chosen, method)),
        }
    }
}

/// A tuning run in progress.
pub struct Tuner<'a> {
    tuning: Tuning,
    /// With the set-ups to tune on.
    template: Match<'a>,
    held_out: Setups,
    parameters: Vec<Parameter>,
    notices: Vec<String>,
    limit: Limit,
    state: TuningState,
    files: FileWatch,
    checkpoint: Claim,
    pool: ThreadPool,
    saved_at: Instant,
}

impl<'a> Tuner<'a> {
    /// Checks everything, and takes up the checkpoint if there is one. Of `terms`, the players and
    /// the number of games are ignored.
    pub fn open(tuning: Tuning, template: &Match<'a>, stop: &StopSignal) -> Result<Self> {
        let mut template = template.clone();
        template.players = [tuning.subject.player.clone(), tuning.subject.player.clone()];
        let (parameters, method) = tuning.choose(&template)?;
        let mut checkpoint = Claim::new(&tuning.checkpoint)?;
        let history = TuningState::saved_files(&checkpoint).unwrap_or_default();
        let mut files = template.watch_files(Some(&tuning.checkpoint), &history)?;
        let checked = check_players(&template, stop)?;
        template.check_files(&mut files, RunPhase::Start, stop);
        let digest = |text: String| format!("{:08x}", crc32fast::hash(text.as_bytes()));
        let described =
            |it: &Parameter| format!("{} {} {:?} {}", it.name, it.value, it.range, it.step);
        let settings = [
            ("game", format!("{} ({})", template.rulebook.game(), template.rulebook.rules())),
            ("method", method.to_string()),
            ("budget", tuning.budget.to_string()),
            ("limit", checked.limit.to_string()),
            ("seed", template.seed.0.to_string()),
            ("openings or maps", format!("{:08x}", fingerprint(&template.setups))),
            ("parameters and ranges", digest(parameters.iter().map(described).collect())),
            ("player", digest(checked.identity)),
        ];
        let optimizer = match method {
            Method::Fit => Optimizer::Fit(Fit::new(&parameters)),
            Method::Spsa => Optimizer::Spsa(Spsa::new(&parameters)),
        };
        let mut state = TuningState::new(
            settings.map(|(name, value)| (name.to_owned(), value)).into(),
            optimizer,
        );
        match state.resume(&checkpoint, &files) {
            Ok(Some(saved)) => state = saved,
            Err(error) if !tuning.overwrite => return Err(error),
            _ => {}
        }
        checkpoint.allow_any();
        let held_out;
        [template.setups, held_out] = split(template.rulebook, &template.setups)?;
        let mut notices = checked.notices;
        let mut threads = template.jobs;
        if method == Method::Fit && template.cluster.is_some() {
            threads = threads.min(std::thread::available_parallelism().map_or(1, usize::from));
            notices.push("fitting plays its games here, and only its check on the cluster".into());
        }
        let pool = crate::pool(threads)?;
        let saved_at = Instant::now();
        Ok(Self {
            tuning,
            template,
            held_out,
            parameters,
            notices,
            limit: checked.limit,
            state,
            files,
            checkpoint,
            pool,
            saved_at,
        })
    }

    fn save(&mut self, moment: RunPhase) -> Result<()> {
        self.state.files = Some(self.files.history(moment).without_doubts());
        self.saved_at = Instant::now();
        self.state.save(&self.checkpoint)
    }

    /// What the user should know before play begins.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// The method in use.
    pub fn method(&self) -> Method {
        if matches!(self.state.optimizer, Optimizer::Fit(_)) { Method::Fit } else { Method::Spsa }
    }

    /// What a move may cost.
    pub fn limit(&self) -> Limit {
        self.limit
    }

    /// The games so far, those before a resume included, and how many of them a fault decided.
    pub fn games(&self) -> (u64, u64) {
        (self.state.games, self.state.faults)
    }

    /// How much of its budget the run has used. It is done at 1.
    pub fn progress(&self) -> f64 {
        match self.tuning.budget {
            Budget::Games(games) => self.state.games as f64 / games as f64,
            Budget::Time(time) => self.state.seconds / (time.as_secs_f64() * (1.0 - CHECK_SHARE)),
        }
    }

    /// The parameters that it varies, as they started.
    pub fn start(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The same as they are now, rounded to a hundredth of a step or so.
    pub fn tuned(&self) -> Vec<Parameter> {
        let mut tuned = self.parameters.clone();
        for (parameter, value) in tuned.iter_mut().zip(self.state.values()) {
            let decimals = (2.0 - parameter.step.log10().floor()).max(0.0) as usize;
            parameter.value =
                parameter.nearest(format!("{value:.decimals$}").parse().unwrap_or(*value));
        }
        tuned
    }

    /// The games played and the values then, a few hundred times at most.
    pub fn history(&self) -> impl Iterator<Item = (u64, &[f64])> {
        self.state.history()
    }

    /// Plays until the budget is spent or `stop` is raised, and calls `on_round` as it goes.
    pub fn run(&mut self, stop: &StopSignal, mut on_round: impl FnMut(&Self)) -> Result<()> {
        // Saving now finds a full disk before any time is spent.
        self.save(RunPhase::Start)?;
        while self.progress() < 1.0 && !stop.is_raised() {
            let started = Instant::now();
            let games = match self.round(stop) {
                Ok(Some(games)) => games,
                Err(error) if !stop.is_raised() => return self.give_up(error),
                _ => break,
            };
            self.state.end_round(games, started.elapsed().as_secs_f64());
            let has_news = self.template.check_files(&mut self.files, RunPhase::Play, stop);
            // The checkpoint stays as it was before the edit.
            self.files.refuse_edits()?;
            if has_news || self.saved_at.elapsed() >= SAVE_EVERY {
                self.save(RunPhase::Play)?;
            }
            on_round(self);
        }
        // A trial must not be cut short, or a log would be taken for an edit.
        self.template.check_files(&mut self.files, RunPhase::End, &StopSignal::default());
        self.files.refuse_edits()?;
        self.save(RunPhase::End)
    }

    fn give_up(&mut self, error: Error) -> Result<()> {
        // An empty checkpoint would only refuse the run that mends the error.
        if self.state.games == 0 {
            self.forget()
        } else {
            self.save(RunPhase::Play)?
        }
        Err(error)
    }

    /// Removes the checkpoint.
    pub fn forget(&self) {
        self.checkpoint.remove();
    }

    /// The games of the next round, which is shorter than `usual` at the end of the budget.
    fn round_length(&self, usual: u64) -> u64 {
        let jobs = self.template.jobs as u64;
        let TuningState { games, seconds, .. } = &self.state;
        let left = match self.tuning.budget {
            Budget::Games(budget) => budget - games,
            // The first round finds out how long games take.
            Budget::Time(_) if *games == 0 => 2 * jobs,
            Budget::Time(_) => ((*games as f64 * (1.0 / self.progress() - 1.0))
                .min(*games as f64 * 10.0 / seconds) as u64)
                .max(2 * jobs),
        };
        usual.max(4 * jobs).min(left).next_multiple_of(2)
    }

    /// Returns the games played, or `None` if it was stopped.
    fn round(&mut self, stop: &StopSignal) -> Result<Option<u64>> {
        let first = self.state.games;
        let seed = self.template.seed.child(1);
        let games = self.round_length(if self.method() == Method::Fit { 128 } else { 32 });
        let seed = |number: u32| seed.child(first + u64::from(number));
        match self.state.optimizer.clone() {
            Optimizer::Fit(mut fit) => {
                let Some(played) = self.self_play(&fit, games as u32, seed, stop) else {
                    return Ok(None);
                };
                fit.learn(&self.parameters, &played?);
                self.state.optimizer = Optimizer::Fit(fit);
            }
            Optimizer::Spsa(mut spsa) => {
                let pair = |(): &mut (), pair| self.try_out(&spsa, seed(2 * pair), stop);
                let played =
                    self.pool.install(|| play_in_jobs(games as u32 / 2, 1, stop, |_| (), pair));
                let Some(played) = played else { return Ok(None) };
                let played: Vec<_> = played.into_iter().collect::<Result<_>>()?;
                let faults: u64 = played.iter().flat_map(|(_, tally)| tally.fault_counts()).sum();
                if faults == games
                    && let Some((fault, _)) = played[0].1.faults.iter().flatten().next()
                {
                    let cause = format!(
                        "every game ends in a fault; in the last, it {}",
                        fault.forfeit.detail
                    );
                    return Err(Error::input(cause).at(&self.tuning.subject.player));
                }
                for (trial, tally) in &played {
                    spsa.learn(&self.parameters, trial, 2.0 * tally.score().unwrap_or(0.5) - 1.0);
                }
                self.state.optimizer = Optimizer::Spsa(spsa);
                self.state.faults += faults;
            }
        }
        Ok(Some(games))
    }

    fn self_play(
        &self,
        fit: &Fit,
        games: u32,
        seed: impl Fn(u32) -> Seed + Sync,
        stop: &StopSignal,
    ) -> Option<Result<Vec<Vec<Sample>>>> {
        let sampler =
            |_| Sampler::new(&self.template, &self.tuning.subject, &self.parameters, &fit.values);
        let game = |sampler: &mut Result<Sampler>, game| {
            let setup = draw(&self.template.setups, seed(game).child(3));
            sampler.as_mut().map_err(|error| error.clone())?.game(&*setup, seed(game), stop)
        };
        let per_job = games.div_ceil(8 * self.template.jobs as u32);
        self.pool
            .install(|| play_in_jobs(games, per_job, stop, sampler, game))
            .map(Result::from_iter)
    }

    fn try_out(&self, spsa: &Spsa, seed: Seed, stop: &StopSignal) -> Result<(Trial, Tally)> {
        let trial = spsa.propose(&self.parameters, seed);
        let player = |values: &Vec<f64>| {
            self.tuning.subject.with(self.parameters.iter().zip(values.iter().copied()))
        };
        let setups = Setups::Listed(vec![draw(&self.template.setups, seed.child(3))]);
        let mut pair =
            Match::new(self.template.rulebook, trial.sides.each_ref().map(player), setups);
        pair.games = 2;
        pair.seed = seed;
        pair.limit = self.template.limit;
        pair.conditions = self.template.conditions;
        pair.watches_files = false;
        pair.own_files.clone_from(&self.template.own_files);
        pair.sandbox.clone_from(&self.template.sandbox);
        pair.cluster.clone_from(&self.template.cluster);
        let tally = pair.seat(stop)?.play(stop, |_| ())?;
        Ok((trial, tally))
    }

    /// The match of the tuned player against its start, on set-ups that it was not tuned on.
    pub fn check(&self) -> Match<'a> {
        let mut check = self.template.clone();
        let tuned = self.tuned();
        check.players[0] = self.tuning.subject.with(tuned.iter().map(|it| (it, it.value)));
        check.setups = self.held_out.clone();
        check.seed = self.template.seed.child(2);
        let most = without_repeats(MAX_CHECK_GAMES, &check.setups);
        (check.games, check.duration) = match (self.tuning.check_games, self.tuning.budget) {
            (Some(games), _) => (games, None),
            (None, Budget::Games(games)) => ((games / 4).clamp(40, most).next_multiple_of(2), None),
            (None, Budget::Time(time)) => (most, Some(time.mul_f64(0.95 * CHECK_SHARE))),
        };
        check
    }
}
