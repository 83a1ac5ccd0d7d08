//! A match as a page.

use tetrarch_arena::{Evidence, Match, Tally};
use tetrarch_report::{Bar, Facts, Page, Plot};

pub(super) fn page(contest: &Match, facts: &Facts, verdict: &str, tally: &Tally) -> String {
    let [a, b] = &contest.players;
    let mut page = Page::new(contest.rulebook.title(), format!("{a} against {b}"), verdict, facts);
    page.plots("A's lead as the games went on", "The band is the 95% interval.", lead(tally));
    let points = ["0 points", "½ point", "1 point", "1½ points", "2 points"];
    let bar = |(label, count): (&str, u64)| Bar {
        label: label.to_owned(),
        value: count as f64,
        interval: None,
    };
    let bars: Vec<_> = points.into_iter().zip(tally.pairs.0).map(bar).collect();
    page.plots("What A took from each pair", "", [Plot::bars("pairs of games", &bars)]);
    page.finish()
}

/// Nothing if the lead was never bounded.
pub(crate) fn lead(tally: &Tally) -> Option<Plot> {
    let point = |evidence: &Evidence| {
        Some((evidence.games() as f64, evidence.elo()?, evidence.elo_interval()?))
    };
    // The first few intervals would dwarf the rest.
    let later = tally
        .history
        .iter()
        .chain([&tally.evidence])
        .filter(|evidence| 20 * evidence.games() >= tally.games());
    let points: Vec<_> = later.filter_map(point).collect();
    (points.len() > 1).then(|| Plot::band("Elo", &points))
}
