//! What is known of a game that has been played. Arrays hold the first side, then the second.

use std::time::Duration;

use tetrarch_core::{Forfeit, Notes, Reason, RecordedMove, Score, Seat, Seed, Side};

/// A forfeit, and where it happened.
#[derive(Debug, Clone, PartialEq, Eq)]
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
        match line.filter(|line| self.forfeit.reason == Reason::Crash && !detail.contains(line)) {
            Some(line) => {
                format!("{detail}: {}", String::from_iter(line.chars().take(SHOWN_CHARS)))
            }
            None => detail.clone(),
        }
    }
}

/// How a game ended.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct GameResult {
    /// `None` for a draw, and if both sides failed.
    pub winner: Option<Side>,
    /// The first side's score, if the game ended by its rules.
    pub score: Option<Score>,
    /// Otherwise, how the loser gave it away.
    pub forfeit: Option<Box<Fault>>,
    /// The CPU time of each side's player.
    pub cpu: [Duration; 2],
    /// A hash of the set-up and the actions, by which a repeated game is known.
    pub move_hash: u64,
}

impl GameResult {
    /// `finished`, or the name of the forfeit's reason.
    pub fn reason(&self) -> &'static str {
        self.forfeit.as_ref().map_or("finished", |fault| fault.forfeit.reason.name())
    }

    /// Whether both sides failed, so that neither scores. Only tournaments have such games.
    pub fn is_void(&self) -> bool {
        self.winner.is_none() && self.forfeit.is_some()
    }

    /// The winner's name in lower case, or `draw`, or `neither`.
    pub fn word(&self, name: impl Fn(Side) -> &'static str) -> String {
        self.winner.map_or(if self.is_void() { "neither" } else { "draw" }, name).to_lowercase()
    }

    /// How it was given away, if it was, in words. `name` says what a side is called.
    pub fn forfeit_text(&self, name: impl Fn(Side) -> &'static str) -> Option<String> {
        let detail = &self.forfeit.as_ref()?.forfeit.detail;
        Some(match self.winner {
            Some(winner) => format!("{} wins: {} {detail}", name(winner), name(winner.other())),
            None => format!("neither scores: {} {detail}", name(Side::First)),
        })
    }

    /// The forfeit, unless there was none or it was a resignation.
    pub fn fault(&self) -> Option<&Fault> {
        self.forfeit.as_deref().filter(|fault| fault.forfeit.reason != Reason::Resigned)
    }
}

/// One seat's action.
#[derive(Debug, Clone, PartialEq)]
pub struct PlayedMove {
    /// Who took it.
    pub seat: Seat,
    /// The action in the game's notation.
    pub name: String,
    /// The wall time that it took, less that in which the player could not run.
    pub time: Duration,
    /// What the player said of it, if that was asked for.
    pub notes: Option<Notes>,
}

/// A whole game.
#[derive(Debug, Clone, PartialEq)]
pub struct GameRecord {
    /// The players, as their user first named them.
    pub players: [String; 2],
    /// Their limits, such as `time=100ms`.
    pub limits: [String; 2],
    /// The name of the rules.
    pub rules: String,
    /// The opening or map.
    pub setup: String,
    /// The origin of the game's and the players' random choices.
    pub seed: Seed,
    /// The actions after the set-up. Those of a simultaneous turn are in the order of their seats.
    pub moves: Vec<PlayedMove>,
    /// How it ended.
    pub result: GameResult,
    /// The day on which it was stored, as `YYYY-MM-DD`.
    pub date: String,
    /// The end of each guest's standard error.
    pub errors: [String; 2],
    /// The end of what else each guest printed outside its protocol.
    pub stdout: [String; 2],
}

impl GameRecord {
    /// The seed with which its set-up was started.
    pub fn referee_seed(&self) -> Seed {
        referee_seed(self.seed)
    }

    /// Its actions, to be played again.
    pub fn recorded_moves(&self) -> Vec<RecordedMove> {
        let recorded = |step: &PlayedMove| RecordedMove {
            seat: Some(step.seat),
            name: step.name.clone(),
            notes: step.notes.clone(),
        };
        self.moves.iter().map(recorded).collect()
    }
}

/// The first two children of a game's seed are its sides'.
pub(crate) fn referee_seed(game: Seed) -> Seed {
    game.child(2)
}
