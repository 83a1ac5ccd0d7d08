//! A match's score as it runs, and at its end.

use std::path::Path;

use indicatif::ProgressBar;
use tetrarch_arena::{Comparison, Fault, FaultSummary, Match, MatchSummary, Tally};
use tetrarch_core::Limit;
use tetrarch_report::{Facts, sanitize};

use crate::console;
use crate::flags::MAX_GAMES;
use crate::printing::last_lines;

const LABELS: [&str; 2] = ["A", "B"];

/// The bar, and the warnings that should not wait for the end.
pub(crate) struct Progress<'a> {
    contest: &'a Match<'a>,
    bar: ProgressBar,
    faults_shown: [usize; 2],
}

impl<'a> Progress<'a> {
    pub fn new(contest: &'a Match<'a>) -> Self {
        let bar = console::progress(Some(contest.games).filter(|&games| games < MAX_GAMES));
        Self { contest, bar, faults_shown: [0; 2] }
    }

    pub fn show(&mut self, tally: &Tally) {
        let wins = tally.wins;
        let draws = tally.draws;
        let losses = tally.losses;
        let mut message = format!("+{wins} ={draws} -{losses}");
        if let Some((elo, error)) = tally.evidence.elo().zip(tally.evidence.elo_error()) {
            message += &format!("  Elo {elo:+.0} ± {error:.0}");
        }
        if let Some(sprt) = &self.contest.sprt {
            message += &format!("  {}", ratio(sprt.log_likelihood_ratio(tally), sprt.thresholds));
        }
        self.bar.set_position(tally.games());
        self.bar.set_message(message);
        self.show_faults(tally);
    }

    pub fn finish(mut self, tally: &Tally) {
        self.bar.finish_and_clear();
        self.show_faults(tally);
        // Players that vary still repeat a game now and then, which is not worth a word.
        let repeats = tally.evidence.repeats();
        let games = tally.games();
        if 100 * repeats > games {
            console::note(format!(
                "note: {repeats} of the {games} games repeated earlier ones move for move, and add \
                no evidence; use more openings, or players that vary"
            ));
        }
    }

    /// Shows each player's first fault of each kind.
    fn show_faults(&mut self, tally: &Tally) {
        for (player, faults) in tally.faults.iter().enumerate() {
            for (Fault { forfeit, position, errors, .. }, _) in &faults[self.faults_shown[player]..]
            {
                let label = LABELS[player];
                let entry = &self.contest.players[player];
                let heading = format!(
                    "fault ({}): {label}, {entry}, {}",
                    forfeit.reason.name(),
                    forfeit.detail
                );
                let lines = [sanitize(&heading), format!("  position {}", sanitize(position))];
                self.bar.suspend(|| {
                    lines.into_iter().chain(last_lines(errors)).for_each(console::note)
                });
            }
            self.faults_shown[player] = faults.len();
        }
    }
}

fn ratio(llr: f64, [low, high]: [f64; 2]) -> String {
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

fn faults(kinds: &[FaultSummary]) -> String {
    let kinds: Vec<_> =
        kinds.iter().map(|kind| format!("{} {}", kind.games, kind.reason)).collect();
    if kinds.is_empty() { "none".to_owned() } else { kinds.join(" and ") }
}

pub(super) fn facts(
    contest: &Match,
    limits: [Limit; 2],
    summary: &MatchSummary,
    database: Option<&Path>,
) -> Facts {
    let MatchSummary { games, comparison, cpu_seconds, fault_reasons, .. } = summary;
    let player =
        |player: usize| sanitize(&format!("{}  ({})", contest.players[player], limits[player]));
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
        ("faults", format!("A {}, B {}", faults(&fault_reasons.a), faults(&fault_reasons.b))),
    ];
    if let Some((sprt, test)) = contest.sprt.zip(summary.sprt) {
        let ([low, high], units) = (sprt.bounds, sprt.model.units());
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
pub(super) fn conclusion(summary: &MatchSummary) -> String {
    let verdict = &summary.comparison.verdict;
    match &summary.stopped {
        Some(cause) => format!("{verdict} {cause}"),
        None => verdict.clone(),
    }
}
