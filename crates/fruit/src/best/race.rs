//! The game abstracted to macro-actions: a race from fruit to fruit, in which
//! whoever is free commits to its next target.
//!
//! It sees many times as far as single steps do. But a real player may change its mind on the way,
//! so its values are estimates, and no proofs.

use tetrarch_search::Key;

use crate::board::{Coord, FruitBoard};
use crate::material::{Material, ReducedState};

/// A fruit that the opponent is on its way to, and that the mover could still reach in time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Commitment {
    fruit: u8,
    origin: Coord,
}

/// For the player who must choose a target now.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Race {
    pub material: Material,
    pub own: Coord,
    /// Where the opponent will be free, after `delay` turns.
    pub other: Coord,
    pub delay: u8,
    commitment: Option<Commitment>,
}

/// From one choice of a target to the next.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Transition {
    pub race: Race,
    /// Whether the next choice is the opponent's.
    pub is_swapped: bool,
    pub turns: u8,
}

/// The square that is `steps` short of `to`, on the straightest way there.
#[inline(always)]
fn short_of(to: Coord, from: Coord, steps: u8) -> Coord {
    let across = u16::from(to.x.abs_diff(from.x));
    let length = u16::from(to.distance(from)).max(1);
    let across = ((across * u16::from(steps) + length / 2) / length) as u8;
    let back = |to: u8, from: u8, by: u8| if from < to { to - by } else { to + by };
    Coord { x: back(to.x, from.x, across), y: back(to.y, from.y, steps - across) }
}

impl Race {
    /// We commit first.
    pub fn of(state: &ReducedState) -> Self {
        Self::free(state.material, state.squares, 0)
    }

    #[inline(always)]
    fn free(material: Material, [own, other]: [Coord; 2], delay: u8) -> Self {
        Self { material, own, other, delay, commitment: None }
    }

    /// Lets the opponent have its fruit, once nothing can stop it.
    #[inline(always)]
    fn conceded(self, board: &FruitBoard) -> Self {
        match self.commitment.map(|commitment| usize::from(commitment.fruit)) {
            Some(fruit)
                if self.own.distance(self.other) >= self.delay || !self.material.is_live(fruit) =>
            {
                Self { material: self.material.after(board, fruit, -1), commitment: None, ..self }
            }
            _ => self,
        }
    }

    /// With the opponent where it stands now, if its target is still in dispute.
    #[inline(always)]
    pub fn uncommitted(&self) -> Self {
        let Some(commitment) = self.commitment else { return *self };
        Self::free(
            self.material,
            [self.own, short_of(self.other, commitment.origin, self.delay - 1)],
            0,
        )
    }

    /// The mover goes for a live fruit. If that is the opponent's target and the mover is there
    /// first, the opponent walks on for `reaction_lag` turns before it gives up.
    #[inline(always)]
    pub fn after(&self, board: &FruitBoard, fruit: usize, reaction_lag: u8) -> Transition {
        let to = board.squares[fruit];
        let Self { mut material, own, other, delay, commitment } = *self;
        let turns = own.distance(to) + 1;
        let same_mover = |race: Self| Transition { race, is_swapped: false, turns };
        match commitment.map(|commitment| (usize::from(commitment.fruit), commitment.origin)) {
            Some((target, _)) if target == fruit && turns == delay => {
                return same_mover(Self::free(material.after(board, fruit, 0), [to; 2], 0));
            }
            Some((target, origin)) if target == fruit => {
                let lag = reaction_lag.min(turns);
                let material = material.after(board, fruit, 1).swapped();
                let race =
                    Self::free(material, [short_of(to, origin, delay - 1 - lag), to], turns - lag);
                return Transition { race, is_swapped: true, turns: lag };
            }
            Some((target, _)) if turns >= delay => material = material.after(board, target, -1),
            _ => {}
        }
        if turns <= delay {
            let material = material.after(board, fruit, 1);
            let commitment = commitment.filter(|_| turns < delay);
            return same_mover(
                Self { material, own: to, other, delay: delay - turns, commitment }.conceded(board),
            );
        }
        let material = material.swapped();
        let commitment = Some(Commitment { fruit: fruit as u8, origin: own });
        let race = Self { material, own: other, other: to, delay: turns - delay, commitment };
        Transition { race: race.conceded(board), is_swapped: true, turns: delay }
    }

    #[inline(always)]
    pub fn key(&self) -> Key {
        let Self { material, own, other, delay, commitment } = self;
        let [x, y] = commitment.map_or([u8::MAX; 2], |commitment| commitment.origin.pair());
        let places = [own.x, own.y, other.x, other.y, x, y, *delay, material.settled as u8];
        let leads = u64::from_le_bytes(bytemuck::cast(material.leads));
        Key::from_words(
            material.live,
            u64::from_le_bytes(places),
            leads.wrapping_mul(0x9e37_79b9_7f4a_7c15),
        )
    }
}
