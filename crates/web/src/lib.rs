//! The page on which people play, study and watch, and the server behind it.
//!
//! Each tab keeps one WebSocket, over which it makes calls. A call runs on a thread of its own,
//! and ends with its tab. No call carries a path or a command: it only picks from what is offered.

mod access;
mod assets;
mod call;
mod hall;
mod launcher;
mod play;
mod rack;
mod script;
mod secret;
mod server;
mod socket;
mod study;
#[cfg(test)]
mod tests;
mod venue;
mod watch;

pub use assets::site_player;
pub use hall::Hall;
pub use secret::Secret;
pub use server::Server;
pub use venue::Offering;
