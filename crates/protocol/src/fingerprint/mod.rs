//! Knowing a bot by the content of its files.
//!
//! Nothing tells which files a program will read, so all that lie around it count. Only two kinds
//! are left out: those that Tetrarch wrote, and those that the bot is seen to write.

mod history;
mod listing;
mod manifest;
mod scanner;
mod sources;
mod watch;

pub use history::{BotVersion, FileHistory, OutputState};
pub use listing::Exclusions;
pub use manifest::{BotManifest, Content};
pub use scanner::WatchedBot;
pub use sources::BotSources;
pub use watch::{FileWatch, RunPhase};
