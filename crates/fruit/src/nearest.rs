//! The kit's sample bot, which greedily takes the nearest fruit.

use tetrarch_core::{Action, Agent, Forfeit, Seed, Side, StopSignal, Turn};

use crate::action::FruitAction;
use crate::board::{Coord, set_bits};
use crate::position::FruitPosition;
use crate::view::PlayerView;

/// The first step of a breadth-first search that tries north, south, west and east in turn.
///
/// Among squares at one distance, it meets them in the order of the first steps towards them.
pub(crate) fn step(position: &FruitPosition) -> FruitAction {
    let own = position.squares[0];
    let first_step = |to: Coord| match to {
        _ if to.y < own.y => (0, FruitAction::North),
        _ if to.y > own.y => (1, FruitAction::South),
        _ if to.x < own.x => (2, FruitAction::West),
        _ if to.x > own.x => (3, FruitAction::East),
        _ => (4, FruitAction::Take),
    };
    let fruit = set_bits(position.left).map(|fruit| position.board.squares[fruit]);
    let target = fruit.min_by_key(|&to| (own.distance(to), first_step(to).0));
    target.map_or(FruitAction::Pass, |to| first_step(to).1)
}

pub(crate) struct Nearest;

impl Agent for Nearest {
    fn new_game(&mut self, _: Side, _: Seed, _: &StopSignal) -> Result<(), Forfeit> {
        Ok(())
    }

    fn act(&mut self, turn: &Turn) -> Result<Action, Forfeit> {
        Ok(PlayerView::action(step(&PlayerView::of(turn.observation).position)))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{HashSet, VecDeque};

    use super::*;
    use crate::samples;

    fn by_search(position: &FruitPosition) -> FruitAction {
        let mut queue = VecDeque::from([(position.squares[0], None)]);
        let mut seen = HashSet::from([position.squares[0]]);
        loop {
            let (square, first) = queue.pop_front().unwrap();
            if position.board.fruit_at(square, position.left).is_some() {
                return first.unwrap_or(FruitAction::Take);
            }
            for step in
                [FruitAction::North, FruitAction::South, FruitAction::West, FruitAction::East]
            {
                let next = position.board.after(square, step);
                if seen.insert(next) {
                    queue.push_back((next, first.or(Some(step))));
                }
            }
        }
    }

    #[test]
    fn it_equals_the_search() {
        for position in (0..100).flat_map(samples::game) {
            assert_eq!(step(&position), by_search(&position), "{position}");
        }
    }
}
