//! The kit's sparring bot.

use tetrarch_core::{Action, Agent, Forfeit, Seed, Side, StopSignal, Turn};

use crate::board::{Square, members};
use crate::position::Position;
use crate::step::Step;
use crate::view::View;

/// The first step of a breadth-first search that tries north, south, west and east in turn.
///
/// Among squares at one distance, it meets them in the order of the first steps towards them.
pub(crate) fn step(position: &Position) -> Step {
    let own = position.squares[0];
    let first_step = |to: Square| match to {
        _ if to.y < own.y => (0, Step::North),
        _ if to.y > own.y => (1, Step::South),
        _ if to.x < own.x => (2, Step::West),
        _ if to.x > own.x => (3, Step::East),
        _ => (4, Step::Take),
    };
    let fruit = members(position.left).map(|fruit| position.board.squares[fruit]);
    let target = fruit.min_by_key(|&to| (own.distance(to), first_step(to).0));
    target.map_or(Step::Pass, |to| first_step(to).1)
}

pub(crate) struct Nearest;

impl Agent for Nearest {
    fn new_game(&mut self, _: Side, _: Seed, _: &StopSignal) -> Result<(), Forfeit> {
        Ok(())
    }

    fn act(&mut self, turn: &Turn) -> Result<Action, Forfeit> {
        Ok(View::action(step(&View::of(turn.observation).position)))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{HashSet, VecDeque};

    use super::*;
    use crate::samples;

    fn by_search(position: &Position) -> Step {
        let mut queue = VecDeque::from([(position.squares[0], None)]);
        let mut seen = HashSet::from([position.squares[0]]);
        loop {
            let (square, first) = queue.pop_front().unwrap();
            if position.board.fruit_at(square, position.left).is_some() {
                return first.unwrap_or(Step::Take);
            }
            for step in [Step::North, Step::South, Step::West, Step::East] {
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
