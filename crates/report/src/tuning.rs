//! What a tuning run found, in every form.

use std::borrow::Cow;

use serde::Serialize;
use tetrarch_arena::{MatchPlayer, MatchSummary, Tally};
use tetrarch_core::Parameter;
use tetrarch_core::text::grouped;
use tetrarch_lab::{TunedPlayer, Tuner};
use tetrarch_protocol::Entry;

use crate::{Facts, OrderedMap, Output, Page, Plot, Table, matches};

/// With more parameters, only those that moved most are plotted.
const MAX_PLOTS: usize = 48;

/// A tuning run that has been checked.
pub struct TuningSummary<'a> {
    /// The player before it.
    pub subject: &'a TunedPlayer,
    /// The run.
    pub tuner: &'a Tuner<'a>,
    /// The check, from the tuned player's side.
    pub tally: &'a Tally,
    /// How to name the tuned player.
    pub spec: &'a str,
    /// What else bears on the result.
    pub notices: &'a [String],
}

#[derive(Serialize)]
struct ChangeJson {
    start: f64,
    tuned: f64,
}

#[derive(Serialize)]
struct TuningJson<'a> {
    method: String,
    games: u64,
    faults: u64,
    parameters: OrderedMap<ChangeJson>,
    elo: Option<f64>,
    elo_error: Option<f64>,
    gained: bool,
    check: MatchSummary,
    player: &'a str,
    weights: Cow<'a, str>,
    csv: Cow<'a, str>,
    html: Cow<'a, str>,
    verdict: String,
}

impl TuningSummary<'_> {
    fn check(&self) -> MatchSummary {
        MatchSummary::new(&self.tuner.check(), self.tally, self.notices)
    }

    /// Whether the check shows the tuned player to be stronger.
    pub fn has_gained(&self) -> bool {
        self.check().comparison.stronger == Some(MatchPlayer::A)
    }

    fn verdict(&self) -> String {
        let MatchSummary { games, comparison, .. } = self.check();
        let amount = match comparison.elo.zip(comparison.elo_error) {
            Some((elo, error)) => format!("{:.0} ± {error:.0} Elo", elo.abs()),
            None => "more than these games can measure".to_owned(),
        };
        match comparison.stronger {
            Some(MatchPlayer::A) => format!("Tuning gained {amount}."),
            Some(MatchPlayer::B) => {
                format!("No gain: the tuned player is weaker, by {amount}. Keep the start.")
            }
            None if 2 * comparison.effective_games <= games => {
                "No gain was shown: the games of the check repeated each other. Use more openings."
                    .to_owned()
            }
            None => "No gain was shown: the check cannot tell the tuned player from the start. \
                A larger budget may."
                .to_owned(),
        }
    }

    fn facts(&self) -> Facts {
        let Self { tuner, tally, .. } = self;
        let (games, faults) = tuner.games();
        let unseen = grouped(tally.games());
        let [tuned, start] = tally.fault_counts();
        let check = self.check();
        let mut facts = vec![
            ("start", format!("{}  ({})", self.subject.player, tuner.limit())),
            ("tuned", self.spec.to_owned()),
            ("method", format!("{}, in {} games", tuner.method(), grouped(games))),
            ("check", format!("{unseen} games, on openings or maps that it was not tuned on")),
            ("score", matches::score(&check)),
            ("Elo", matches::elo(&check.comparison)),
        ];
        if faults + tuned + start > 0 {
            facts.push((
                "faults",
                format!("{faults} in tuning; in the check, tuned {tuned} and start {start}"),
            ));
        }
        facts.extend(self.notices.iter().map(|notice| ("note", notice.clone())));
        Facts(facts)
    }

    fn changes(&self) -> impl Iterator<Item = (&Parameter, f64)> {
        self.tuner.start().iter().zip(self.tuner.tuned().into_iter().map(|it| it.value))
    }

    /// Each parameter, before and after.
    pub fn table(&self) -> Table {
        let row =
            |(it, tuned): (&Parameter, f64)| [it.name.clone(), it.text(it.value), it.text(tuned)];
        Table::new(["parameter", "start", "tuned"], self.changes().map(row))
    }

    /// For the terminal.
    pub fn text(&self) -> String {
        format!("{}\n{}\n{}", self.table(), self.facts(), self.verdict())
    }

    /// As `tune --json` prints it. The files are those of the weights, the table and the page.
    pub fn json<'a>(&'a self, files: [&'a Output; 3]) -> impl Serialize {
        let change = |(it, tuned): (&Parameter, f64)| {
            (it.name.clone(), ChangeJson { start: it.value, tuned })
        };
        let [weights, csv, html] = files.map(|file| file.path.to_string_lossy());
        let (games, faults) = self.tuner.games();
        let check = self.check();
        TuningJson {
            method: self.tuner.method().to_string(),
            games,
            faults,
            parameters: self.changes().map(change).collect(),
            elo: check.comparison.elo,
            elo_error: check.comparison.elo_error,
            gained: self.has_gained(),
            check,
            player: self.spec,
            weights,
            csv,
            html,
            verdict: self.verdict(),
        }
    }

    fn courses(&self) -> Vec<Plot> {
        let steps = |(it, tuned): (&Parameter, f64)| (tuned - it.value).abs() / it.step;
        let mut shown: Vec<_> = self.changes().map(steps).enumerate().collect();
        shown.sort_by(|left, right| right.1.total_cmp(&left.1));
        shown.truncate(MAX_PLOTS);
        shown.sort_by_key(|&(index, _)| index);
        let course = |(index, _): (usize, f64)| {
            let points: Vec<_> =
                self.tuner.history().map(|(games, values)| (games as f64, values[index])).collect();
            Plot::course(&self.tuner.start()[index].name, &points)
        };
        shown.into_iter().map(course).collect()
    }

    /// A page with plots.
    pub fn page(&self) -> String {
        let game = self.tuner.check().rulebook.title();
        let title = format!("Tuning {}", short_name(&self.subject.player));
        let mut page = Page::new(game, title, &self.verdict(), &self.facts());
        page.plots(
            "Parameters over time",
            "One that still climbs or falls at the end needs a larger budget.",
            self.courses(),
        );
        let start = &self.subject.parameters;
        let mut tuned = self.subject.parameters.clone();
        for (changed, value) in self.changes() {
            tuned.iter_mut().filter(|it| it.name == changed.name).for_each(|it| it.value = value);
        }
        let both = |table| {
            [("start", start), ("tuned", &tuned)]
                .map(|(when, all)| Plot::heat_map(&format!("{table}, {when}"), table, all))
        };
        page.plots("Piece-square table", "", tables(self.tuner.start()).into_iter().flat_map(both));
        page.plots(
            "The check",
            "The tuned player's lead over the start, with its 95% interval.",
            matches::lead(self.tally),
        );
        page.section("Values", "", self.table());
        page.finish()
    }
}

/// A player's name for a heading.
pub(crate) fn short_name(player: &Entry) -> String {
    player.built_in().map_or_else(|| player.to_string(), |spec| spec.name().to_owned())
}

/// The names of the piece-square tables that these parameters belong to.
pub(crate) fn tables(parameters: &[Parameter]) -> Vec<&'static str> {
    let mut names: Vec<_> =
        parameters.iter().filter_map(|it| Some(it.squares.as_ref()?.0)).collect();
    names.dedup();
    names
}
