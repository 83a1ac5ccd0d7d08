//! Each death, with the last move at which the agent could have escaped.

use serde::Serialize;
use tetrarch_core::text::counted;
use tetrarch_core::{Certainty, Finding, Habit, Topic};

use super::chase::{Chase, Pursuit, Step};
use super::habits;
use super::played_game::{Death, Move, PlayedGame, Scene, dots_text};
use crate::direction::Direction;
use crate::team::team_of;

pub(super) const DEATHS: Topic = Topic { name: "deaths", title: "Deaths" };
/// An action that only puts off the death is no escape. It must gain this many moves of all agents.
const REPRIEVE: u32 = 64;
/// A large load is a quarter of the dots that end the game, and at least this.
const MIN_LARGE_LOAD: f64 = 6.0;
/// No escape is looked for further back, in moves of all agents.
const MAX_LOOK_BACK: usize = 1200;

struct Escape<'a> {
    played: &'a Move<'a>,
    action: Direction,
    /// The agent's own moves that it was found to last, unless it is proved to get away.
    survival: Option<u32>,
}

#[derive(Serialize)]
struct DeathJson {
    eaten_by: usize,
    pacman: bool,
    dots_lost: u16,
    last_escape: Option<usize>,
    escape: Option<&'static str>,
    /// Whether the team saw the eater at the last escape.
    seen: Option<bool>,
}

/// The best action but the one that was played, if any escapes.
fn escape_at<'a>(chase: &mut Chase, played: &'a Move, horizon: u32) -> Option<Escape<'a>> {
    let mut longest: Option<(u32, Direction)> = None;
    for action in chase.actions(&chase.root).into_iter().filter(|&it| it != played.action) {
        let Pursuit::Survives(moves) = chase.pursue(action, horizon) else { continue };
        if moves >= played.before.moves_left || chase.reaches_safety(action, horizon) {
            return Some(Escape { played, action, survival: None });
        } else if longest.is_none_or(|(most, _)| moves > most) {
            longest = Some((moves, action));
        }
    }
    longest.map(|(moves, action)| Escape { played, action, survival: Some(moves / 4) })
}

/// There is none if the agent was lost from the moment that it was scared.
fn last_escape<'a>(game: &'a PlayedGame, death: &Death, nodes: u64) -> Option<Escape<'a>> {
    let earlier = game.moves[..death.number].iter().rev().take(MAX_LOOK_BACK);
    for played in earlier.filter(|played| played.agent == death.agent) {
        let mut state = *played.before;
        if !death.was_pacman {
            // It was eaten at home, so bringing a load there was no escape.
            state.agents[death.agent].carrying = 0;
        }
        let mut chase =
            Chase::new(game.maze, game.rules, (state, played.capsules), death.agent, nodes);
        let has_respawned = |other: &Death| {
            other.agent == death.agent && (played.number..death.number).contains(&other.number)
        };
        if matches!(chase.after(&chase.root, played.action), Step::Safe)
            || game.deaths.iter().any(has_respawned)
        {
            return None;
        }
        let horizon = (death.number - played.number) as u32 + 1 + REPRIEVE;
        if let Some(escape) = escape_at(&mut chase, played, horizon) {
            return Some(escape);
        }
    }
    None
}

fn habit(game: &PlayedGame, death: &Death, escape: Option<&Escape>) -> Habit {
    let was_last_move = escape.is_some_and(|escape| death.number - escape.played.number < 4);
    let large_load = (game.dots_to_win() / 4.0).max(MIN_LARGE_LOAD);
    let since = escape.map_or(death.number, |escape| escape.played.number);
    let mut doomed = game.moves[since - 1..death.number].iter();
    let is_trapped =
        |played: &Move| game.dead_ends.depth(played.before.agents[death.agent].cell) > 0;
    match death {
        Death { was_pacman: false, .. } => habits::EATEN_SCARED,
        _ if f64::from(death.dots_lost) >= large_load => habits::HOARDING,
        _ if was_last_move => habits::COLLISIONS,
        _ if doomed.any(is_trapped) => habits::DEAD_ENDS,
        _ => habits::CUT_OFF,
    }
}

fn escape_text(escape: &Escape, was_seen: bool) -> String {
    let Escape { played: Move { number, action: played, .. }, action, survival } = escape;
    let outcome = match survival {
        None => "was a sure escape".to_owned(),
        Some(moves) => format!("would have lasted {} or more", counted((*moves).into(), "move")),
    };
    let sight = if was_seen { "" } else { ", though the eater was out of sight" };
    format!("At move {number} it played {played}; {action} {outcome}{sight}.")
}

fn finding(game: &PlayedGame, death: &Death, nodes: u64) -> Finding {
    let &Death { number, agent, eater, cell, was_pacman, dots_lost } = death;
    let side = team_of(agent);
    let escape = last_escape(game, death, nodes);
    let escape = escape.as_ref();
    let seen = escape.map(|escape| game.sees(side, eater, escape.played));
    let state = match dots_lost {
        0 if was_pacman => String::new(),
        0 => " while scared".to_owned(),
        dots => format!(" and lost {}", dots_text(dots)),
    };
    let advice = escape.map_or("The search found no escape.".to_owned(), |escape| {
        escape_text(escape, seen == Some(true))
    });
    let text = format!("Agent {agent} was eaten at {}{state}. {advice}", game.cell_text(cell));
    let last_escape = escape.map(|escape| escape.played.number);
    let details = DeathJson {
        eaten_by: eater,
        pacman: was_pacman,
        dots_lost,
        last_escape,
        escape: escape.map(|escape| escape.action.name()),
        seen,
    };
    let start = game.maze.starts[agent];
    let way_back = game.maze.crossings(side).map(|it| game.maze.distance(start, it)).min();
    let walk = way_back.unwrap_or(0).min(game.moves[number - 1].after.moves_of(agent) as u16);
    let is_proved = escape.is_some_and(|escape| escape.survival.is_none());
    Finding {
        last_chance: last_escape,
        certainty: if is_proved { Certainty::Proved } else { Certainty::Heuristic },
        habit: Some(habit(game, death, escape)),
        cost: f64::from(dots_lost)
            + f64::from(game.rules.kill_points)
            + game.worth_of_moves(walk.into()),
        ..game.finding(DEATHS, Scene { number, agent, cell }, text, details)
    }
}

pub(super) fn findings(game: &PlayedGame, nodes: u64) -> impl Iterator<Item = Finding> {
    game.deaths.iter().map(move |death| finding(game, death, nodes))
}
