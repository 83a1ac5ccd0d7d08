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

mod catalogue;
mod database;
mod ledger;
mod player_files;
mod record;
mod runner;
mod schedule;
mod standings;
mod statistics;
mod summary;
mod table;
mod trial;

pub use catalogue::{Catalogue, Entrant, Heading, Meeting, Origin, half_points};
pub use database::{Database, Enrolled, Selection, Unsaved, identify_game};
pub use record::{Fault, GameRecord, GameResult, PlayedMove};
pub use runner::{Match, SeatedMatch, TICK, no_thread};
pub use schedule::{Fixture, Schedule, allows_books, parse_setups};
pub use standings::{Standing, Standings};
pub use statistics::{
    Comparison, Decision, EloModel, Estimate, Evidence, Exhaustion, Pairs, Player, Sprt, Tally,
};
pub use summary::{ByPlayer, FaultSummary, MatchSummary, SprtSummary};
pub use table::{Detail, Lapses, Played, Table};
pub use trial::{bounded, trial};
