//! Our players as guests of other programs.

mod gtp;
mod gtp_clock;
mod inbox;
mod json;
mod nboard;
mod state;
mod ugi;

use std::io::BufRead;

use inbox::converse;
use state::EngineState;
use tetrarch_core::{
    Alternating, Game, Limit, PlayerSpec, Protocol, Resources, Result, Rulebook, Seed,
};

/// The version of our own protocol.
pub(crate) const JSON_VERSION: u32 = 1;
const NAME: &str = "Tetrarch";
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Sends one line, or several, to the host at once.
pub type EngineOutput<'a> = &'a (dyn Fn(&str) + Sync);

/// Who plays, and how, until the host says otherwise.
#[derive(Debug, Clone)]
pub struct EngineSettings {
    /// The player. Its own limit overrides the host's.
    pub player: PlayerSpec,
    /// The limit where the host gives none.
    pub limit: Limit,
    /// What the player may use.
    pub resources: Resources,
    /// The origin of the player's random choices.
    pub seed: Seed,
}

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
