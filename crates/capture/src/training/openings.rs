//! Where training games begin: at the start, or in the thick of a game, in states that good play
//! alone would seldom reach.

use rand::RngExt;
use rand::seq::IteratorRandom;
use tetrarch_core::{Random, Side};

use crate::game::STANDARD_MOVE_LIMIT;
use crate::maze::Maze;
use crate::rules::{Pieces, Rules, SCARED_MOVES, members, team_of};
use crate::stock::Stock;

pub(super) fn draw(maze: &Maze, random: &mut Random) -> (Pieces, Stock) {
    let mut pieces = Pieces::new(maze, random.random_range(0..2), STANDARD_MOVE_LIMIT);
    let mut stock = Stock::new(maze);
    if random.random_bool(0.4) {
        return (pieces, stock);
    }
    pieces.moves_left = random.random_range(100..=STANDARD_MOVE_LIMIT);
    for capsule in maze.capsules.iter().filter(|_| random.random_bool(0.35)) {
        stock.capsules.remove(capsule);
    }
    let progress = random.random::<f32>().powi(2) * 0.7;
    for side in Side::BOTH {
        let most = Rules::default().threshold(maze).saturating_sub(1);
        let extra = random.random::<f32>().powi(2) * 0.4;
        let taken = ((f32::from(most) * (progress + extra)) as u16).min(most);
        take_easy_dots(maze, &mut stock, side, taken, random);
        pieces.pawns[side.index()].returned = taken;
        if random.random_bool(0.05) {
            let timer = random.random_range(1..=SCARED_MOVES);
            members(side).into_iter().for_each(|agent| pieces.pawns[agent].scared = timer);
        }
    }
    for (agent, pawn) in pieces.pawns.iter_mut().enumerate() {
        let is_bare = |&cell: &_| !stock.dots.contains(cell) && !stock.capsules.contains(cell);
        let half = if random.random_bool(0.3) { team_of(agent).other() } else { team_of(agent) };
        pawn.cell = maze.cells_of(half).filter(is_bare).choose(random).unwrap_or(pawn.cell);
        pawn.is_pacman = maze.owner(pawn.cell) != team_of(agent);
        if pawn.is_pacman {
            pawn.carrying = random.random_range(0..=pawn.returned);
            pawn.returned -= pawn.carrying;
        }
    }
    (pieces, stock)
}

fn take_easy_dots(maze: &Maze, stock: &mut Stock, side: Side, count: u16, random: &mut Random) {
    let mut dots: Vec<_> = maze.dots.iter().filter(|&dot| maze.owner(dot) != side).collect();
    let start = maze.starts[side.index()];
    dots.sort_by_cached_key(|&dot| {
        maze.distance(start, dot).saturating_add(random.random_range(0..16))
    });
    dots.into_iter().take(count.into()).for_each(|dot| _ = stock.dots.remove(dot));
}
