//! A float for each weight of a network: the weights themselves, or their gradients.

use memmap2::MmapMut;
use rand::RngExt;
use tetrarch_core::Random;

use crate::network::Network;

/// A network's weights in floating point, as training holds them.
pub struct Weights {
    pub(crate) network: &'static Network,
    /// Where each tensor lies in `memory`, in floats. Each starts a cache line.
    ranges: Vec<std::ops::Range<usize>>,
    memory: MmapMut,
}

impl Weights {
    /// All zero. Like `Vec::new`, it does not survive running out of memory.
    pub fn zeroed(network: &'static Network) -> Self {
        let mut end = 0usize;
        let place = |tensor: &crate::Tensor| {
            let start = end.next_multiple_of(16);
            end = start + tensor.numbers();
            start..end
        };
        let ranges = network.tensors.iter().map(place).collect();
        let memory = MmapMut::map_anon(size_of::<f32>() * end).expect("there is memory");
        // Rows are read at random, and in small pages most would miss the TLB.
        #[cfg(target_os = "linux")]
        memory.advise(memmap2::Advice::HugePage).ok();
        Self { network, ranges, memory }
    }

    /// Each tensor uniform in its initial range.
    pub fn random(network: &'static Network, random: &mut Random) -> Self {
        let mut weights = Self::zeroed(network);
        for (index, tensor) in network.tensors.iter().enumerate() {
            let ([low, high], numbers) = (tensor.initial, weights.tensor_mut(index));
            let stack = numbers.len() / if tensor.is_stacked { tensor.shape[0] } else { 1 };
            numbers[..stack].fill_with(|| random.random_range(low..=high));
            for start in (stack..numbers.len()).step_by(stack) {
                numbers.copy_within(..stack, start);
            }
        }
        weights
    }

    /// The numbers of the tensor with that index.
    #[inline(always)]
    pub fn tensor(&self, index: usize) -> &[f32] {
        &bytemuck::cast_slice(&self.memory)[self.ranges[index].clone()]
    }

    /// The same, to change.
    #[inline(always)]
    pub fn tensor_mut(&mut self, index: usize) -> &mut [f32] {
        &mut bytemuck::cast_slice_mut(&mut self.memory)[self.ranges[index].clone()]
    }

    #[inline(always)]
    pub(crate) fn rows<const WIDTH: usize>(&self, index: usize) -> &[[f32; WIDTH]] {
        debug_assert_eq!(self.network.tensors[index].width(), WIDTH);
        self.tensor(index).as_chunks().0
    }
}

/// The sums of a batch's gradients.
pub struct Gradients {
    pub(crate) sums: Weights,
    /// By tensor and row: 1 if it has a gradient. The optimiser visits no other.
    pub(crate) touched: Vec<Vec<u8>>,
}

impl Gradients {
    pub(crate) fn new(network: &'static Network) -> Self {
        let flags = |tensor: &crate::Tensor| vec![0; tensor.numbers() / tensor.width()];
        Self {
            sums: Weights::zeroed(network),
            touched: network.tensors.iter().map(flags).collect(),
        }
    }

    #[inline(always)]
    pub(crate) fn rows<const WIDTH: usize>(
        &mut self,
        index: usize,
    ) -> (&mut [[f32; WIDTH]], &mut [u8]) {
        (self.sums.tensor_mut(index).as_chunks_mut().0, &mut self.touched[index])
    }
}
