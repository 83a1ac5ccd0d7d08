//! The evaluation: a network that sums over the fruit of each type, and then over the types.

use std::sync::{Arc, LazyLock};

use bytemuck::{Pod, Zeroable};
use tetrarch_core::Result;
use tetrarch_core::files::Format;
use tetrarch_core::floats::{self, FloatKernel, Floats, dot, rectified};

use super::features::{FRUIT_ROWS, KIND_ROWS, Terrain, WHOLE_ROWS};
use super::race::Race;
use crate::board::members;

pub(crate) const WIDE: usize = 32;
pub(crate) type Wide = [f32; WIDE];
pub(crate) static BUILT_IN: &[u8] = include_bytes!("../../weights/fruit.weights");

/// The payload is the [`Network`], in 32-bit floats.
const FORMAT: Format = Format { kind: "fruit weights", version: 1 };

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Network {
    pub fruit_rows: [Wide; FRUIT_ROWS],
    pub fruit_to_kind: [Wide; WIDE],
    pub kind_rows: [Wide; KIND_ROWS],
    /// What the standing of the whole game makes of each type.
    pub context_rows: [Wide; WHOLE_ROWS],
    pub kind_to_whole: [Floats; WIDE],
    pub whole_rows: [Floats; WHOLE_ROWS],
    pub output: Floats,
}

/// From any number to an expected result, between -1 and 1.
#[inline(always)]
pub(crate) fn squashed(output: f32) -> f32 {
    output / (1.0 + output * output).sqrt()
}

#[inline(always)]
fn layer<const N: usize>(
    kernel: impl FloatKernel,
    bias: [f32; N],
    rows: &[[f32; N]; WIDE],
    inputs: &Wide,
) -> [f32; N] {
    // Four sums keep the adders busy.
    let mut sums = [bias, [0.0; N], [0.0; N], [0.0; N]];
    for (rows, inputs) in rows.as_chunks::<4>().0.iter().zip(inputs.as_chunks::<4>().0) {
        for part in 0..4 {
            kernel.add_scaled(&mut sums[part], &rows[part], inputs[part]);
        }
    }
    let [mut total, second, mut third, fourth] = sums;
    kernel.add_scaled(&mut total, &second, 1.0);
    kernel.add_scaled(&mut third, &fourth, 1.0);
    kernel.add_scaled(&mut total, &third, 1.0);
    rectified(total)
}

impl Network {
    pub fn numbers(&self) -> &[f32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    pub fn numbers_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    pub fn read(bytes: &[u8]) -> Result<Arc<Self>> {
        let mut network = bytemuck::zeroed_box::<Self>();
        floats::read_into(network.numbers_mut(), FORMAT.unseal(bytes)?).map(|()| network.into())
    }

    pub fn built_in() -> Arc<Self> {
        static NETWORK: LazyLock<Arc<Network>> =
            LazyLock::new(|| Network::read(BUILT_IN).expect("the built-in file is whole"));
        Arc::clone(&NETWORK)
    }

    pub fn file(&self) -> Vec<u8> {
        FORMAT.seal(&floats::to_bytes(self.numbers()))
    }

    pub fn checksum(&self) -> u32 {
        crc32fast::hash(&floats::to_bytes(self.numbers()))
    }

    #[inline(always)]
    pub fn of_fruit(&self, kernel: impl FloatKernel, rows: &[usize]) -> Wide {
        let mut sums = self.fruit_rows[rows[0]];
        for &row in &rows[1..] {
            kernel.add_scaled(&mut sums, &self.fruit_rows[row], 1.0);
        }
        rectified(sums)
    }

    /// The sum over a type's fruit, and what is made of it.
    #[inline(always)]
    pub fn of_kind(
        &self,
        kernel: impl FloatKernel,
        terrain: &Terrain,
        race: &Race,
        kind: usize,
        whole_row: usize,
    ) -> [Wide; 2] {
        let (mut fruit, mut bias) = ([0.0; WIDE], self.kind_rows[terrain.kind_row(race, kind)]);
        terrain.for_each_fruit(
            race,
            kind,
            #[inline(always)]
            |rows| kernel.add_scaled(&mut fruit, &self.of_fruit(kernel, &rows), 1.0),
        );
        kernel.add_scaled(&mut bias, &self.context_rows[whole_row], 1.0);
        [fruit, layer(kernel, bias, &self.fruit_to_kind, &fruit)]
    }

    #[inline(always)]
    pub fn of_whole(&self, kernel: impl FloatKernel, kinds: &Wide, whole_row: usize) -> Floats {
        layer(kernel, self.whole_rows[whole_row], &self.kind_to_whole, kinds)
    }

    /// The mover's expected result in a race that is not over.
    #[inline(always)]
    pub fn value(&self, kernel: impl FloatKernel, terrain: &Terrain, race: &Race) -> f32 {
        let (race, whole_row, mut kinds) =
            (&race.uncommitted(), terrain.whole_row(race), [0.0; WIDE]);
        for kind in members(terrain.open_kinds(race)) {
            kernel.add_scaled(
                &mut kinds,
                &self.of_kind(kernel, terrain, race, kind, whole_row)[1],
                1.0,
            );
        }
        let value = squashed(dot(&self.output, &self.of_whole(kernel, &kinds, whole_row)));
        value.max(race.stakes.least.signum().into()).min(race.stakes.most.signum().into())
    }
}
