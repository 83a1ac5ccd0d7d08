//! Matches between any players of any game, what their scores mean, and the database of games.
//!
//! A [`Match`] takes a game's rules and two players, and gives a [`Tally`] of their games. An [`Sprt`]
//! can end it as soon as that shows enough:
//!
//! ```
//! use tetrarch_arena::{EloModel, Sprt, Tally};
//!
//! let test = Sprt::new(EloModel::Logistic, [0.0, 10.0], 0.05, 0.05)?;
//! assert_eq!(test.log_likelihood_ratio(&Tally::default()), 0.0);
//! assert!((test.thresholds[1] - 19_f64.ln()).abs() < 1e-12);
//! # Ok::<(), tetrarch_core::Error>(())
//! ```

mod database;
mod game_index;
mod game_runner;
mod jobs;
mod ordered_tally;
mod player_files;
mod rating;
mod remote;
mod runner;
mod schedule;
mod scoring;
mod single_game;
mod standings;
mod statistics;
mod summary;
mod trial;

pub use database::{
    Database, KeptRun, KeptStanding, Progress, ProgressWriter, RunState, Selection, StoredPlayer,
    UnsavedGame, identify_game,
};
pub use game_index::{
    EntryStatus, GameHeader, GameIndex, GameKeys, HeadToHead, KnockoutTie, half_points,
};
pub use game_runner::{Detail, Forfeits, GameRunner, forfeited_game};
pub use jobs::{JobPoll, JobPool, JobReporter, TICK};
pub use rating::{Anchor, AnchorScore, Rating, RatingScale};
pub use remote::RemoteRunner;
pub use runner::{Match, StartedMatch};
pub use schedule::{Schedule, ScheduledGame, allows_books, parse_setups};
pub use scoring::{Scoring, TieBreak};
pub use standings::{Standing, StandingRow, Standings};
pub use statistics::{
    Comparison, Decision, EloModel, Estimate, Evidence, Exhaustion, MatchPlayer, Pairs, Sprt, Tally,
};
pub use summary::{ByPlayer, FaultSummary, MatchSummary, SprtSummary};
pub use trial::{bounded, trial};
