//! What a tuning run found, in every form.

use indicatif::HumanCount;
use serde_json::{Map, Value, json};
use tetrarch_arena::{MatchPlayer, MatchSummary, Tally};
use tetrarch_core::Parameter;
use tetrarch_lab::{TunedPlayer, Tuner};
use tetrarch_report::{Facts, Output, Page, Plot, Table};

use crate::commands::lab::{short_name, tables};
use crate::commands::matches;

/// With more parameters, only those that moved most are plotted.
const MAX_PLOTS: usize = 48;

pub(super) struct TuningSummary<'a> {
    pub subject: &'a TunedPlayer,
    pub tuner: &'a Tuner<'a>,
    /// The check, from the tuned player's side.
    pub tally: &'a Tally,
    /// How to name the tuned player.
    pub spec: &'a str,
    pub notices: &'a [String],
}

impl TuningSummary<'_> {
    fn check(&self) -> MatchSummary {
        MatchSummary::new(&self.tuner.check(), self.tally, self.notices)
    }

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
        let (Self { tuner, tally, .. }, (games, faults)) = (self, self.tuner.games());
        let (unseen, [tuned, start]) = (HumanCount(tally.games()), tally.fault_counts());
        let check = self.check();
        let mut facts = vec![
            ("start", format!("{}  ({})", self.subject.player, tuner.limit())),
            ("tuned", self.spec.to_owned()),
            ("method", format!("{}, in {} games", tuner.method(), HumanCount(games))),
            ("check", format!("{unseen} games, on openings or maps that it was not tuned on")),
            ("score", matches::report::score(&check)),
            ("Elo", matches::report::elo(&check.comparison)),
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

    pub fn table(&self) -> Table {
        let row =
            |(it, tuned): (&Parameter, f64)| [it.name.clone(), it.text(it.value), it.text(tuned)];
        Table::new(["parameter", "start", "tuned"], self.changes().map(row))
    }

    pub fn text(&self) -> String {
        format!("{}\n{}\n{}", self.table(), self.facts(), self.verdict())
    }

    pub fn json(&self, files: [&Output; 3]) -> Value {
        let change = |(it, tuned): (&Parameter, f64)| {
            (it.name.clone(), json!({ "start": it.value, "tuned": tuned }))
        };
        let [weights, csv, html] = files.map(|file| file.path.to_string_lossy());
        let check = self.check();
        json!({
            "method": self.tuner.method().to_string(),
            "games": self.tuner.games().0,
            "faults": self.tuner.games().1,
            "parameters": self.changes().map(change).collect::<Map<_, _>>(),
            "elo": check.comparison.elo,
            "elo_error": check.comparison.elo_error,
            "gained": self.has_gained(),
            "check": check,
            "player": self.spec,
            "weights": weights,
            "csv": csv,
            "html": html,
            "verdict": self.verdict(),
        })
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
            matches::page::lead(self.tally),
        );
        page.section("Values", "", self.table());
        page.finish()
    }
}
