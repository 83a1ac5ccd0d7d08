//! A match's score as it runs, and at its end.

use std::path::Path;

use indicatif::ProgressBar;
use serde_json::{Value, json};
use tetrarch_arena::{Decision, Fault, Match, Sprt, Tally};
use tetrarch_core::Limit;

use super::verdict::{is_repetitive, units, verdict};
use crate::arguments::MAX_GAMES;
use crate::commands::printing::{harmless, last_lines};
use crate::console;
use crate::report::Facts;

const LABELS: [&str; 2] = ["A", "B"];

/// The bar, and the warnings that should not wait for the end.
pub(crate) struct Progress<'a> {
    contest: &'a Match<'a>,
    bar: ProgressBar,
    faults_shown: [usize; 2],
    has_warned: bool,
}

impl<'a> Progress<'a> {
    pub fn new(contest: &'a Match<'a>) -> Self {
        let bar = console::progress(Some(contest.games).filter(|&games| games < MAX_GAMES));
        Self { contest, bar, faults_shown: [0; 2], has_warned: false }
    }

    pub fn show(&mut self, tally: &Tally) {
        let (wins, draws, losses) = (tally.wins, tally.draws, tally.losses);
        let mut message = format!("+{wins} ={draws} -{losses}");
        if let Some((elo, error)) = tally.elo().zip(tally.pairs.elo_error()) {
            message += &format!("  Elo {elo:+.0} ± {error:.0}");
        }
        if let Some(sprt) = &self.contest.sprt {
            message += &format!("  {}", ratio(sprt, tally));
        }
        self.bar.set_position(tally.games());
        self.bar.set_message(message);
        self.show_faults(tally);
        if is_repetitive(tally) && !std::mem::replace(&mut self.has_warned, true) {
            self.warn_of_repeats("games are repeating");
        }
    }

    pub fn finish(mut self, tally: &Tally) {
        self.bar.finish_and_clear();
        self.show_faults(tally);
        // Players that vary still repeat a game now and then, which does no harm.
        if !self.has_warned && 100 * tally.repeats > tally.games() {
            self.warn_of_repeats(&format!(
                "{} of the {} games repeated earlier ones",
                tally.repeats,
                tally.games()
            ));
        }
    }

    fn warn_of_repeats(&self, finding: &str) {
        let warning = format!(
            "warning: {finding} move for move, and duplicate games add no evidence; \
            use more openings, or players that vary"
        );
        self.bar.suspend(|| console::note(warning));
    }

    /// Shows each player's first fault of each kind.
    fn show_faults(&mut self, tally: &Tally) {
        for (player, faults) in tally.faults.iter().enumerate() {
            for (Fault { forfeit, position, errors, .. }, _) in &faults[self.faults_shown[player]..]
            {
                let (label, entry) = (LABELS[player], &self.contest.players[player]);
                let heading = format!(
                    "fault ({}): {label}, {entry}, {}",
                    forfeit.reason.name(),
                    forfeit.detail
                );
                let lines = [harmless(&heading), format!("  position {}", harmless(position))];
                self.bar.suspend(|| {
                    lines.into_iter().chain(last_lines(errors)).for_each(console::note)
                });
            }
            self.faults_shown[player] = faults.len();
        }
    }
}

fn ratio(sprt: &Sprt, tally: &Tally) -> String {
    let [low, high] = sprt.thresholds;
    format!("LLR {:+.2} ({low:+.2} to {high:+.2})", sprt.log_likelihood_ratio(tally.pairs))
}

pub(crate) fn score(tally: &Tally) -> String {
    let percent = 100.0 * tally.score().unwrap_or_default();
    format!("{} won, {} drawn, {} lost ({percent:.1}%)", tally.wins, tally.draws, tally.losses)
}

pub(crate) fn elo(tally: &Tally) -> String {
    match (tally.elo(), tally.pairs.elo_error()) {
        (Some(elo), Some(error)) => format!("{elo:+.0} ± {error:.0} (95%)"),
        (Some(elo), None) => format!("{elo:+.0}, with too little to go on for an error bar"),
        (None, _) if tally.games() == 0 => "unknown".to_owned(),
        (None, _) => "unbounded: one player won every game".to_owned(),
    }
}

