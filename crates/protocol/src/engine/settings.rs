//! What every protocol of an engine is given.

use tetrarch_core::{Limit, PlayerSpec, Resources, Seed};

pub(super) const NAME: &str = "Tetrarch";
pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");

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
