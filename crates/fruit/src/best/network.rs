//! The value network, in the style of Deep Sets: it sum-pools embeddings over the fruit of each
//! type, and then over the types.

use std::sync::{Arc, LazyLock};

use bytemuck::{Pod, Zeroable};
use tetrarch_core::Result;
use tetrarch_nn::floats::{FloatKernel, Floats, dot, relu};
use tetrarch_nn::{NetworkFile, affine};

use super::features::{FRUIT_ROWS, FeatureExtractor, GLOBAL_ROWS, KIND_ROWS};
use super::race::Race;
use super::tensors;
use crate::board::set_bits;

pub(crate) const EMBEDDING_WIDTH: usize = 32;
pub(crate) type Embedding = [f32; EMBEDDING_WIDTH];
pub(crate) static BUILT_IN: &[u8] = include_bytes!("../../weights/fruit.safetensors");

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct RaceNetwork {
    fruit_rows: [Embedding; FRUIT_ROWS],
    fruit_to_kind: [Embedding; EMBEDDING_WIDTH],
    kind_rows: [Embedding; KIND_ROWS],
    /// A bias for each type's layer, by the standing of the whole game.
    context_rows: [Embedding; GLOBAL_ROWS],
    kind_to_global: [Floats; EMBEDDING_WIDTH],
    global_rows: [Floats; GLOBAL_ROWS],
    output: Floats,
}

/// From any number to an expected result, between -1 and 1.
#[inline(always)]
pub(crate) fn algebraic_sigmoid(output: f32) -> f32 {
    output / (1.0 + output * output).sqrt()
}

impl RaceNetwork {
    pub fn read(bytes: &[u8]) -> Result<Arc<Self>> {
        let file = NetworkFile::read(&tensors::NETWORK, bytes)?;
        let mut network = bytemuck::zeroed_box::<Self>();
        file.copy_to(tensors::FRUIT.0, &mut network.fruit_rows);
        file.copy_to(tensors::FRUIT_TO_KIND.0, &mut network.fruit_to_kind);
        file.copy_to(tensors::KIND.0, &mut network.kind_rows);
        file.copy_to(tensors::CONTEXT.0, &mut network.context_rows);
        file.copy_to(tensors::KIND_TO_GLOBAL.0, &mut network.kind_to_global);
        file.copy_to(tensors::GLOBAL.0, &mut network.global_rows);
        file.copy_to(tensors::OUTPUT.0, &mut network.output);
        Ok(network.into())
    }

    pub fn built_in() -> Arc<Self> {
        static NETWORK: LazyLock<Arc<RaceNetwork>> =
            LazyLock::new(|| RaceNetwork::read(BUILT_IN).expect("the built-in file is whole"));
        Arc::clone(&NETWORK)
    }

    pub fn checksum(&self) -> u32 {
        crc32fast::hash(bytemuck::bytes_of(self))
    }

    #[inline(always)]
    fn embed_fruit(&self, kernel: impl FloatKernel, rows: &[usize]) -> Embedding {
        let mut sums = self.fruit_rows[rows[0]];
        for &row in &rows[1..] {
            kernel.add_scaled(&mut sums, &self.fruit_rows[row], 1.0);
        }
        relu(sums)
    }

    /// The embedding of a type, from the pooled ones of its fruit.
    #[inline(always)]
    fn embed_kind(
        &self,
        kernel: impl FloatKernel,
        extractor: &FeatureExtractor,
        race: &Race,
        kind: usize,
        global_row: usize,
    ) -> Embedding {
        let mut fruit = [0.0; EMBEDDING_WIDTH];
        let mut bias = self.kind_rows[extractor.kind_row(race, kind)];
        extractor.for_each_fruit(
            race,
            kind,
            #[inline(always)]
            |rows| kernel.add_scaled(&mut fruit, &self.embed_fruit(kernel, &rows), 1.0),
        );
        kernel.add_scaled(&mut bias, &self.context_rows[global_row], 1.0);
        relu(affine(kernel, bias, &self.fruit_to_kind, &fruit))
    }

    #[inline(always)]
    fn global_layer(
        &self,
        kernel: impl FloatKernel,
        kinds: &Embedding,
        global_row: usize,
    ) -> Floats {
        relu(affine(kernel, self.global_rows[global_row], &self.kind_to_global, kinds))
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
            let embedding = &self.embed_kind(kernel, extractor, race, kind, global_row);
            kernel.add_scaled(&mut kinds, embedding, 1.0);
        }
        let value =
            algebraic_sigmoid(dot(&self.output, &self.global_layer(kernel, &kinds, global_row)));
        value.max(race.material.least.signum().into()).min(race.material.most.signum().into())
    }
}
