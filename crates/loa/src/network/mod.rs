//! The learned evaluation and move ratings, in integers. Each size of board has its own.
//!
//! The rows of a position's inputs are summed. The first half of the sums is multiplied by the
//! second, each clipped to between 0 and 1, and a small hidden layer turns the products into the
//! logarithm of the mover's odds.

mod file;
mod inputs;
pub(crate) mod ratings;

use bytemuck::{Pod, Zeroable};
pub(crate) use file::{BUILT_IN, Networks};
pub(crate) use inputs::{PLANES, Survey, planes};
use tetrarch_core::Score;

use crate::kernel::{IndexList, Kernel};
use crate::square::Move;

pub(crate) const INPUTS: usize = 64 * PLANES;
pub(crate) const WIDTH: usize = 256;
pub(crate) const PRODUCTS: usize = WIDTH / 2;
pub(crate) const HIDDEN: usize = 16;
/// The fixed-point unit of every layer.
pub(crate) const ONE: i16 = 1024;
/// Odds that no game will ever test.
const MAX_HUNDREDTHS: i64 = 5000;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Row(pub [i16; WIDTH]);

/// The weights from two neighbouring products to each hidden unit.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct PairWeights(pub [[i16; 2]; HIDDEN]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Network {
    pub rows: [Row; INPUTS],
    pub hidden: [PairWeights; PRODUCTS / 2],
    pub biases: [i16; HIDDEN],
    pub outputs: [i16; HIDDEN],
    /// In hundredths of a logarithm of odds.
    pub ratings: [i16; ratings::ENTRIES],
}

/// The sums of the last position that was evaluated. The next one costs only the inputs that
/// differ, whichever position it is, so a search need not undo anything.
pub(crate) struct Accumulator {
    sums: Row,
    planes: [u64; PLANES],
    added: IndexList<{ INPUTS + 64 }>,
    removed: IndexList<{ INPUTS + 64 }>,
}

impl Default for Accumulator {
    fn default() -> Self {
        let (added, removed) = (IndexList::new(), IndexList::new());
        Self { sums: Row::zeroed(), planes: [0; PLANES], added, removed }
    }
}

impl Network {
    #[inline(always)]
    pub fn evaluate(
        &self,
        kernel: impl Kernel,
        last: &mut Accumulator,
        sides: &[Survey; 2],
    ) -> Score {
        let Accumulator { sums, planes: old, added, removed } = last;
        added.clear();
        removed.clear();
        for (plane, (old, new)) in old.iter_mut().zip(planes(sides)).enumerate() {
            kernel.append_squares(added, new & !*old, 64 * plane as u16);
            kernel.append_squares(removed, *old & !new, 64 * plane as u16);
            *old = new;
        }
        let hidden = kernel.propagate(self, sums, added.as_slice(), removed.as_slice());
        let mut output = 0i32;
        for ((sum, bias), weight) in hidden.into_iter().zip(self.biases).zip(self.outputs) {
            let active = ((sum >> ONE.ilog2()) + i32::from(bias)).clamp(0, i16::MAX.into());
            output += (active * i32::from(weight)) >> 4;
        }
        let hundredths = i64::from(output) * 100 / (i64::from(ONE).pow(2) >> 4);
        Score::from_hundredths(hundredths.clamp(-MAX_HUNDREDTHS, MAX_HUNDREDTHS) as i32)
    }

    #[inline(always)]
    pub fn rating(&self, setting: &ratings::Setting, step: Move) -> i32 {
        let mut sum = 0;
        for place in setting.entries(step) {
            sum += i32::from(self.ratings[place]);
        }
        sum
    }
}
