//! What a score shows, in numbers and in plain words. Every front end reports this.

use serde::Serialize;

use super::{Decision, Evidence, Sprt};

/// From this design effect, most of the error is due to the openings, and not to the games.
const LARGE_DESIGN_EFFECT: f64 = 1.5;

/// One of a match's two players.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MatchPlayer {
    /// The one from whose side the score is told.
    A,
    /// Its opponent.
    B,
}

/// How A compares with B. What the games cannot tell is `None`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// A's share of the points, from 0 to 1.
    pub score: Option<f64>,
    /// A's lead.
    pub elo: Option<f64>,
    /// Half the width of its 95% interval.
    pub elo_error: Option<f64>,
    /// The interval.
    pub elo_interval: Option<[f64; 2]>,
    /// The lead in normalized Elo.
    pub nelo: Option<f64>,
    /// Half the width of its 95% interval.
    pub nelo_error: Option<f64>,
    /// The likelihood of superiority, from 0 to 1.
    pub los: Option<f64>,
    /// The different openings or maps.
    pub openings: u64,
    /// Games that repeated an earlier one, move for move.
    pub repeats: u64,
    /// The games on fresh openings that would tell as much.
    pub effective_games: u64,
    /// The player that the verdict calls the stronger.
    pub stronger: Option<MatchPlayer>,
    /// A sentence or two.
    pub verdict: String,
}

impl Comparison {
    /// The finding of a match of a set length, in which `faults` games were lost by faults.
    pub fn new(evidence: &Evidence, faults: u64) -> Self {
        let stronger = stronger_by_interval(evidence);
        Self::with_finding(evidence, faults, stronger, interval_finding(evidence, stronger))
    }

    /// The finding of a sequential test.
    pub(crate) fn of_test(
        evidence: &Evidence,
        faults: u64,
        sprt: &Sprt,
        decision: Option<Decision>,
    ) -> Self {
        let [low, high] = sprt.bounds;
        let units = sprt.model.units();
        let stronger = match decision {
            Some(Decision::H1) if low >= 0.0 => Some(MatchPlayer::A),
            Some(Decision::H0) if high <= 0.0 => Some(MatchPlayer::B),
            _ => None,
        };
        let scope = scope(evidence);
        let finding = match decision {
            Some(Decision::H1) if low == 0.0 => {
                format!("The test passed: A is stronger than B.{scope}")
            }
            Some(Decision::H1) => {
                format!("The test passed: A's lead is more than {low} {units}.{scope}")
            }
            Some(Decision::H0) => {
                format!("The test failed: A's lead, if any, is less than {high} {units}.{scope}")
            }
            None => format!(
                "No verdict: the sequential test has not decided, and needs more {}.",
                what_is_lacking(evidence)
            ),
        };
        Self::with_finding(evidence, faults, stronger, finding)
    }

    fn with_finding(
        evidence: &Evidence,
        faults: u64,
        stronger: Option<MatchPlayer>,
        finding: String,
    ) -> Self {
        let verdict = match faults {
            _ if evidence.games() == 0 => "No verdict: no game was finished.".to_owned(),
            0 => finding,
            1 => format!("{finding} One game was lost by a fault, and not by play."),
            _ => format!("{finding} {faults} games were lost by faults, and not by play."),
        };
        let normalized = evidence.normalized_elo();
        Self {
            score: evidence.score(),
            elo: evidence.elo(),
            elo_error: evidence.elo_error(),
            elo_interval: evidence.elo_interval(),
            nelo: normalized.map(|estimate| estimate.value),
            nelo_error: normalized.map(|estimate| estimate.error),
            los: evidence.likelihood_of_superiority(),
            openings: evidence.openings(),
            repeats: evidence.repeats(),
            effective_games: evidence.effective_games().round() as u64,
            stronger,
            verdict,
        }
    }
}

fn stronger_by_interval(evidence: &Evidence) -> Option<MatchPlayer> {
    let is_clear = match evidence.elo_interval() {
        Some([low, high]) => low > 0.0 || high < 0.0,
        None => evidence.is_unanimous(),
    };
    match evidence.score()? {
        score if is_clear && score > 0.5 => Some(MatchPlayer::A),
        score if is_clear && score < 0.5 => Some(MatchPlayer::B),
        _ => None,
    }
}

fn interval_finding(evidence: &Evidence, stronger: Option<MatchPlayer>) -> String {
    let scope = scope(evidence);
    let lacking = what_is_lacking(evidence);
    let order = if stronger == Some(MatchPlayer::A) { "stronger" } else { "weaker" };
    match (stronger, evidence.elo_interval()) {
        (Some(_), Some([low, high])) => {
            let least = low.abs().min(high.abs());
            let most = low.abs().max(high.abs());
            format!("A is {order} than B, by {least:.0} to {most:.0} Elo.{scope}")
        }
        (Some(_), None) => {
            format!("A is {order} than B, by more than these games can measure.{scope}")
        }
        (None, Some([low, high])) => format!(
            "No clear difference: A's lead is between {low:+.0} and {high:+.0} Elo. \
            More {lacking} would narrow that."
        ),
        (None, None) if evidence.is_unanimous() => {
            "No difference was seen: every pair was split evenly.".to_owned()
        }
        (None, None) if evidence.repeats() > 0 => {
            let different = evidence.games() - evidence.repeats();
            format!("No verdict: only {different} of the games were different.")
        }
        (None, None) => {
            "Too few pairs were decisive to tell which is stronger; play more games.".to_owned()
        }
    }
}

/// What a finding rests on, if that is too little to stand for the game as a whole.
fn scope(evidence: &Evidence) -> String {
    match evidence.openings() {
        _ if !evidence.has_few_openings() => String::new(),
        1 => " That holds for the one opening or map that was played.".to_owned(),
        count => format!(" That holds for the {count} openings or maps that were played."),
    }
}

fn what_is_lacking(evidence: &Evidence) -> &'static str {
    if evidence.design_effect() < LARGE_DESIGN_EFFECT { "games" } else { "openings or maps" }
}
