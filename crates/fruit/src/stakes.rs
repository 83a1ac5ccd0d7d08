//! All of a position that can still bear on its result.

use arrayvec::ArrayVec;

use crate::board::{Board, MAX_KINDS, Square, members};
use crate::position::Position;
use crate::step::Step;

/// The standing in types, for one player.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Stakes {
    /// The fruit of the types that are not settled.
    pub live: u64,
    /// In each of those types. A split fruit changes no lead.
    pub leads: [i8; MAX_KINDS],
    /// The margin in the other types.
    pub settled: i8,
    /// The margin at the end, if all that is left is lost, and if it is all won.
    pub least: i8,
    pub most: i8,
}

impl Stakes {
    /// For A.
    pub fn of(position: &Position) -> Self {
        let mut stakes =
            Self { live: position.left, leads: [0; MAX_KINDS], settled: 0, least: 0, most: 0 };
        for (kind, [own, other, _]) in position.counts().enumerate() {
            stakes.enter(&position.board, kind, ((own - other) / 2) as i8);
        }
        stakes
    }

    #[inline(always)]
    pub fn left(&self, board: &Board, kind: usize) -> i8 {
        (self.live & board.of_kind[kind]).count_ones() as i8
    }

    /// Counts a type in, and drops its fruit if that settles it.
    #[inline(always)]
    fn enter(&mut self, board: &Board, kind: usize, lead: i8) {
        let left = self.left(board, kind);
        let (least, most) = ((lead - left).signum(), (lead + left).signum());
        (self.least, self.most) = (self.least + least, self.most + most);
        self.leads[kind] = lead;
        if least == most {
            (self.settled, self.leads[kind]) = (self.settled + least, 0);
            self.live &= !board.of_kind[kind];
        }
    }

    /// `gain` is 1 if we take the fruit, -1 if they do, and 0 if it is split.
    #[inline(always)]
    pub fn after(mut self, board: &Board, fruit: usize, gain: i8) -> Self {
        if self.is_live(fruit) {
            let kind = board.kind(fruit);
            let (lead, left) = (self.leads[kind], self.left(board, kind));
            self.least -= (lead - left).signum();
            self.most -= (lead + left).signum();
            self.live ^= 1 << fruit;
            self.enter(board, kind, lead + gain);
        }
        self
    }

    #[inline(always)]
    pub fn is_live(&self, fruit: usize) -> bool {
        self.live >> fruit & 1 != 0
    }

    /// For the opponent.
    #[inline(always)]
    pub fn swapped(mut self) -> Self {
        self.leads.iter_mut().for_each(|lead| *lead = -*lead);
        Self { settled: -self.settled, least: -self.most, most: -self.least, ..self }
    }

    /// With one more type won, so that a tie would be a win.
    pub fn favoured(self) -> Self {
        Self { settled: self.settled + 1, least: self.least + 1, most: self.most + 1, ..self }
    }

    /// 1, 0 or -1, once it cannot change.
    #[inline(always)]
    pub fn result(&self) -> Option<i8> {
        (self.least.signum() == self.most.signum()).then_some(self.least.signum())
    }

    /// The result if nothing more is taken.
    pub fn standing(&self) -> i8 {
        (self.settled + self.leads.iter().map(|lead| lead.signum()).sum::<i8>()).signum()
    }
}

pub(crate) type Steps = ArrayVec<Step, 6>;

/// The stakes, and where we and they stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Scene {
    pub stakes: Stakes,
    pub squares: [Square; 2],
}

impl Scene {
    pub fn of(position: &Position) -> Self {
        Self { stakes: Stakes::of(position), squares: position.squares }
    }

    pub fn swapped(self) -> Self {
        Self { stakes: self.stakes.swapped(), squares: [self.squares[1], self.squares[0]] }
    }

    /// The steps that take a live fruit or lead towards one, and then a pass. No other step is
    /// better than passing: a player can always keep to the shadow that its path casts on the
    /// rectangle around the fruit.
    pub fn steps(&self, board: &Board, side: usize) -> Steps {
        let (own, mut is_useful) = (self.squares[side], [false; 5]);
        for to in members(self.stakes.live).map(|fruit| board.squares[fruit]) {
            let leads_there = [to.x > own.x, to.y < own.y, to.x < own.x, to.y > own.y, to == own];
            is_useful.iter_mut().zip(leads_there).for_each(|(any, this)| *any |= this);
        }
        let order = [Step::Take, Step::East, Step::North, Step::West, Step::South].into_iter();
        order.filter(|&step| is_useful[step as usize]).chain([Step::Pass]).collect()
    }

    pub fn after(&self, board: &Board, steps: [Step; 2]) -> Self {
        let under = |side: usize| board.fruit_at(self.squares[side], self.stakes.live);
        let stakes = match [0, 1].map(|side| under(side).filter(|_| steps[side] == Step::Take)) {
            [Some(own), Some(other)] if own == other => self.stakes.after(board, own, 0),
            [own, other] => {
                let stakes = own.map_or(self.stakes, |fruit| self.stakes.after(board, fruit, 1));
                other.map_or(stakes, |fruit| stakes.after(board, fruit, -1))
            }
        };
        Self { stakes, squares: [0, 1].map(|side| board.after(self.squares[side], steps[side])) }
    }
}

#[test]
fn scenes_follow_the_rules() {
    for position in (0..100).flat_map(crate::samples::game) {
        let scene = Scene::of(&position);
        assert_eq!(scene.swapped(), Scene::of(&position.swapped()));
        for steps in Step::LEGAL.iter().flat_map(|&own| [[own, Step::Take], [Step::Take, own]]) {
            let (mut next, after) = (position.clone(), scene.after(&position.board, steps));
            next.play(steps);
            assert_eq!(after, Scene::of(&next));
            assert_eq!(after.stakes.result().map(i32::from), next.verdict().map(i32::signum));
            assert_eq!(i32::from(after.stakes.standing()), next.standing().signum());
        }
    }
}
