//! The built-in players, by name.

mod engine;
mod levels;
mod textbook;

pub(crate) use engine::Engine;
use tetrarch_core::{Error, Player, PlayerSpec, RandomPlayer, Resources, Result, quoted};
use textbook::Textbook;

use crate::Othello;

pub(crate) fn by_name(
    spec: &PlayerSpec,
    resources: &Resources,
) -> Result<Box<dyn Player<Othello>>> {
    let player: Box<dyn Player<Othello>> = match spec.name() {
        "best" => return Ok(Box::new(Engine::new(spec, resources)?)),
        "greedy" => Box::new(Textbook::greedy()),
        "net-flips" => Box::new(Textbook::net_flips()),
        "random" => Box::new(RandomPlayer::default()),
        other => {
            let (other, known) = (quoted(other), "best, greedy, net-flips and random");
            return Err(Error::input(format!("unknown player {other}; Othello has {known}")));
        }
    };
    spec.options().finish().map_err(|error| error.at(format!("player {}", spec.name())))?;
    Ok(player)
}
