//! Every kernel that this CPU has, against the portable one. Each game tests its own network.

use rand::RngExt;
use tetrarch_core::cpu::{InstructionSet, Portable};
use tetrarch_core::{Seed, with_cpu};

use super::*;
use crate::floats::Floats;

fn results(kernel: impl ByteKernel, left: &ByteLanes, right: &ByteLanes) -> Vec<(u32, u8, u32)> {
    let left = kernel.load(left);
    let right = kernel.load(right);
    let all =
        [left.min(right), left.max(right), left.saturating_add(right), left.saturating_sub(right)];
    let all = all.into_iter().chain([left.le_mask(right), kernel.splat(7)]);
    all.map(|bytes| (bytes.ne_bits(left), bytes.reduce_min(), bytes.reduce_sum())).collect()
}

#[test]
fn bytes_equal_the_portable_ones() {
    let mut random = Seed(1).random();
    for _ in 0..1000 {
        let left: ByteLanes = random.random();
        let right = left.map(|byte| if random.random_bool(0.2) { byte } else { random.random() });
        for set in InstructionSet::available() {
            let found = with_cpu!(set, kernel => results(kernel, &left, &right));
            assert_eq!(found, results(Portable, &left, &right), "{set}");
        }
    }
}

#[test]
fn floats_equal_the_portable_ones() {
    let mut random = Seed(1).random();
    for _ in 0..1000 {
        let (sums, row, scale): (Floats, Floats, f32) = random.random();
        for set in InstructionSet::available() {
            let found = with_cpu!(set, kernel => kernel.plus_scaled(sums, &row, scale));
            assert_eq!(found, Portable.plus_scaled(sums, &row, scale), "{set}");
            let found = with_cpu!(set, kernel => kernel.dot(&sums, &row));
            assert_eq!(found, Portable.dot(&sums, &row), "{set}");
        }
    }
}
