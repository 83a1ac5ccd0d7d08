//! A player's answers to problems, measured against the exact scores that their file gives.

use serde_json::Value;
use tetrarch_core::{Error, PlayedMove, Result, Score, text};

use crate::{ScoreSolver, SolverProblem};

/// Reads problems that each have a move to find and a score. Errors name the line.
pub fn parse_scored_problems(
    solver: &dyn ScoreSolver,
    text: &str,
    rules: &str,
) -> Result<Vec<SolverProblem>> {
    let problems = solver.parse_problems(text, rules)?;
    for ((number, _), problem) in text::content_lines(text).zip(&problems) {
        let cause = if problem.state.outcome().is_some() {
            "the game is over, so there is no move to find"
        } else if problem.known_scores.is_empty() {
            "no move has a score, so an answer cannot be judged"
        } else {
            continue;
        };
        return Err(Error::input(cause).at(format!("line {number}")));
    }
    if problems.is_empty() { Err(Error::input("holds no positions")) } else { Ok(problems) }
}

/// One answer, beside the file's.
#[derive(Debug, Clone, PartialEq)]
pub struct ScoredAnswer {
    /// The best score in the file.
    pub expected: Score,
    /// What the move gives away, if the file lists it.
    pub loss: Option<Score>,
    /// The player's own score for the position, if it gives one.
    pub estimate: Option<f64>,
    /// The player's count of nodes, if it gives one.
    pub nodes: Option<u64>,
}

impl ScoredAnswer {
    /// Judges the move played in one of the [scored problems](parse_scored_problems).
    pub fn new(problem: &SolverProblem, played: &PlayedMove) -> Self {
        let expected = problem.known_score.unwrap_or_default();
        let listed = problem.known_scores.iter().find(|(name, _)| *name == played.name);
        let note = |key| played.notes.as_ref()?.get(key);
        Self {
            expected,
            loss: listed.map(|&(_, score)| expected - score),
            estimate: note("score").and_then(Value::as_f64),
            nodes: note("nodes").and_then(Value::as_u64),
        }
    }

    /// Whether no listed move is better.
    pub fn is_best(&self) -> bool {
        self.loss == Some(Score::ZERO)
    }

    /// How far the player's score is from the file's.
    pub fn error(&self) -> Option<f64> {
        self.estimate.map(|estimate| (estimate - self.expected.units()).abs())
    }
}

/// The figures of a whole file. Each is taken over the answers that have it.
#[derive(Debug, Clone, PartialEq)]
pub struct ScoreSummary {
    /// The problems that were answered.
    pub problems: usize,
    /// The answers that are a best move.
    pub best_moves: usize,
    /// The answers that the file does not list.
    pub unlisted: usize,
    /// The mean of [`ScoredAnswer::loss`].
    pub mean_loss: Option<f64>,
    /// The mean of [`ScoredAnswer::error`].
    pub mean_error: Option<f64>,
    /// The sum of [`ScoredAnswer::nodes`].
    pub nodes: Option<u64>,
}

impl ScoreSummary {
    /// Sums the answers up.
    pub fn new(answers: &[ScoredAnswer]) -> Self {
        let mean = |figure: fn(&ScoredAnswer) -> Option<f64>| {
            let known: Vec<_> = answers.iter().filter_map(figure).collect();
            (!known.is_empty()).then(|| known.iter().sum::<f64>() / known.len() as f64)
        };
        Self {
            problems: answers.len(),
            best_moves: answers.iter().filter(|answer| answer.is_best()).count(),
            unlisted: answers.iter().filter(|answer| answer.loss.is_none()).count(),
            mean_loss: mean(|answer| answer.loss.map(Score::units)),
            mean_error: mean(ScoredAnswer::error),
            nodes: answers.iter().filter_map(|answer| answer.nodes).reduce(u64::saturating_add),
        }
    }
}
