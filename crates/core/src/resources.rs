//! What one player may use of the machine.

use crate::cpu::InstructionSet;

/// Threads, memory, an instruction set and a book.
#[derive(Debug, Clone, Copy)]
pub struct Resources {
    /// Search threads.
    pub threads: usize,
    /// The size of the transposition table, in MB.
    pub hash_megabytes: usize,
    /// The instruction set to compute with.
    pub kernel: InstructionSet,
    /// Whether it may use its opening book unasked.
    pub book: bool,
}

impl Resources {
    /// The most threads that can be asked for.
    pub const MAX_THREADS: usize = 256;
    /// The largest table that can be asked for.
    pub const MAX_HASH_MEGABYTES: usize = 1 << 18;
}

impl Default for Resources {
    /// One thread, a small table, the fastest kernel, and the book.
    fn default() -> Self {
        Self { threads: 1, hash_megabytes: 16, kernel: InstructionSet::fastest(), book: true }
    }
}
