//! How a game ended.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{BySide, Forfeit, Outcome, Reason, Score, Side, Timings};

/// A forfeit, and where it happened.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// What the player did.
    pub forfeit: Forfeit,
    /// The position in which it did so.
    pub position: String,
    /// The end of its standard error.
    pub errors: String,
}

impl Fault {
    /// What the player did, and after a crash the line of its standard error that says most.
    pub fn summary(&self) -> String {
        const SHOWN_CHARS: usize = 200;
        let detail = &self.forfeit.detail;
        let lines = self.errors.lines().rev().map(str::trim);
        let mut lines = lines.filter(|line| !line.is_empty());
        let line = lines.clone().take(12).find(|line| line.contains("Error")).or(lines.next());
        let has_crashed = matches!(self.forfeit.reason, Reason::Crash | Reason::Start);
        match line.filter(|line| has_crashed && !detail.contains(line)) {
            Some(line) => {
                format!("{detail}: {}", String::from_iter(line.chars().take(SHOWN_CHARS)))
            }
            None => detail.clone(),
        }
    }
}

/// What stands behind a result.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Termination {
    /// The rules, or a forfeit that a referee saw.
    #[default]
    Played,
    /// A file says so, and its moves do not show it.
    Stated,
    /// Nothing: the game has no result.
    Unfinished,
}

/// How a game ended.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameResult {
    /// What stands behind it.
    pub termination: Termination,
    /// `None` for a draw, and if both sides failed.
    pub winner: Option<Side>,
    /// The first side's score, if it is known.
    pub score: Option<Score>,
    /// How the loser gave the game away, if it did.
    pub forfeit: Option<Box<Fault>>,
    /// Words that can follow "wins" or "draw", such as `40-24`. A stored game has them once it
    /// has been replayed.
    pub manner: String,
    /// The CPU time of each side's player.
    pub cpu: BySide<Duration>,
    /// How long each side's player took, if it is a guest.
    pub timings: BySide<Option<Timings>>,
    /// A hash of the set-up and the actions, by which a repeated game is known.
    pub move_hash: u64,
}

impl GameResult {
    /// That of a game that has none.
    pub fn unfinished() -> Self {
        Self { termination: Termination::Unfinished, ..Self::default() }
    }

    /// That of a game that ended by its rules.
    pub fn by_rules(outcome: Outcome, manner: String) -> Self {
        Self { winner: outcome.winner, score: Some(outcome.score), manner, ..Self::default() }
    }

    /// That of a game that `loser` gave away.
    pub fn by_forfeit(loser: Side, forfeit: Forfeit) -> Self {
        let fault = Fault { forfeit, position: String::new(), errors: String::new() };
        Self { winner: Some(loser.other()), forfeit: Some(Box::new(fault)), ..Self::default() }
    }

    /// One that a file or a person states. `reason` is how the loser gave the game away.
    pub fn stated(winner: Option<Side>, lead: Option<i32>, reason: Option<Reason>) -> Self {
        let fault = |reason: Reason| {
            let forfeit = reason.because("");
            Box::new(Fault { forfeit, position: String::new(), errors: String::new() })
        };
        Self {
            termination: Termination::Stated,
            winner,
            score: lead.map(Score::from_units),
            forfeit: reason.map(fault),
            ..Self::default()
        }
    }

    /// Whether the game has a result at all.
    pub fn is_finished(&self) -> bool {
        self.termination != Termination::Unfinished
    }

    /// The winner and the score. A win with no known score has no margin.
    pub fn outcome(&self) -> Option<Outcome> {
        self.is_finished().then(|| match self.score {
            Some(score) => Outcome { winner: self.winner, score },
            None => self.winner.map_or(Outcome::DRAW, Outcome::won_by),
        })
    }

    /// The first side's lead in whole units, in a game that is won by a margin.
    pub fn lead(&self) -> Option<i32> {
        self.score.filter(|score| !score.is_decisive())?.whole_units()
    }

    /// The kind of its forfeit, if it had one.
    pub fn forfeit_reason(&self) -> Option<Reason> {
        self.forfeit.as_ref().map(|fault| fault.forfeit.reason)
    }

    /// The name of the forfeit's reason, or else `finished`, `stated` or `unfinished`.
    pub fn reason(&self) -> &'static str {
        match (self.forfeit_reason(), self.termination) {
            (Some(reason), _) => reason.name(),
            (None, Termination::Played) => "finished",
            (None, Termination::Stated) => "stated",
            (None, Termination::Unfinished) => "unfinished",
        }
    }

    /// Whether both sides failed, so that neither scores. Only tournaments have such games.
    pub fn is_void(&self) -> bool {
        self.termination == Termination::Played && self.winner.is_none() && self.forfeit.is_some()
    }

    /// The winner's name in lower case, or `draw`, `neither` or `unfinished`.
    pub fn word(&self, sides: BySide<&str>) -> String {
        match self.winner {
            Some(winner) => sides[winner].to_lowercase(),
            None if !self.is_finished() => "unfinished".to_owned(),
            None if self.is_void() => "neither".to_owned(),
            None => "draw".to_owned(),
        }
    }

    /// The result in words, such as `Black wins 40-24`, if there is one.
    pub fn text(&self, sides: BySide<&str>) -> Option<String> {
        let detail = self.forfeit.as_ref().map(|fault| &fault.forfeit.detail);
        let text = match (self.winner, detail.filter(|detail| !detail.is_empty())) {
            _ if !self.is_finished() => return None,
            (Some(winner), Some(detail)) => {
                format!("{} wins: {} {detail}", sides[winner], sides[winner.other()])
            }
            (None, Some(detail)) => format!("neither scores: {} {detail}", sides[Side::First]),
            (Some(winner), None) => format!("{} wins {}", sides[winner], self.manner),
            (None, None) => format!("draw {}", self.manner),
        };
        Some(text.trim_end().to_owned())
    }

    /// The forfeit, unless there was none or it was a resignation.
    pub fn fault(&self) -> Option<&Fault> {
        self.forfeit.as_deref().filter(|fault| fault.forfeit.reason != Reason::Resigned)
    }
}
