//! A file for each command.

pub(crate) mod ablate;
pub(crate) mod analyze;
pub(crate) mod bench;
pub(crate) mod best;
pub(crate) mod book;
pub(crate) mod convert;
pub(crate) mod engine;
pub(crate) mod eval;
pub(crate) mod explore;
pub(crate) mod lab;
pub(crate) mod map;
pub(crate) mod matches;
pub(crate) mod new_bot;
pub(crate) mod perft;
pub(crate) mod play;
pub(crate) mod practice;
pub(crate) mod rate;
pub(crate) mod replay;
pub(crate) mod score;
pub(crate) mod serve;
pub(crate) mod solve;
pub(crate) mod tournament;
pub(crate) mod train;
pub(crate) mod tune;
pub(crate) mod verify;
pub(crate) mod weights;
