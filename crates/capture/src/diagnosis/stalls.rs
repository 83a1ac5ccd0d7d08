//! The stretches in which an agent only stood still, or went back and forth.

use serde::Serialize;
use tetrarch_core::{Finding, Topic};

use super::habits;
use super::played_game::{Move, PlayedGame};
use crate::direction::Direction;
use crate::team::team_of;

pub(super) const STALLS: Topic = Topic { name: "stalls", title: "Stopping and dithering" };
/// A move is idle if it ends where one of the agent's last moves began.
const MEMORY: usize = 6;
/// Backing out of a dead end makes only half as many idle moves in a row.
const MIN_MOVES: usize = 6;

pub(super) struct Stall<'a> {
    pub agent: usize,
    /// The agent's own.
    pub moves: Vec<&'a Move<'a>>,
}

impl Stall<'_> {
    pub fn stops(&self) -> usize {
        self.moves.iter().filter(|played| played.action == Direction::Stop).count()
    }
}

#[derive(Serialize)]
struct StallJson {
    last_move: usize,
    moves: usize,
    stops: usize,
    wasted: usize,
}

fn is_idle(own: &[&Move], index: usize) -> bool {
    let played = own[index];
    let mut recent = own[..=index].iter().rev().take(MEMORY);
    played.changes.dot_eaten.is_none()
        && played.dots_banked() == 0
        && recent.any(|earlier| earlier.before.agents[played.agent].cell == played.cell())
}

pub(super) fn find<'a>(game: &'a PlayedGame) -> Vec<Stall<'a>> {
    let mut stalls = Vec::new();
    for agent in 0..4 {
        let own = Vec::from_iter(game.moves.iter().filter(|played| played.agent == agent));
        let marked = Vec::from_iter((0..own.len()).map(|index| (own[index], is_idle(&own, index))));
        let runs = marked.split(|&(_, is_idle)| !is_idle).filter(|run| run.len() >= MIN_MOVES);
        stalls.extend(runs.map(|run| Stall { agent, moves: run.iter().map(|it| it.0).collect() }));
    }
    stalls
}

/// A ghost may wait on guard while its team leads, or while its teammate raids.
fn is_wasted(&Move { agent, before, .. }: &Move) -> bool {
    let is_on_guard = !before.agents[agent].is_pacman && before.agents[agent ^ 2].is_pacman;
    before.lead(team_of(agent)) <= 0 && !is_on_guard
}

fn finding(game: &PlayedGame, stall: &Stall) -> Finding {
    let Stall { agent, moves } = stall;
    let stops = stall.stops();
    let (habit, doing) = if 2 * stops > moves.len() {
        (habits::STOPPING, "stood still at")
    } else {
        (habits::DITHERING, "went back and forth around")
    };
    let wasted = moves.iter().filter(|played| is_wasted(played)).count();
    let last_move = moves[moves.len() - 1].number;
    let cell = game.cell_text(moves[0].cell());
    let excuse = if wasted == 0 { " It was on guard, or its team led." } else { "" };
    let text = format!(
        "Agent {agent} {doing} {cell} for {} of its moves, until move {last_move}.{excuse}",
        moves.len()
    );
    let details = StallJson { last_move, moves: moves.len(), stops, wasted };
    Finding {
        habit: (wasted > 0).then_some(habit),
        cost: game.worth_of_moves(wasted),
        ..game.finding(STALLS, moves[0].into(), text, details)
    }
}

pub(super) fn findings(game: &PlayedGame) -> impl Iterator<Item = Finding> {
    find(game).into_iter().map(|stall| finding(game, &stall))
}
