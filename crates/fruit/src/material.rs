//! All of a position that can still bear on its result.

use arrayvec::ArrayVec;

use crate::action::FruitAction;
use crate::board::{Coord, FruitBoard, MAX_KINDS, set_bits};
use crate::position::FruitPosition;

/// The balance in types for one player, and the fruit that can still change it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Material {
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

impl Material {
    /// For A.
    pub fn of(position: &FruitPosition) -> Self {
        let mut material =
            Self { live: position.left, leads: [0; MAX_KINDS], settled: 0, least: 0, most: 0 };
        for (kind, [own, other, _]) in position.counts().enumerate() {
            material.enter(&position.board, kind, ((own - other) / 2) as i8);
        }
        material
    }

    #[inline(always)]
    pub fn left(&self, board: &FruitBoard, kind: usize) -> i8 {
        (self.live & board.of_kind[kind]).count_ones() as i8
    }

    /// Counts a type in, and drops its fruit if that settles it.
    #[inline(always)]
    fn enter(&mut self, board: &FruitBoard, kind: usize, lead: i8) {
        let left = self.left(board, kind);
        let least = (lead - left).signum();
        let most = (lead + left).signum();
        self.least += least;
        self.most += most;
        self.leads[kind] = lead;
        if least == most {
            self.settled += least;
            self.leads[kind] = 0;
            self.live &= !board.of_kind[kind];
        }
    }

    /// `gain` is 1 if we take the fruit, -1 if they do, and 0 if it is split.
    #[inline(always)]
    pub fn after(mut self, board: &FruitBoard, fruit: usize, gain: i8) -> Self {
        if self.is_live(fruit) {
            let kind = board.kind(fruit);
            let lead = self.leads[kind];
            let left = self.left(board, kind);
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
        for lead in self.leads.iter_mut() {
            *lead = -*lead;
        }
        Self { settled: -self.settled, least: -self.most, most: -self.least, ..self }
    }

    /// With one more type won, so that a tie would be a win.
    pub fn with_ties_won(self) -> Self {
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

pub(crate) type ActionList = ArrayVec<FruitAction, 6>;

/// A position without all that cannot matter: the material, and where we and they stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ReducedState {
    pub material: Material,
    pub squares: [Coord; 2],
}

impl ReducedState {
    pub fn of(position: &FruitPosition) -> Self {
        Self { material: Material::of(position), squares: position.squares }
    }

    pub fn swapped(self) -> Self {
        Self { material: self.material.swapped(), squares: [self.squares[1], self.squares[0]] }
    }

    /// The steps that take a live fruit or lead towards one, and then a pass. No other step is
    /// better than passing: a player can always keep to the projection of its path on the
    /// rectangle around the fruit.
    pub fn steps(&self, board: &FruitBoard, side: usize) -> ActionList {
        let own = self.squares[side];
        let mut is_useful = [false; 5];
        for to in set_bits(self.material.live).map(|fruit| board.squares[fruit]) {
            let leads_there = [to.x > own.x, to.y < own.y, to.x < own.x, to.y > own.y, to == own];
            for (any, this) in is_useful.iter_mut().zip(leads_there) {
                *any |= this;
            }
        }
        let order = [
            FruitAction::Take,
            FruitAction::East,
            FruitAction::North,
            FruitAction::West,
            FruitAction::South,
        ]
        .into_iter();
        order.filter(|&step| is_useful[step as usize]).chain([FruitAction::Pass]).collect()
    }

    pub fn after(&self, board: &FruitBoard, steps: [FruitAction; 2]) -> Self {
        let under = |side: usize| board.fruit_at(self.squares[side], self.material.live);
        let material =
            match [0, 1].map(|side| under(side).filter(|_| steps[side] == FruitAction::Take)) {
                [Some(own), Some(other)] if own == other => self.material.after(board, own, 0),
                [own, other] => {
                    let material =
                        own.map_or(self.material, |fruit| self.material.after(board, fruit, 1));
                    other.map_or(material, |fruit| material.after(board, fruit, -1))
                }
            };
        Self { material, squares: [0, 1].map(|side| board.after(self.squares[side], steps[side])) }
    }
}

#[test]
fn reduced_states_follow_the_rules() {
    for position in (0..100).flat_map(crate::samples::game) {
        let state = ReducedState::of(&position);
        assert_eq!(state.swapped(), ReducedState::of(&position.swapped()));
        for steps in FruitAction::LEGAL
            .iter()
            .flat_map(|&own| [[own, FruitAction::Take], [FruitAction::Take, own]])
        {
            let mut next = position.clone();
            let after = state.after(&position.board, steps);
            next.play(steps);
            assert_eq!(after, ReducedState::of(&next));
            assert_eq!(after.material.result().map(i32::from), next.verdict().map(i32::signum));
            assert_eq!(i32::from(after.material.standing()), next.standing().signum());
        }
    }
}
