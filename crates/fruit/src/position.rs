//! The rules: a turn, and the verdict.

use std::sync::Arc;

use crate::action::FruitAction;
use crate::board::{Coord, FruitBoard, MAX_KINDS, set_bits};

/// Each player's fruit of each type, in halves.
pub(crate) type Holdings = [[u8; MAX_KINDS]; 2];

/// Arrays hold A, then B.
#[derive(Debug, Clone)]
pub(crate) struct FruitPosition {
    pub board: Arc<FruitBoard>,
    /// The fruit that is still on the board.
    pub left: u64,
    pub squares: [Coord; 2],
    pub halves: Holdings,
    pub last: [FruitAction; 2],
    /// The turns since a fruit was taken.
    pub idle: u32,
}

/// Credits the fruit that each player takes, and returns it as a set.
#[inline(always)]
pub(crate) fn collect(board: &FruitBoard, halves: &mut Holdings, takes: [Option<usize>; 2]) -> u64 {
    let share = if takes[0] == takes[1] { 1 } else { 2 };
    let mut taken = 0;
    for (held, fruit) in halves.iter_mut().zip(takes) {
        if let Some(fruit) = fruit {
            held[board.kind(fruit)] += share;
            taken |= 1 << fruit;
        }
    }
    taken
}

impl FruitPosition {
    pub fn start(board: FruitBoard, square: Coord) -> Self {
        let left = board.all;
        let board = Arc::new(board);
        let halves = Holdings::default();
        Self { board, left, squares: [square; 2], halves, last: [FruitAction::Pass; 2], idle: 0 }
    }

    /// Whether nothing tells one player from the other.
    pub fn is_symmetric(&self) -> bool {
        self.squares[0] == self.squares[1] && self.halves[0] == self.halves[1]
    }

    /// The same with A and B exchanged.
    pub fn swapped(&self) -> Self {
        let mut other = self.clone();
        other.squares.reverse();
        other.halves.reverse();
        other.last.reverse();
        other
    }

    /// The fruit that each player's step takes.
    pub fn takes(&self, steps: [FruitAction; 2]) -> [Option<usize>; 2] {
        let under = |side: usize| self.board.fruit_at(self.squares[side], self.left);
        [0, 1].map(|side| under(side).filter(|_| steps[side] == FruitAction::Take))
    }

    pub fn play(&mut self, steps: [FruitAction; 2]) {
        let takes = self.takes(steps);
        let taken = collect(&self.board, &mut self.halves, takes);
        self.left &= !taken;
        self.idle = if taken == 0 { self.idle.saturating_add(1) } else { 0 };
        self.squares = [0, 1].map(|side| self.board.after(self.squares[side], steps[side]));
        self.last = steps;
    }

    /// For each type: A's halves, B's halves, and the total in whole fruit.
    pub fn counts(&self) -> impl Iterator<Item = [i32; 3]> {
        let count = |(kind, &total): (usize, &u8)| {
            [self.halves[0][kind], self.halves[1][kind], total].map(i32::from)
        };
        self.board.totals.iter().enumerate().map(count)
    }

    /// A's least margin in types, or B's as a negative number, once the result cannot change.
    pub fn verdict(&self) -> Option<i32> {
        let least: i32 = self.counts().map(|[a, _, total]| (a - total).signum()).sum();
        let most: i32 = self.counts().map(|[_, b, total]| (total - b).signum()).sum();
        if most < 0 { Some(most) } else { (least > 0 || least == most).then_some(least) }
    }

    /// A's margin in types if nothing more is taken.
    pub fn standing(&self) -> i32 {
        self.counts().map(|[a, b, _]| (a - b).signum()).sum()
    }

    /// As `columns[x][y]`: 0, or a type from 1.
    pub fn columns(&self) -> Vec<Vec<u8>> {
        let board = &self.board;
        let mut columns = vec![vec![0; board.height.into()]; board.width.into()];
        for fruit in set_bits(self.left) {
            let [x, y] = board.squares[fruit].pair().map(usize::from);
            columns[x][y] = board.kinds[fruit] + 1;
        }
        columns
    }
}

#[cfg(test)]
mod tests {
    use crate::notation;

    fn after(position: &str, turns: &str) -> super::FruitPosition {
        let mut position = notation::parse(position).unwrap();
        for turn in notation::parse_turns(turns).unwrap() {
            position.play(turn);
        }
        position
    }

    #[test]
    fn a_fruit_goes_to_whoever_takes_it_and_is_split_if_both_do() {
        for (turns, expected) in [
            ("EE", ".1222 a=1,0 b=1,0 last=EE idle=1"),
            ("EE TT", "..222 a=1,0 b=1,0 held=0.5,0/0.5,0 last=TT"),
            ("EE TP", "..222 a=1,0 b=1,0 held=1,0/0,0 last=TP"),
            ("PE ET", "..222 a=1,0 b=1,0 held=0,0/1,0 last=ET"),
            ("EE EP TT", "...22 a=2,0 b=1,0 held=0,1/1,0 last=TT"),
            ("TW NS XP", ".1222 a=0,0 b=0,0 last=XP idle=3"),
        ] {
            assert_eq!(after("@1222", turns).to_string(), expected);
        }
    }

    #[test]
    fn the_game_ends_once_the_fruit_that_is_left_cannot_change_it() {
        for (position, verdict) in [
            ("@3 held=1,2,2/0,1,2", Some(1)),
            ("@3 held=0,2,2/1,1,2", None),
            ("@3 held=0.5,1.5,1/0.5,1.5,3", Some(-1)),
            ("@22 held=0,2/1,3", None),
            ("@2 held=1,0/0,2", Some(0)),
            // Half of a type secures a level result there.
            ("@2 held=1,1.5/0,0.5", Some(1)),
        ] {
            assert_eq!(after(position, "").verdict(), verdict, "{position}");
        }
    }
}
