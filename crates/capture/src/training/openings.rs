//! Where training games begin: at the start, or in the middle of one (exploring starts), in states
//! that good play alone would seldom reach.

use rand::RngExt;
use rand::seq::IteratorRandom;
use tetrarch_core::{Random, Side};

use crate::items::ItemState;
use crate::maze::Maze;
use crate::rules::{CaptureRules, CaptureState, STANDARD_MOVE_LIMIT, STANDARD_SCARED_MOVES};
use crate::team::{members, team_of};

pub(super) fn draw(maze: &Maze, random: &mut Random) -> (CaptureState, ItemState) {
    let mut state = CaptureState::new(maze, random.random_range(0..2), STANDARD_MOVE_LIMIT);
    let mut items = ItemState::new(maze);
    if random.random_bool(0.4) {
        return (state, items);
    }
    state.moves_left = random.random_range(100..=STANDARD_MOVE_LIMIT);
    for capsule in maze.capsules.iter().filter(|_| random.random_bool(0.35)) {
        items.capsules.remove(capsule);
    }
    let progress = random.random::<f32>().powi(2) * 0.7;
    for side in Side::BOTH {
        let most = CaptureRules::default().threshold(maze).saturating_sub(1);
        let extra = random.random::<f32>().powi(2) * 0.4;
        let taken = ((f32::from(most) * (progress + extra)) as u16).min(most);
        take_easy_dots(maze, &mut items, side, taken, random);
        state.agents[side.index()].returned = taken;
        if random.random_bool(0.05) {
            let timer = random.random_range(1..=STANDARD_SCARED_MOVES);
            for agent in members(side) {
                state.agents[agent].scared = timer;
            }
        }
    }
    for (agent, agent_state) in state.agents.iter_mut().enumerate() {
        let is_bare = |&cell: &_| !items.dots.contains(cell) && !items.capsules.contains(cell);
        let half = if random.random_bool(0.3) { team_of(agent).other() } else { team_of(agent) };
        agent_state.cell =
            maze.cells_of(half).filter(is_bare).choose(random).unwrap_or(agent_state.cell);
        agent_state.is_pacman = maze.owner(agent_state.cell) != team_of(agent);
        if agent_state.is_pacman {
            agent_state.carrying = random.random_range(0..=agent_state.returned);
            agent_state.returned -= agent_state.carrying;
        }
    }
    (state, items)
}

fn take_easy_dots(maze: &Maze, items: &mut ItemState, side: Side, count: u16, random: &mut Random) {
    let mut dots: Vec<_> = maze.dots.iter().filter(|&dot| maze.owner(dot) != side).collect();
    let start = maze.starts[side.index()];
    dots.sort_by_cached_key(|&dot| {
        maze.distance(start, dot).saturating_add(random.random_range(0..16))
    });
    for dot in dots.into_iter().take(count.into()) {
        items.dots.remove(dot);
    }
}
