//! Matches and tournaments between any players of any game, what their scores mean, and the protocols by which
//! other programs play here and our players play elsewhere.

mod catalogue;
mod conditions;
mod database;
pub mod engine;
mod entry;
mod fingerprint;
mod ggf;
mod guest;
mod identity;
mod ledger;
mod record;
mod runner;
mod schedule;
mod standings;
mod statistics;
mod summary;
mod table;
mod timing;
pub mod tournament;
mod trial;

pub use catalogue::{Catalogue, Entrant, Heading, Meeting, Origin};
pub use conditions::Conditions;
pub use database::{Database, Selection};
pub use entry::{Contestant, Entry};
pub use fingerprint::{FileHistory, FileWatch, Moment};
pub use record::{Fault, GameRecord, GameResult, PlayedMove};
pub use runner::{Match, SeatedMatch};
pub use schedule::parse_setups;
pub use standings::{Standing, Standings};
pub use statistics::{
    Comparison, Decision, EloModel, Estimate, Evidence, Exhaustion, Pairs, Player, Sprt, Tally,
};
pub use summary::{ByPlayer, FaultSummary, MatchSummary, SprtSummary};
