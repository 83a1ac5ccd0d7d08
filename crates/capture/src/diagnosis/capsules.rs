//! Each capsule that was eaten, and what came of it.

use serde::Serialize;
use tetrarch_core::text::counted;
use tetrarch_core::{Finding, Topic};

use super::habits;
use super::played_game::{Death, Move, PlayedGame, Scene, dots_text};
use crate::maze::CellId;
use crate::team::{members, team_of};

pub(super) const CAPSULES: Topic = Topic { name: "capsules", title: "Capsules" };
/// A capsule may have saved its eater from a ghost within this many steps.
const THREAT_DISTANCE: u16 = 5;
/// A capsule after which fewer were eaten was not used for dots.
const FEW_DOTS: u16 = 3;

#[derive(Serialize)]
struct CapsuleJson {
    chased: bool,
    dots_eaten: u16,
    ghosts_eaten: usize,
}

fn finding(game: &PlayedGame, played: &Move, cell: CellId) -> Finding {
    let &Move { number, agent, .. } = played;
    let side = team_of(agent);
    let opponents = members(side.other());
    let chased = opponents.iter().map(|&it| played.before.agents[it]).any(|ghost| {
        ghost.is_dangerous() && game.maze.distance(cell, ghost.cell) <= THREAT_DISTANCE
    });
    let is_scaring = |later: &&Move| opponents.iter().any(|&it| later.before.agents[it].scared > 0);
    let most = 4 * usize::from(game.rules.scared_moves);
    let scare = Vec::from_iter(game.moves[number..].iter().take(most).take_while(is_scaring));
    let eats = |later: &&&Move| team_of(later.agent) == side && later.changes.dot_eaten.is_some();
    let dots_eaten = scare.iter().filter(eats).count() as u16;
    let is_prize = |death: &&Death| {
        let is_during = (number..=number + scare.len()).contains(&death.number);
        is_during && !death.was_pacman && team_of(death.eater) == side
    };
    let ghosts_eaten = game.deaths.iter().filter(is_prize).count();
    let text = format!(
        "Agent {agent} ate the capsule at {} with {} ghost near. While it lasted, the team ate {} and {}.",
        game.cell_text(cell),
        if chased { "a" } else { "no" },
        dots_text(dots_eaten),
        counted(ghosts_eaten as u64, "ghost"),
    );
    let is_wasted = !chased && dots_eaten < FEW_DOTS && ghosts_eaten == 0 && !scare.is_empty();
    let details = CapsuleJson { chased, dots_eaten, ghosts_eaten };
    Finding {
        habit: is_wasted.then_some(habits::WASTED_CAPSULES),
        cost: if is_wasted { game.worth_of_moves(scare.len() / 4) } else { 0.0 },
        ..game.finding(CAPSULES, Scene { number, agent, cell }, text, details)
    }
}

pub(super) fn findings(game: &PlayedGame) -> impl Iterator<Item = Finding> {
    let eaten =
        game.moves.iter().filter_map(|played| Some((played, played.changes.capsule_eaten?)));
    eaten.map(|(played, cell)| finding(game, played, cell))
}
