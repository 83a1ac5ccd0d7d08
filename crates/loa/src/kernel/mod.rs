//! The vector operations behind move generation and the network, for each instruction set.

mod portable;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod x86;

use tetrarch_core::cpu::Cpu;

use crate::network::{HIDDEN, Network, Row};
use crate::square::Squares;

/// A set of squares for each of the four axes.
pub(crate) trait Axes: Copy {
    fn sets(self) -> [u64; 4];
    fn and(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn without(self, other: Self) -> Self;
    fn shifted<const UP: bool>(self, by: [u64; 4]) -> Self;
}

/// A list that a whole set of squares can be written to at once. The last 64 places are for that.
pub(crate) struct IndexList<const ROOM: usize> {
    items: [u16; ROOM],
    length: usize,
}

impl<const ROOM: usize> IndexList<ROOM> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { items: [0; ROOM], length: 0 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.length = 0;
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[u16] {
        &self.items[..self.length]
    }
}

pub(crate) trait Kernel: Cpu {
    type Axes: Axes;

    fn axes(self, sets: [u64; 4]) -> Self::Axes;

    /// Appends `base` plus each of the `squares`.
    #[inline(always)]
    fn append_squares<const ROOM: usize>(
        self,
        list: &mut IndexList<ROOM>,
        squares: u64,
        base: u16,
    ) {
        for square in Squares(squares) {
            list.items[list.length] = base + square as u16;
            list.length += 1;
        }
    }

    /// Adds some of the network's rows to `sums` and takes others away. Returns what the hidden
    /// layer then receives.
    fn propagate(
        self,
        network: &Network,
        sums: &mut Row,
        added: &[u16],
        removed: &[u16],
    ) -> [i32; HIDDEN];
}
