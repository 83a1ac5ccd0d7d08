//! The page on which people play, study and watch, and the server behind it.
//!
//! Each tab keeps one WebSocket, over which it makes calls. A call runs on a thread of its own,
//! and ends with its tab. No call carries a path or a command: it only picks from what is offered.
//!
//! An [`AppState`] holds what is offered, and a [`Server`] serves it.
//!
//! ```
//! use tetrarch_app::GameEntry;
//! use tetrarch_core::StopSignal;
//! use tetrarch_othello::Othello;
//! use tetrarch_protocol::Conditions;
//! use tetrarch_web::AppState;
//!
//! let mut app = AppState::new(&[GameEntry::new::<Othello>()], Conditions::default());
//! app.add_bot("othello", "best:level=2".parse()?, &StopSignal::default())?;
//! # Ok::<(), tetrarch_core::Error>(())
//! ```

mod access;
mod app;
mod assets;
mod cache;
mod call;
mod collection;
mod diagnosis;
mod dispatch;
mod launcher;
mod library;
mod play;
mod practice;
mod profile;
mod replay;
mod secret;
mod server;
mod socket;
mod study;
#[cfg(test)]
mod tests;
mod watch;

pub use app::AppState;
pub use assets::site_player;
pub use diagnosis::diagnosis_page;
pub use replay::site_replay;
pub use secret::Secret;
pub use server::Server;
