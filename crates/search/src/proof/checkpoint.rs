//! A proof's checkpoint: the entries of its table that took the most work.
//!
//! Its payload is the subject and a newline, the nodes so far, the number of buckets, and then each
//! entry's bucket, check and data. The bucket takes four bytes and the other numbers eight, least
//! significant first.

use tetrarch_core::{BinaryFormat, Error, Result};

use crate::TranspositionTable;
use crate::transposition_table::SavedEntry;

const FORMAT: BinaryFormat = BinaryFormat { kind: "proof checkpoint", version: 1 };
/// One entry in so many is kept, so that saving adds little to the memory that is used.
const SHARE: usize = 32;
const MAX_SHOWN_CHARS: usize = 200;
const MAX_ENTRIES: usize = 1 << 24;

pub(super) fn encode(subject: &str, nodes: u64, tt: &TranspositionTable) -> Vec<u8> {
    let mut payload = format!("{subject}\n").into_bytes();
    payload.extend(nodes.to_le_bytes());
    payload.extend(tt.buckets_in_use().to_le_bytes());
    for entry in tt.costliest_entries((tt.capacity() / SHARE).min(MAX_ENTRIES)) {
        payload.extend(entry.bucket.to_le_bytes());
        payload.extend(entry.check.to_le_bytes());
        payload.extend(entry.data.to_le_bytes());
    }
    FORMAT.encode(&payload)
}

/// Fills an empty table of any size, and returns the nodes so far.
pub(super) fn restore(bytes: &[u8], subject: &str, tt: &mut TranspositionTable) -> Result<u64> {
    let damaged = || Error::input("damaged proof checkpoint file");
    let payload = FORMAT.decode(bytes)?;
    let length = payload.iter().position(|&byte| byte == b'\n').ok_or_else(damaged)?;
    let found = String::from_utf8_lossy(&payload[..length]);
    if found != subject {
        let found: String = found.escape_debug().take(MAX_SHOWN_CHARS).collect();
        return Err(Error::input(format!("is the checkpoint of another proof: {found}")));
    }
    let (nodes, rest) = payload[length + 1..].split_first_chunk().ok_or_else(damaged)?;
    let (buckets, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
    let buckets = u64::from_le_bytes(*buckets);
    let (entries, []) = rest.as_chunks::<20>() else { return Err(damaged()) };
    tt.use_entries(usize::MAX);
    for entry in entries {
        let word = |at: usize| u64::from_le_bytes(std::array::from_fn(|byte| entry[at + byte]));
        let entry = SavedEntry { bucket: word(0) as u32, check: word(4), data: word(12) };
        if u64::from(entry.bucket) >= buckets || buckets < TranspositionTable::MIN_BUCKETS {
            return Err(damaged());
        }
        tt.restore(entry, buckets);
    }
    Ok(u64::from_le_bytes(*nodes))
}
