//! The one view of a game that the command line, the page and Python share.
//!
//! A [`GameEntry`] is a game with its type erased, and with the capabilities that were registered
//! for it. With it come a [`Session`] between a person and a player, a [`GameFile`] of any format,
//! and [`replay`](GameEntry::replay), which checks any played game.
//!
//! ```
//! use tetrarch_app::GameEntry;
//! use tetrarch_core::GameRecord;
//! use tetrarch_othello::Othello;
//!
//! let game = GameEntry::new::<Othello>().with_solver::<Othello>();
//! let start = game.position(None, "")?;
//! let moves = start.duplicate().play_text("e6f4e3f6g5d6e7f5c5")?;
//! let replay = game.check(&GameRecord::new(start.into(), "standard", moves))?;
//! assert_eq!(replay.result.text(game.profile().sides).unwrap(), "Black wins 64-0");
//! # Ok::<(), tetrarch_core::Error>(())
//! ```

mod adapter;
mod analysis;
mod book_tree;
mod capabilities;
mod diagnosis;
mod entry;
mod filter;
mod game_file;
mod library;
mod line;
mod map_lists;
mod openings;
pub mod players;
mod practice;
mod profile;
mod replay;
mod rerun;
mod review;
mod scoring;
mod session;
mod solver;
mod sources;
mod trace;
mod writing;

pub use adapter::{BenchSettings, GameAdapter, ReadItems, ReadOptions};
pub use analysis::{Analysis, Searcher};
pub use book_tree::BookMove;
pub use capabilities::{BookCapability, Diagnoser, Encoder};
pub use diagnosis::{
    ChosenGames, DiagnosedGame, DiagnosisReport, DiagnosisSettings, FindingList, HabitSummary,
    HeatLayer, PlayerSummary, PooledHeatMap, ReportedFinding, Total,
};
pub use entry::{GameEntry, find_game};
pub use filter::{GameFilter, GameSelection, Years};
pub use game_file::{GameFile, Notify, ReadReport};
pub use library::{Exploration, ExploredMove, ExplorerQuery, LibraryGame, ResultCounts};
pub use line::GameLine;
pub use practice::{
    Candidate, Card, MAX_DIFFICULTY, Progress, ProgressCounts, ProgressFile, Puzzle, PuzzleEngine,
    PuzzleKind, Verdict,
};
pub use profile::{GameProfile, MapProfile};
pub use replay::Replay;
pub use rerun::{Departure, Rerun};
pub use review::{
    MoveCount, OpeningResult, PhaseLoss, RepeatedMistake, Review, ReviewSettings, ReviewSummary,
    ReviewTally, ReviewedMove, Reviewer,
};
pub use scoring::{ScoreSummary, ScoredAnswer, parse_scored_problems};
pub use session::{Clocks, Session, SessionSettings, Waiting};
pub use solver::{
    ScoreSolver, SolveEquilibrium, SolvedPosition, SolverCapability, SolverProblem, SolverRequest,
    StartedSolver,
};
pub use writing::{GameWriter, RecordFile};
