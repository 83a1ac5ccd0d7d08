//! A match in words, and as a page.

use std::path::Path;
use std::time::Duration;

use tetrarch_arena::{Comparison, Evidence, FaultSummary, Match, MatchSummary, Tally};
use tetrarch_core::text::counted;
use tetrarch_core::{Limit, Timings};

use crate::{Bar, Facts, Page, Plot, sanitize};

/// The result with its plots.
pub fn page(matchup: &Match, facts: &Facts, verdict: &str, tally: &Tally) -> String {
    let [a, b] = &matchup.players;
    let mut page = Page::new(matchup.rulebook.title(), format!("{a} against {b}"), verdict, facts);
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

/// The sequential test's log-likelihood ratio, and its thresholds.
pub fn ratio(llr: f64, [low, high]: [f64; 2]) -> String {
    format!("LLR {llr:+.2} ({low:+.2} to {high:+.2})")
}

pub(crate) fn score(summary: &MatchSummary) -> String {
    let MatchSummary { wins, draws, losses, .. } = summary;
    let percent = 100.0 * summary.comparison.score.unwrap_or_default();
    format!("{wins} won, {draws} drawn, {losses} lost ({percent:.1}%)")
}

pub(crate) fn elo(comparison: &Comparison) -> String {
    match (comparison.elo, comparison.elo_error) {
        (Some(elo), Some(error)) => format!("{elo:+.0} ± {error:.0} (95%)"),
        (Some(elo), None) => format!("{elo:+.0}, with too little to go on for an error bar"),
        (None, _) if comparison.score.is_none() => "unknown".to_owned(),
        (None, _) => "unbounded: one player won every game".to_owned(),
    }
}

fn faults(kinds: &[FaultSummary], warnings: u64) -> String {
    let kinds: Vec<_> =
        kinds.iter().map(|kind| format!("{} {}", kind.games, kind.reason)).collect();
    let faults = if kinds.is_empty() { "none".to_owned() } else { kinds.join(" and ") };
    if warnings == 0 { faults } else { format!("{faults} ({})", counted(warnings, "warning")) }
}

/// How near a guest has come to its limits.
pub fn timings_text(timings: Timings) -> String {
    let time = |time: Duration| format!("{:.3} s", time.as_secs_f64());
    let mut parts = vec![
        format!("slowest move {}", time(timings.slowest_move)),
        format!("start-up {}", time(timings.startup)),
    ];
    parts.extend((!timings.setup.is_zero()).then(|| format!("set-up {}", time(timings.setup))));
    parts.extend((timings.warnings > 0).then(|| {
        format!(
            "{} for a slow move, which can forfeit a game",
            counted(timings.warnings, "warning")
        )
    }));
    parts.join(", ")
}

/// The rows of its result. `limits` are those of A and B.
pub fn facts(
    matchup: &Match,
    limits: [Limit; 2],
    summary: &MatchSummary,
    database: Option<&Path>,
) -> Facts {
    let MatchSummary { games, comparison, cpu_seconds, fault_reasons, warnings, .. } = summary;
    let player =
        |player: usize| sanitize(&format!("{}  ({})", matchup.players[player], limits[player]));
    let pairs = summary.pairs.map(|count| count.to_string()).join(", ");
    let superiority = comparison.los.map_or("undefined".to_owned(), |chance| {
        format!("{:.1}% likely that A is stronger", 100.0 * chance)
    });
    let mut rows = vec![
        ("A", player(0)),
        ("B", player(1)),
        ("games", format!("{games}, from seed {}", summary.seed)),
        ("score", score(summary)),
        ("pairs", format!("{pairs} with 0, ½, 1, 1½, 2 points")),
        ("Elo", elo(comparison)),
        ("LOS", superiority),
        ("CPU", format!("A {:.2} s, B {:.2} s", cpu_seconds.a, cpu_seconds.b)),
        (
            "faults",
            format!(
                "A {}, B {}",
                faults(&fault_reasons.a, warnings.a),
                faults(&fault_reasons.b, warnings.b)
            ),
        ),
    ];
    for (label, timings) in ["A's time", "B's time"].into_iter().zip(summary.timings) {
        rows.extend(timings.map(|timings| (label, timings_text(timings))));
    }
    if let Some((sprt, test)) = matchup.sprt.zip(summary.sprt) {
        let [low, high] = sprt.bounds;
        let units = sprt.model.units();
        let ratio = ratio(test.llr, test.thresholds);
        rows.push(("SPRT", format!("{ratio}, for {low} against {high} {units}")));
    }
    if comparison.repeats > 0 {
        rows.push(("repeats", format!("{} games", comparison.repeats)));
    }
    if comparison.effective_games < *games {
        rows.push((
            "evidence",
            format!("as much as {} independent games", comparison.effective_games),
        ));
    }
    if let Some(path) = database {
        let new = summary.played_now;
        let old = games - summary.played_now;
        rows.push((
            "stored",
            format!("in {}: {new} games played now, {old} before", path.display()),
        ));
    }
    rows.extend(summary.notices.iter().map(|notice| ("note", notice.clone())));
    Facts(rows)
}

/// The verdict, and why the match ended early if it did.
pub fn conclusion(summary: &MatchSummary) -> String {
    let verdict = &summary.comparison.verdict;
    match &summary.stopped {
        Some(cause) => format!("{verdict} {cause}"),
        None => verdict.clone(),
    }
}
