//! A player as a referee sees it, whatever the game, built in or not.

use std::time::Duration;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::{
    Action, Clock, Evaluation, Limit, Notes, Observation, PlayerLog, Random, Seat, Seed, Side,
    StopSignal,
};

/// A call to act.
pub struct Turn<'a> {
    /// The seat that acts.
    pub seat: Seat,
    /// What it knows. It has at least one action.
    pub observation: &'a dyn Observation,
    /// What the action may cost.
    pub limit: &'a Limit,
    /// The same for the opponent.
    pub opponents_limit: &'a Limit,
    /// Ends the thinking early.
    pub stop: &'a StopSignal,
    /// Hears the player's notes as they improve. The last are those of the action.
    pub on_notes: Option<&'a dyn Fn(Notes)>,
}

impl Turn<'_> {
    /// The clocks by side, if this player is on one. An opponent without one is shown as its equal.
    pub fn clocks(&self) -> Option<[Clock; 2]> {
        let &Limit::Clock(own) = self.limit else { return None };
        let other = if let &Limit::Clock(other) = self.opponents_limit { other } else { own };
        Some(if self.seat.side() == Side::First { [own, other] } else { [other, own] })
    }
}

/// What a seat is told outside its turns. See [`Referee::briefing`](crate::Referee::briefing).
pub struct Briefing<'a> {
    /// The seat that is told.
    pub seat: Seat,
    /// What it is told.
    pub observation: &'a dyn Observation,
    /// Whether the game has ended, and is not about to start.
    pub is_final: bool,
    /// Ends any work early.
    pub stop: &'a StopSignal,
}

/// Why a player did not play on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Reason {
    /// It gave up, which is no fault.
    Resigned,
    /// It could not be started for the game.
    Start,
    /// Its process ended, or closed its pipes.
    Crash,
    /// It did not answer in time.
    Time,
    /// Its answer was illegal, malformed or missing.
    Illegal,
    /// It took too much memory.
    Memory,
    /// A file says that it forfeited, and no more.
    Unspecified,
}

impl Reason {
    /// Every reason that a referee can give.
    pub const ALL: [Self; 6] =
        [Self::Resigned, Self::Start, Self::Crash, Self::Time, Self::Illegal, Self::Memory];

    /// The word in output and in databases.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Resigned => "resigned",
            Self::Start => "start",
            Self::Crash => "crash",
            Self::Time => "time",
            Self::Illegal => "illegal",
            Self::Memory => "memory",
            Self::Unspecified => "forfeit",
        }
    }

    /// A forfeit for this reason.
    pub fn because(self, detail: impl Into<String>) -> Forfeit {
        Forfeit { reason: self, detail: detail.into() }
    }
}

/// The loss of a game other than by its rules.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Forfeit {
    /// The kind.
    pub reason: Reason,
    /// What the player did, as words that can follow its name.
    pub detail: String,
}

/// Plays all the seats of one side.
pub trait Agent: Send {
    /// What decides its play besides its name and options, such as its weights or its code. Stored
    /// games count only for a player of the same fingerprint.
    fn fingerprint(&self) -> String {
        String::new()
    }

    /// Gets ready to play `side`.
    fn new_game(&mut self, side: Side, seed: Seed, stop: &StopSignal) -> Result<(), Forfeit>;

    /// Takes in a briefing. The time for it is no part of any move's.
    fn brief(&mut self, _briefing: &Briefing) -> Result<(), Forfeit> {
        Ok(())
    }

    /// Chooses an action. Once the turn's `stop` is raised, a forfeit means nothing.
    fn act(&mut self, turn: &Turn) -> Result<Action, Forfeit>;

    /// The time to charge for its last action, if it thinks in another process and so knows better
    /// than the caller's clock.
    fn time_charged(&self) -> Option<Duration> {
        None
    }

    /// The player's static view of what a seat sees, if it has one.
    fn evaluate(&mut self, _observation: &dyn Observation) -> Option<Evaluation> {
        None
    }

    /// Its weights file, if that holds more than its parameters.
    fn settings_file(&self) -> Option<String> {
        None
    }

    /// Hears who won, which is `None` after a draw.
    fn end_game(&mut self, _winner: Option<Side>) -> PlayerLog {
        PlayerLog::default()
    }
}

/// Takes any legal action, in any game.
#[derive(Debug)]
pub struct RandomAgent(Random);

impl Default for RandomAgent {
    fn default() -> Self {
        Self(Seed::default().random())
    }
}

impl Agent for RandomAgent {
    fn new_game(&mut self, _: Side, seed: Seed, _: &StopSignal) -> Result<(), Forfeit> {
        self.0 = seed.random();
        Ok(())
    }

    fn act(&mut self, turn: &Turn) -> Result<Action, Forfeit> {
        Ok(Action(self.0.random_range(0..turn.observation.action_count() as u16)))
    }
}
