//! The game as a race from fruit to fruit, in which whoever is free commits to its next target.
//!
//! It sees many times as far as single steps do. But a real player may change its mind on the way,
//! so its values are estimates, and no proofs.

use tetrarch_search::Key;

use crate::board::{Board, Square};
use crate::stakes::{Scene, Stakes};

/// A fruit that the opponent is on its way to, and that the mover could still reach in time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Claim {
    fruit: u8,
    origin: Square,
}

/// For the player who must choose a target now.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Race {
    pub stakes: Stakes,
    pub own: Square,
    /// Where the opponent will be free, after `delay` turns.
    pub other: Square,
    pub delay: u8,
    claim: Option<Claim>,
}

/// From one choice of a target to the next.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Leg {
    pub race: Race,
    /// Whether the next choice is the opponent's.
    pub is_swapped: bool,
    pub turns: u8,
}

/// The square that is `steps` short of `to`, on the straightest way there.
#[inline(always)]
fn short_of(to: Square, from: Square, steps: u8) -> Square {
    let (across, length) = (u16::from(to.x.abs_diff(from.x)), u16::from(to.distance(from)).max(1));
    let across = ((across * u16::from(steps) + length / 2) / length) as u8;
    let back = |to: u8, from: u8, by: u8| if from < to { to - by } else { to + by };
    Square { x: back(to.x, from.x, across), y: back(to.y, from.y, steps - across) }
}

impl Race {
    /// We commit first.
    pub fn of(scene: &Scene) -> Self {
        Self::free(scene.stakes, scene.squares, 0)
    }

    #[inline(always)]
    fn free(stakes: Stakes, [own, other]: [Square; 2], delay: u8) -> Self {
        Self { stakes, own, other, delay, claim: None }
    }

    /// Lets the opponent have its fruit, once nothing can stop it.
    #[inline(always)]
    fn conceded(self, board: &Board) -> Self {
        match self.claim.map(|claim| usize::from(claim.fruit)) {
            Some(fruit)
                if self.own.distance(self.other) >= self.delay || !self.stakes.is_live(fruit) =>
            {
                Self { stakes: self.stakes.after(board, fruit, -1), claim: None, ..self }
            }
            _ => self,
        }
    }

    /// With the opponent where it stands now, if its target is still in dispute.
    #[inline(always)]
    pub fn uncommitted(&self) -> Self {
        let Some(claim) = self.claim else { return *self };
        Self::free(self.stakes, [self.own, short_of(self.other, claim.origin, self.delay - 1)], 0)
    }

    /// The mover goes for a live fruit. If that is the opponent's target and the mover is there
    /// first, the opponent walks on for `blindness` turns before it gives up.
    #[inline(always)]
    pub fn after(&self, board: &Board, fruit: usize, blindness: u8) -> Leg {
        let (to, Self { mut stakes, own, other, delay, claim }) = (board.squares[fruit], *self);
        let turns = own.distance(to) + 1;
        let again = |race: Self| Leg { race, is_swapped: false, turns };
        match claim.map(|claim| (usize::from(claim.fruit), claim.origin)) {
            Some((target, _)) if target == fruit && turns == delay => {
                return again(Self::free(stakes.after(board, fruit, 0), [to; 2], 0));
            }
            Some((target, origin)) if target == fruit => {
                let (lag, stakes) = (blindness.min(turns), stakes.after(board, fruit, 1).swapped());
                let race =
                    Self::free(stakes, [short_of(to, origin, delay - 1 - lag), to], turns - lag);
                return Leg { race, is_swapped: true, turns: lag };
            }
            Some((target, _)) if turns >= delay => stakes = stakes.after(board, target, -1),
            _ => {}
        }
        if turns <= delay {
            let (stakes, claim) = (stakes.after(board, fruit, 1), claim.filter(|_| turns < delay));
            return again(
                Self { stakes, own: to, other, delay: delay - turns, claim }.conceded(board),
            );
        }
        let (stakes, claim) = (stakes.swapped(), Some(Claim { fruit: fruit as u8, origin: own }));
        let race = Self { stakes, own: other, other: to, delay: turns - delay, claim };
        Leg { race: race.conceded(board), is_swapped: true, turns: delay }
    }

    #[inline(always)]
    pub fn key(&self) -> Key {
        let Self { stakes, own, other, delay, claim } = self;
        let [x, y] = claim.map_or([u8::MAX; 2], |claim| claim.origin.pair());
        let places = [own.x, own.y, other.x, other.y, x, y, *delay, stakes.settled as u8];
        let leads = u64::from_le_bytes(bytemuck::cast(stakes.leads));
        Key::from_words(
            stakes.live,
            u64::from_le_bytes(places),
            leads.wrapping_mul(0x9e37_79b9_7f4a_7c15),
        )
    }
}
