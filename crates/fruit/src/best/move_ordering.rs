//! Move ordering for a race: the TT move, and then by distance and the history heuristic.

use arrayvec::ArrayVec;

use super::race::Race;
use crate::board::{FruitBoard, MAX_FRUIT, set_bits};

const MAX_HISTORY: i32 = 1 << 10;
/// The history score that is worth one turn of walking.
const HISTORY_PER_TURN: i32 = 160;
const TT_MOVE_COST: i32 = -2 * MAX_HISTORY;

/// The history score of each target, from each fruit's square, and last from anywhere else.
pub(crate) type TargetHistory = [[i16; MAX_FRUIT]; MAX_FRUIT + 1];

/// The live fruit, which are sorted only as far as they are asked for.
pub(super) struct TargetPicker {
    /// The mover's row of the history.
    from: usize,
    /// Each holds a cost above its fruit's byte, so the least is the next to try.
    keys: ArrayVec<i32, MAX_FRUIT>,
}

impl TargetPicker {
    #[inline(always)]
    pub fn new(board: &FruitBoard, race: &Race) -> Self {
        let from = board.fruit_at(race.own, board.all).unwrap_or(MAX_FRUIT);
        Self { from, keys: ArrayVec::new() }
    }

    /// Lists the targets. It fills the list in place, since returning one would copy it.
    #[inline(always)]
    pub fn score_targets(
        &mut self,
        board: &FruitBoard,
        race: &Race,
        history: &TargetHistory,
        tt_move: Option<u8>,
    ) {
        for fruit in set_bits(race.material.live) {
            let turns = i32::from(race.own.distance(board.squares[fruit]));
            let cost = turns * HISTORY_PER_TURN - i32::from(history[self.from][fruit]);
            let cost = if tt_move == Some(fruit as u8) { TT_MOVE_COST } else { cost };
            self.keys.push(cost << 8 | fruit as i32);
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// One step of a branchless selection sort. Call it with 0, 1, 2 and so on.
    #[inline(always)]
    pub fn pick(&mut self, index: usize) -> u8 {
        for later in index + 1..self.keys.len() {
            let first = self.keys[index];
            let second = self.keys[later];
            self.keys[index] = first.min(second);
            self.keys[later] = first.max(second);
        }
        self.keys[index] as u8
    }

    /// The history heuristic, with gravity: a bonus for the target at `cutoff`, which failed high,
    /// and a malus for those that were tried before it.
    #[inline(always)]
    pub fn update_history(&self, history: &mut TargetHistory, cutoff: usize, depth: u8) {
        let bonus = (8 * i32::from(depth) * i32::from(depth)).min(MAX_HISTORY / 4);
        for (index, &key) in self.keys[..=cutoff].iter().enumerate() {
            let score = &mut history[self.from][key as usize % MAX_FRUIT];
            let change = if index == cutoff { bonus } else { -bonus };
            *score += (change - i32::from(*score) * bonus / MAX_HISTORY) as i16;
        }
    }
}
