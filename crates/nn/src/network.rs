//! The declaration of a network: its tensors, and how each starts, learns and is quantised.

use rand::RngExt;
use tetrarch_core::Seed;

use crate::version_1::RawNumbers;
use crate::weights::Weights;

/// All the tensors in a game's weights file. Layers know theirs by its index.
#[derive(Debug)]
pub struct Network {
    /// The name of the game.
    pub game: &'static str,
    /// In the order of their indices.
    pub tensors: &'static [Tensor],
    /// Fills the weights from a weights file or a checkpoint of version 1.
    pub migrate: fn(&mut RawNumbers, &mut Weights),
}

/// How a weights file holds the numbers of a tensor.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Storage {
    /// As they are.
    F32,
    /// Multiplied by this scale, and rounded.
    I8(f32),
    /// The same in 16 bits.
    I16(f32),
    /// The same in 32 bits.
    I32(f32),
}

/// One array of weights. A row is its last axis.
#[derive(Debug, Clone, Copy)]
pub struct Tensor {
    pub(crate) name: &'static str,
    pub(crate) shape: &'static [usize],
    /// Which of a recipe's two learning rates it has.
    pub(crate) is_sparse: bool,
    pub(crate) rate_scale: f32,
    pub(crate) initial: [f32; 2],
    pub(crate) is_stacked: bool,
    pub(crate) is_optional: bool,
    pub(crate) limit: f32,
    pub(crate) storage: Storage,
}

impl Tensor {
    /// A tensor of a later layer, whose numbers start uniformly between the two `initial` ones.
    pub const fn dense(name: &'static str, shape: &'static [usize], initial: [f32; 2]) -> Self {
        Self {
            name,
            shape,
            is_sparse: false,
            rate_scale: 1.0,
            initial,
            is_stacked: false,
            is_optional: false,
            limit: 1000.0,
            storage: Storage::F32,
        }
    }

    /// The same for a first layer, whose rows the features choose.
    pub const fn sparse(name: &'static str, shape: &'static [usize], initial: [f32; 2]) -> Self {
        Self { is_sparse: true, ..Self::dense(name, shape, initial) }
    }

    /// Its first axis chooses a layer stack. All start alike, so that they want the same features.
    #[must_use]
    pub const fn stacked(self) -> Self {
        Self { is_stacked: true, ..self }
    }

    /// Older files lack it. A file with none of the optional tensors gets their initial values,
    /// with which the network must compute what it did without them.
    #[must_use]
    pub const fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    /// No weight is larger than `limit`, either way.
    #[must_use]
    pub const fn limited(self, limit: f32) -> Self {
        Self { limit, ..self }
    }

    /// A weights file holds it in integers.
    #[must_use]
    pub const fn quantised(self, storage: Storage) -> Self {
        Self { storage, ..self }
    }

    /// Its learning rate is multiplied by `rate_scale`.
    #[must_use]
    pub const fn slowed(self, rate_scale: f32) -> Self {
        Self { rate_scale, ..self }
    }

    pub(crate) fn numbers(&self) -> usize {
        self.shape.iter().product()
    }

    /// Initial values, which are the same every time.
    pub(crate) fn stand_in(&self) -> Vec<f32> {
        let ([low, high], mut random) = (self.initial, Seed::default().random());
        (0..self.numbers()).map(|_| random.random_range(low..=high)).collect()
    }

    pub(crate) fn width(&self) -> usize {
        self.shape[self.shape.len() - 1]
    }
}

impl Storage {
    pub(crate) fn bytes(self) -> usize {
        match self {
            Self::I8(_) => 1,
            Self::I16(_) => 2,
            Self::F32 | Self::I32(_) => 4,
        }
    }

    pub(crate) fn encode(self, numbers: &[f32]) -> Vec<u8> {
        let scaled = |scale: f32| numbers.iter().map(move |number| libm::roundf(number * scale));
        match self {
            Self::F32 => bytemuck::cast_slice(numbers).to_vec(),
            Self::I8(scale) => scaled(scale).map(|it| it as i8 as u8).collect(),
            Self::I16(scale) => scaled(scale).flat_map(|it| (it as i16).to_le_bytes()).collect(),
            Self::I32(scale) => scaled(scale).flat_map(|it| (it as i32).to_le_bytes()).collect(),
        }
    }

    pub(crate) fn decode(self, bytes: &[u8], numbers: &mut [f32]) {
        fn fill<const N: usize>(bytes: &[u8], numbers: &mut [f32], of: impl Fn([u8; N]) -> f32) {
            for (number, bytes) in numbers.iter_mut().zip(bytes.as_chunks().0) {
                *number = of(*bytes);
            }
        }
        match self {
            Self::F32 => fill(bytes, numbers, f32::from_le_bytes),
            Self::I8(scale) => fill(bytes, numbers, |it| f32::from(i8::from_le_bytes(it)) / scale),
            Self::I16(scale) => {
                fill(bytes, numbers, |it| f32::from(i16::from_le_bytes(it)) / scale)
            }
            Self::I32(scale) => fill(bytes, numbers, |it| i32::from_le_bytes(it) as f32 / scale),
        }
    }
}

#[test]
fn every_short_integer_survives_being_a_float() {
    let bytes: Vec<u8> = (i16::MIN..=i16::MAX).flat_map(i16::to_le_bytes).collect();
    for storage in [Storage::I8(128.0), Storage::I16(100.0), Storage::I16(1024.0)] {
        let mut numbers = vec![0.0; bytes.len() / storage.bytes()];
        storage.decode(&bytes, &mut numbers);
        assert!(storage.encode(&numbers) == bytes, "{storage:?}");
    }
}
