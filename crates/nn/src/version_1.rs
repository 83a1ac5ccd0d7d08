//! The migration of weights files and checkpoints of version 1, which hold structs as they lay in
//! memory.

use std::ops::Range;

use tetrarch_core::{BinaryFormat, Error, Result};

use crate::network::{Network, Storage};
use crate::weights::Weights;

const CHECKPOINT: BinaryFormat = BinaryFormat { kind: "training checkpoint", version: 1 };

/// The numbers of such a file, to be read in order.
pub struct RawNumbers<'a> {
    /// `None` once more has been asked for than there is.
    rest: Option<&'a [u8]>,
    is_checkpoint: bool,
}

impl<'a> RawNumbers<'a> {
    fn take(&mut self, bytes: usize) -> &'a [u8] {
        let (taken, rest) = self.rest.and_then(|rest| rest.split_at_checked(bytes)).unzip();
        self.rest = rest;
        taken.unwrap_or_default()
    }

    /// Reads a whole tensor.
    pub fn read(&mut self, weights: &mut Weights, tensor: usize) {
        self.read_part(weights, tensor, 0..weights.tensor(tensor).len());
    }

    /// Reads some of a tensor. A checkpoint has floats where a weights file has integers.
    pub fn read_part(&mut self, weights: &mut Weights, tensor: usize, part: Range<usize>) {
        let quantised = weights.network.tensors[tensor].storage;
        let storage = if self.is_checkpoint { Storage::F32 } else { quantised };
        storage
            .decode(self.take(part.len() * storage.bytes()), &mut weights.tensor_mut(tensor)[part]);
    }

    /// The same for a matrix of which a weights file interleaves each two rows.
    pub fn read_paired(&mut self, weights: &mut Weights, tensor: usize, part: Range<usize>) {
        self.read_part(weights, tensor, part.clone());
        if self.is_checkpoint {
            return;
        }
        let width = weights.network.tensors[tensor].width();
        for pair in weights.tensor_mut(tensor)[part].chunks_mut(2 * width) {
            let interleaved = pair.to_vec();
            for (at, number) in interleaved.into_iter().enumerate() {
                pair[at % 2 * width + at / 2] = number;
            }
        }
    }

    /// Passes over floats that only a checkpoint has.
    pub fn skip_in_checkpoint(&mut self, floats: usize) {
        self.take(usize::from(self.is_checkpoint) * floats * size_of::<f32>());
    }
}

/// What a checkpoint of version 1 says of its run.
pub struct CheckpointHead<'a> {
    /// The game, the flags, and the name of the weights that it started from.
    pub run: &'a str,
    /// The rounds that were finished.
    pub rounds_done: u32,
    state: &'a [u8],
}

impl<'a> CheckpointHead<'a> {
    /// `None` if this is no checkpoint of version 1.
    pub fn read(bytes: &'a [u8]) -> Result<Option<Self>> {
        if !bytes.starts_with(b"tetrarch training checkpoint\n") {
            return Ok(None);
        }
        let mut lines = CHECKPOINT.decode(bytes)?.splitn(2, |&byte| byte == b'\n');
        let run = lines.next().and_then(|line| str::from_utf8(line).ok());
        let Some((run, (rounds, state))) =
            run.zip(lines.next().and_then(<[u8]>::split_first_chunk))
        else {
            return Err(Error::input("damaged training checkpoint: it names no run"));
        };
        Ok(Some(Self { run, rounds_done: u32::from_le_bytes(*rounds), state }))
    }
}

pub(crate) fn migrate(network: &'static Network, bytes: &[u8]) -> Result<Weights> {
    let game = network.game;
    let kind = &format!("{game} weights");
    let mut numbers = match CheckpointHead::read(bytes)? {
        Some(head) if head.run.split(',').next() == Some(game) => {
            RawNumbers { rest: Some(head.state), is_checkpoint: true }
        }
        Some(_) => return Err(Error::input(format!("a checkpoint of another game than {game}"))),
        None => {
            let payload = BinaryFormat { kind, version: 1 }.decode(bytes)?;
            RawNumbers { rest: Some(payload), is_checkpoint: false }
        }
    };
    let mut weights = Weights::zeroed(network);
    for (index, tensor) in network.tensors.iter().enumerate().filter(|(_, it)| it.is_optional) {
        weights.tensor_mut(index).copy_from_slice(&tensor.stand_in());
    }
    (network.migrate)(&mut numbers, &mut weights);
    if !numbers.rest.is_some_and(|rest| numbers.is_checkpoint || rest.is_empty()) {
        return Err(Error::input(format!("damaged {kind} file: it has the wrong length")));
    }
    Ok(weights)
}
