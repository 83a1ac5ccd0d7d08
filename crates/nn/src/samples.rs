//! The labelled positions that self-play makes and fitting reads.

use bytemuck::Pod;

/// The type of a column's numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Number {
    U8,
    U16,
    U64,
    F32,
}

/// A field of a sample, which a shard holds as one array.
#[derive(Debug, Clone, Copy)]
pub struct Column {
    /// The name of the array.
    pub name: &'static str,
    /// The type of its numbers.
    pub number: Number,
    /// Its shape in one sample, which is empty for a single number.
    pub shape: &'static [usize],
}

impl Column {
    /// A field of that type and shape.
    pub const fn new(name: &'static str, number: Number, shape: &'static [usize]) -> Self {
        Self { name, number, shape }
    }

    /// The bytes that it takes in one sample.
    pub fn bytes(&self) -> usize {
        let each = match self.number {
            Number::U8 => 1,
            Number::U16 => 2,
            Number::F32 => 4,
            Number::U64 => 8,
        };
        each * self.shape.iter().product::<usize>()
    }
}

/// Samples of any one game, as they lie in memory.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Samples {
    words_each: usize,
    words: Vec<u64>,
}

impl Samples {
    /// `count` samples of zeros, whose size is a multiple of eight bytes.
    pub(crate) fn zeroed(bytes_each: usize, count: usize) -> Self {
        assert!(bytes_each.is_multiple_of(size_of::<u64>()));
        let words_each = bytes_each / size_of::<u64>();
        Self { words_each, words: vec![0; words_each * count] }
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.words.len() / self.words_each
    }

    /// The memory that they take.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    /// The bytes of each.
    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.words.chunks(self.words_each).map(bytemuck::cast_slice)
    }

    /// The same, to change.
    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [u8]> {
        self.words.chunks_mut(self.words_each).map(bytemuck::cast_slice_mut)
    }

    /// Adds the samples of `other` that have these indices.
    pub fn extend_from(&mut self, other: &Self, indices: impl IntoIterator<Item = usize>) {
        for index in indices {
            self.words.extend(&other.words[index * self.words_each..][..self.words_each]);
        }
    }

    /// Removes them all.
    pub fn clear(&mut self) {
        self.words.clear();
    }

    pub(crate) fn extend<S: Pod>(&mut self, samples: &[S]) {
        let start = self.words.len();
        self.words.resize(start + samples.len() * self.words_each, 0);
        bytemuck::cast_slice_mut(&mut self.words[start..]).copy_from_slice(samples);
    }

    pub(crate) fn typed<S: Pod>(&self) -> &[S] {
        bytemuck::cast_slice(&self.words)
    }

    pub(crate) fn typed_mut<S: Pod>(&mut self) -> &mut [S] {
        bytemuck::cast_slice_mut(&mut self.words)
    }
}

/// The samples of some games, which is what one file of a data set holds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Shard {
    /// In the order of their games.
    pub samples: Samples,
    /// The number of each one's game.
    pub games: Vec<u32>,
    /// Whether each is only to be measured against, and never fitted to.
    pub held_out: Vec<bool>,
}

impl Shard {
    /// Keeps only its first `games`.
    pub fn truncate(&mut self, games: u32) {
        let count = self.games.partition_point(|&game| game < games);
        self.games.truncate(count);
        self.held_out.truncate(count);
        self.samples.words.truncate(count * self.samples.words_each);
    }

    /// Adds to `target` the samples that are held out, or the others.
    pub fn select(&self, held_out: bool, target: &mut Samples) {
        let indices = (0..self.held_out.len()).filter(|&index| self.held_out[index] == held_out);
        target.extend_from(&self.samples, indices);
    }
}
