//! Our players as guests of other programs.

mod gtp;
mod gtp_clock;
mod inbox;
mod json;
mod nboard;
mod settings;
mod state;
mod ugi;

use std::io::BufRead;

use inbox::converse;
pub use settings::{EngineOutput, EngineSettings};
use state::EngineState;
use tetrarch_core::{Alternating, Game, Protocol, Result, Rulebook};

/// The version of our own protocol.
/// Answers a host's lines until it quits or `input` ends.
pub fn serve<G: Game>(
    rulebook: Alternating<G>,
    protocol: Protocol,
    settings: EngineSettings,
    input: impl BufRead + Send,
    output: EngineOutput,
) -> Result<()> {
    protocol.check(G::NAME, G::PROTOCOLS)?;
    match protocol {
        Protocol::Ugi => converse(
            ugi::UgiEngine::new(rulebook, EngineState::new(settings)?, output),
            input,
            output,
        ),
        Protocol::NBoard => converse(
            nboard::NBoardEngine::<G>::new(EngineState::new(settings)?, output),
            input,
            output,
        ),
        Protocol::Gtp => {
            converse(gtp::GtpEngine::<G>::new(EngineState::new(settings)?, output), input, output)
        }
        Protocol::Json => serve_json(Box::new(rulebook), settings, input, output),
    }
}

/// The same by our own protocol, which suits a game of any shape.
pub fn serve_json(
    rulebook: Box<dyn Rulebook>,
    settings: EngineSettings,
    input: impl BufRead + Send,
    output: EngineOutput,
) -> Result<()> {
    converse(json::JsonEngine::new(rulebook, settings, output)?, input, output)
}