fn faults(tally: &Tally, player: usize) -> String {
    let kind = |(fault, count): &(Fault, u64)| format!("{count} {}", fault.forfeit.reason.name());
    let kinds: Vec<_> = tally.faults[player].iter().map(kind).collect();
    if kinds.is_empty() { "none".to_owned() } else { kinds.join(" and ") }
}

pub(crate) fn facts(
    contest: &Match,
    limits: [Limit; 2],
    notices: &[String],
    tally: &Tally,
    database: Option<&Path>,
) -> Facts {
    let player =
        |player: usize| harmless(&format!("{}  ({})", contest.players[player], limits[player]));
    let pairs = tally.pairs.0.map(|count| count.to_string()).join(", ");
    let superiority =
        tally.pairs.likelihood_of_superiority().map_or("undefined".to_owned(), |chance| {
            format!("{:.1}% likely that A is stronger", 100.0 * chance)
        });
    let [cpu_a, cpu_b] = tally.cpu.map(|time| time.as_secs_f64());
    let mut rows = vec![
        ("A", player(0)),
        ("B", player(1)),
        ("games", format!("{}, from seed {}", tally.games(), contest.seed.0)),
        ("score", score(tally)),
        ("pairs", format!("{pairs} with 0, ½, 1, 1½, 2 points")),
        ("Elo", elo(tally)),
        ("LOS", superiority),
        ("CPU", format!("A {cpu_a:.2} s, B {cpu_b:.2} s")),
        ("faults", format!("A {}, B {}", faults(tally, 0), faults(tally, 1))),
    ];
    rows.extend(contest.sprt.map(|sprt| {
        let [low, high] = sprt.bounds;
        ("SPRT", format!("{}, for {low} against {high} {}", ratio(&sprt, tally), units(&sprt)))
    }));
    rows.extend((tally.repeats > 0).then(|| ("repeats", format!("{} games", tally.repeats))));
    rows.extend(database.map(|path| {
        let (new, old) = (tally.games() - tally.stored, tally.stored);
        ("stored", format!("in {}: {new} games played now, {old} before", path.display()))
    }));
    rows.extend(notices.iter().map(|notice| ("note", notice.clone())));
    Facts(rows)
}

fn both<T: Into<Value>>([a, b]: [T; 2]) -> Value {
    json!({ "a": a.into(), "b": b.into() })
}

pub(crate) fn json(contest: &Match, notices: &[String], tally: &Tally) -> Value {
    let kind = |(Fault { forfeit, position, errors, .. }, games): &(Fault, u64)| {
        let (reason, detail) = (forfeit.reason.name(), &forfeit.detail);
        json!({ "reason": reason, "games": games, "detail": detail, "position": position, "stderr": errors })
    };
    let sprt = contest.sprt.map(|sprt| {
        json!({
            "bounds": sprt.bounds,
            "thresholds": sprt.thresholds,
            "llr": sprt.log_likelihood_ratio(tally.pairs),
            "accepted": tally.decision.map(|decision| if decision == Decision::H1 { "H1" } else { "H0" }),
        })
    });
    let normalized = tally.pairs.normalized_elo();
    json!({
        "games": tally.games(),
        "wins": tally.wins,
        "draws": tally.draws,
        "losses": tally.losses,
        "score": tally.score(),
        "pairs": tally.pairs.0,
        "elo": tally.elo(),
        "elo_error": tally.pairs.elo_error(),
        "nelo": normalized.map(|estimate| estimate.value),
        "nelo_error": normalized.map(|estimate| estimate.error),
        "los": tally.pairs.likelihood_of_superiority(),
        "faults": both(tally.fault_counts()),
        "fault_reasons": both(tally.faults.each_ref().map(|kinds| kinds.iter().map(kind).collect::<Value>())),
        "cpu_seconds": both(tally.cpu.map(|time| time.as_secs_f64())),
        "repeats": tally.repeats,
        "played_now": tally.games() - tally.stored,
        "sprt": sprt,
        "seed": contest.seed.0,
        "notices": notices,
        "verdict": verdict(tally, contest.sprt.as_ref()),
    })
}
