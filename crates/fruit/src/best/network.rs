//! The value network, in the style of Deep Sets: it sum-pools embeddings over the fruit of each
//! type, and then over the types.

use std::sync::{Arc, LazyLock};

use bytemuck::{Pod, Zeroable};
use tetrarch_core::{BinaryFormat, Result};
use tetrarch_nn::floats::{self, FloatKernel, Floats, dot, relu};

use super::features::{FRUIT_ROWS, FeatureExtractor, GLOBAL_ROWS, KIND_ROWS};
use super::race::Race;
use crate::board::set_bits;

pub(crate) const EMBEDDING_WIDTH: usize = 32;
pub(crate) type Embedding = [f32; EMBEDDING_WIDTH];
pub(crate) static BUILT_IN: &[u8] = include_bytes!("../../weights/fruit.weights");

/// The payload is the [`RaceNetwork`], in 32-bit floats.
const FORMAT: BinaryFormat = BinaryFormat { kind: "fruit weights", version: 1 };

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct RaceNetwork {
    pub fruit_rows: [Embedding; FRUIT_ROWS],
    pub fruit_to_kind: [Embedding; EMBEDDING_WIDTH],
    pub kind_rows: [Embedding; KIND_ROWS],
    /// A bias for each type's layer, by the standing of the whole game.
    pub context_rows: [Embedding; GLOBAL_ROWS],
    pub kind_to_global: [Floats; EMBEDDING_WIDTH],
    pub global_rows: [Floats; GLOBAL_ROWS],
    pub output: Floats,
}

/// From any number to an expected result, between -1 and 1.
#[inline(always)]
pub(crate) fn algebraic_sigmoid(output: f32) -> f32 {
    output / (1.0 + output * output).sqrt()
}

#[inline(always)]
fn relu_layer<const N: usize>(
    kernel: impl FloatKernel,
    bias: [f32; N],
    rows: &[[f32; N]; EMBEDDING_WIDTH],
    inputs: &Embedding,
) -> [f32; N] {
    // Four independent sums hide the latency of the additions.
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
    relu(total)
}

impl RaceNetwork {
    pub fn as_slice(&self) -> &[f32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    pub fn as_mut_slice(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    pub fn read(bytes: &[u8]) -> Result<Arc<Self>> {
        let mut network = bytemuck::zeroed_box::<Self>();
        floats::read_into(network.as_mut_slice(), FORMAT.decode(bytes)?)?;
        Ok(network.into())
    }

    pub fn built_in() -> Arc<Self> {
        static NETWORK: LazyLock<Arc<RaceNetwork>> =
            LazyLock::new(|| RaceNetwork::read(BUILT_IN).expect("the built-in file is whole"));
        Arc::clone(&NETWORK)
    }

    pub fn file(&self) -> Vec<u8> {
        FORMAT.encode(&floats::to_bytes(self.as_slice()))
    }

    pub fn checksum(&self) -> u32 {
        crc32fast::hash(&floats::to_bytes(self.as_slice()))
    }

    #[inline(always)]
    pub fn embed_fruit(&self, kernel: impl FloatKernel, rows: &[usize]) -> Embedding {
        let mut sums = self.fruit_rows[rows[0]];
        for &row in &rows[1..] {
            kernel.add_scaled(&mut sums, &self.fruit_rows[row], 1.0);
        }
        relu(sums)
    }

    /// The pooled embeddings of a type's fruit, and the type's own embedding.
    #[inline(always)]
    pub fn embed_kind(
        &self,
        kernel: impl FloatKernel,
        extractor: &FeatureExtractor,
        race: &Race,
        kind: usize,
        global_row: usize,
    ) -> [Embedding; 2] {
        let mut fruit = [0.0; EMBEDDING_WIDTH];
        let mut bias = self.kind_rows[extractor.kind_row(race, kind)];
        extractor.for_each_fruit(
            race,
            kind,
            #[inline(always)]
            |rows| kernel.add_scaled(&mut fruit, &self.embed_fruit(kernel, &rows), 1.0),
        );
        kernel.add_scaled(&mut bias, &self.context_rows[global_row], 1.0);
        [fruit, relu_layer(kernel, bias, &self.fruit_to_kind, &fruit)]
    }

    #[inline(always)]
    pub fn global_layer(
        &self,
        kernel: impl FloatKernel,
        kinds: &Embedding,
        global_row: usize,
    ) -> Floats {
        relu_layer(kernel, self.global_rows[global_row], &self.kind_to_global, kinds)
    }

    /// The mover's expected result in a race that is not over.
    #[inline(always)]
    pub fn value(
        &self,
        kernel: impl FloatKernel,
        extractor: &FeatureExtractor,
        race: &Race,
    ) -> f32 {
        let global_row = extractor.global_row(race);
        let race = &race.uncommitted();
        let mut kinds = [0.0; EMBEDDING_WIDTH];
        for kind in set_bits(extractor.open_kinds(race)) {
            let [_, embedding] = &self.embed_kind(kernel, extractor, race, kind, global_row);
            kernel.add_scaled(&mut kinds, embedding, 1.0);
        }
        let value =
            algebraic_sigmoid(dot(&self.output, &self.global_layer(kernel, &kinds, global_row)));
        value.max(race.material.least.signum().into()).min(race.material.most.signum().into())
    }
}
