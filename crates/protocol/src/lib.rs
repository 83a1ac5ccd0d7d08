//! Players as users name them, and other programs as players: their processes, fingerprints and
//! sandbox, and both sides of UGI, NBoard, GTP and our JSON protocol.
//!
//! ```
//! use tetrarch_core::Limit;
//! use tetrarch_protocol::Entry;
//!
//! let bot: Entry = "ugi,depth=8,option.Hash=64:./engine --quiet".parse()?;
//! assert_eq!(bot.limit(), Some(Limit::Depth(8)));
//! assert_eq!(bot.options(), [("Hash".to_owned(), "64".to_owned())]);
//! # Ok::<(), tetrarch_core::Error>(())
//! ```
//!
//! [`Entry::start`] runs such a player, and [`engine`] lets ours play in other programs.

mod conditions;
pub mod engine;
mod entry;
mod fingerprint;
mod guest;
mod identity;
mod json_messages;
mod timing;

pub use conditions::{Conditions, CoreShare};
pub use entry::{
    BotFiles, BotFinder, BotKind, Entry, FoundBot, MAX_BOT_MEGABYTES, PYTHON_BOARD, PathResolver,
    ResolvedEntry, RunningPlayer,
};
pub use fingerprint::{
    BotManifest, BotSources, BotVersion, Content, Exclusions, FileHistory, FileWatch, OutputState,
    RunPhase, WatchedBot,
};
pub use guest::{
    CANNOT_START, ERRORS_FOLLOW, RETRIES_AFTER_KILL, Sandbox, has_traceback, is_timeout,
};
pub use identity::{Identity, identify, number};
pub use timing::{GameClock, Lap, Stopwatch};
