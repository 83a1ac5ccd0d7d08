//! Features of an evaluation that a user has written, and the board that they see.

use std::fmt::Debug;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::{Bitboard, BySide, Error, Result, Side};

static INTERPRETER: OnceLock<FeatureInterpreter> = OnceLock::new();

/// Takes a file of features, and runs none of it yet.
pub type FeatureInterpreter = fn(FeatureFile) -> Result<Arc<dyn UserFeatures>>;

/// Pieces on at most 8 by 8 squares. Square 0 is a1, and 8 is a2.
#[derive(Debug, Clone, Copy)]
pub struct FeatureBoard {
    /// Where each side's pieces stand.
    pub pieces: BySide<Bitboard>,
    /// The side to move.
    pub mover: Side,
    /// The squares along one edge.
    pub width: u8,
    /// What only its game knows.
    pub rules: &'static BoardRules,
}

/// A game's part of a [`FeatureBoard`].
#[derive(Debug)]
pub struct BoardRules {
    /// Appends the moves that a side would have if it were to move. A pass is none.
    pub moves: fn(&FeatureBoard, Side, &mut Vec<BoardMove>),
    /// The position in the game's notation.
    pub notation: fn(&FeatureBoard) -> String,
}

/// A move on a [`FeatureBoard`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BoardMove {
    /// The square that it leaves, unless it places a new piece.
    pub origin: Option<u8>,
    /// The square on which it ends.
    pub target: u8,
}

/// What a user says of a feature.
#[derive(Debug, Clone, PartialEq)]
pub struct UserFeature {
    /// That of its function, and of its weight.
    pub name: &'static str,
    /// A line of help, or nothing.
    pub meaning: String,
    /// Its default weight.
    pub weight: f64,
}

/// Features, and the code behind them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct UserFeatureList {
    /// In the order of their file.
    pub features: Vec<UserFeature>,
    /// It changes when their code does.
    pub fingerprint: String,
}

/// Functions of a board and a side. A search has no way to fail, so a function that fails ends the
/// command, or unwinds with an [`Error`] as its payload.
pub trait UserFeatures: Debug + Send + Sync {
    /// Loads them, once. It must succeed before any other method is called.
    fn list(&self) -> Result<&UserFeatureList>;

    /// Calls `search`, within which they are cheap to call.
    fn attend(&self, search: &mut dyn FnMut());

    /// Each feature's value for the side to move, and for the other.
    fn values(&self, board: &FeatureBoard) -> Vec<[f64; 2]>;

    /// The sum of the differences of those, each times its factor. A factor of zero saves its calls.
    fn weighted_sum(&self, board: &FeatureBoard, factors: &[f64]) -> f64;
}

/// The file that a player names as `features=FILE`, as it was then.
#[derive(Debug, Clone)]
pub struct FeatureFile {
    /// An absolute one.
    pub path: PathBuf,
    /// Its contents.
    pub source: Vec<u8>,
    /// How long one call may take.
    pub timeout: Duration,
}

impl FeatureFile {
    /// The [`timeout`](Self::timeout) unless the user gives another.
    pub const TIMEOUT: Duration = Duration::from_secs(10);

    /// Says what runs such files in this process. Only the first call counts.
    pub fn declare_interpreter(interpreter: FeatureInterpreter) {
        INTERPRETER.get_or_init(|| interpreter);
    }

    pub(crate) fn open(self) -> Result<Arc<dyn UserFeatures>> {
        let missing = || Error::input("features in Python need Tetrarch's Python package");
        INTERPRETER.get().ok_or_else(missing)?(self)
    }
}
