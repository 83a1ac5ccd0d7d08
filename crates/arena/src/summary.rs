//! All that is reported of a match, in the shape of `match --json`.

use std::time::Duration;

use serde::Serialize;
use tetrarch_core::{Fault, Timings};

use crate::{Comparison, Decision, Match, Sprt, Tally};

/// One value for each player of a match.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct ByPlayer<T> {
    /// A's.
    pub a: T,
    /// B's.
    pub b: T,
}

impl<T> From<[T; 2]> for ByPlayer<T> {
    fn from([a, b]: [T; 2]) -> Self {
        Self { a, b }
    }
}

/// The games that a player lost for one reason, and the first of them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FaultSummary {
    /// The reason's name.
    pub reason: &'static str,
    /// How many there were.
    pub games: u64,
    /// What the player did.
    pub detail: String,
    /// Where.
    pub position: String,
    /// The end of its standard error.
    pub stderr: String,
}

impl FaultSummary {
    fn new((fault, games): &(Fault, u64)) -> Self {
        Self {
            reason: fault.forfeit.reason.name(),
            games: *games,
            detail: fault.forfeit.detail.clone(),
            position: fault.position.clone(),
            stderr: fault.errors.clone(),
        }
    }
}

/// Where a sequential test stands.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SprtSummary {
    /// The lead under H0 and under H1.
    pub bounds: [f64; 2],
    /// The log-likelihood ratios at which they are accepted.
    pub thresholds: [f64; 2],
    /// The log-likelihood ratio.
    pub llr: f64,
    /// Its decision.
    pub accepted: Option<Decision>,
}

/// A match, from A's side.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MatchSummary {
    /// The games counted.
    pub games: u64,
    /// Those that A won.
    pub wins: u64,
    /// Those drawn.
    pub draws: u64,
    /// Those that A lost.
    pub losses: u64,
    /// The pairs in which A took 0, 0.5, 1, 1.5 and 2 points.
    pub pairs: [u64; 5],
    /// What they show.
    #[serde(flatten)]
    pub comparison: Comparison,
    /// Why the match ended early, if more games would have added nothing.
    pub stopped: Option<String>,
    /// The games lost by faults.
    pub faults: ByPlayer<u64>,
    /// The same by reason.
    pub fault_reasons: ByPlayer<Vec<FaultSummary>>,
    /// CPU time.
    pub cpu_seconds: ByPlayer<f64>,
    /// The most that a guest's move was charged.
    pub slowest_move_seconds: ByPlayer<Option<f64>>,
    /// The longest that a guest's process took to be ready.
    pub startup_seconds: ByPlayer<Option<f64>>,
    /// The longest that it took to set itself up for a game.
    pub setup_seconds: ByPlayer<Option<f64>>,
    /// The slow moves that its contest's clocks have counted against it.
    pub warnings: ByPlayer<u64>,
    /// Those four, for A and B.
    #[serde(skip)]
    pub timings: [Option<Timings>; 2],
    /// The games that did not come from the database.
    pub played_now: u64,
    /// The sequential test, if there is one.
    pub sprt: Option<SprtSummary>,
    /// The match's seed.
    pub seed: u64,
    /// What else bears on the result.
    pub notices: Vec<String>,
}

impl MatchSummary {
    /// The summary of the games that `matchup` has played so far.
    pub fn new(matchup: &Match, tally: &Tally, notices: &[String]) -> Self {
        let test = |sprt: Sprt| SprtSummary {
            bounds: sprt.bounds,
            thresholds: sprt.thresholds,
            llr: sprt.log_likelihood_ratio(tally),
            accepted: tally.decision,
        };
        let reasons = |kinds: &Vec<_>| kinds.iter().map(FaultSummary::new).collect();
        let seconds = |pick: fn(Timings) -> Duration| {
            tally.timings.map(|it| Some(pick(it?).as_secs_f64())).into()
        };
        Self {
            games: tally.games(),
            wins: tally.wins,
            draws: tally.draws,
            losses: tally.losses,
            pairs: tally.pairs.0,
            comparison: tally.comparison(matchup.sprt.as_ref()),
            stopped: tally.exhaustion.map(|cause| cause.to_string()),
            faults: tally.fault_counts().into(),
            fault_reasons: tally.faults.each_ref().map(reasons).into(),
            cpu_seconds: tally.cpu.map(|time| time.as_secs_f64()).into(),
            slowest_move_seconds: seconds(|it| it.slowest_move),
            startup_seconds: seconds(|it| it.startup),
            setup_seconds: seconds(|it| it.setup),
            warnings: tally.timings.map(|it| it.unwrap_or_default().warnings).into(),
            timings: tally.timings,
            played_now: tally.games() - tally.stored,
            sprt: matchup.sprt.map(test),
            seed: matchup.seed.0,
            notices: [notices, &tally.notices].concat(),
        }
    }
}
