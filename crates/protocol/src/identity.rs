//! Names made from content, so that the same player or game is known again in any run.

use sha2::{Digest, Sha256};

/// The first half of a SHA-256 hash.
pub type Identity = [u8; 16];

/// The identity of a list of parts. Stored games are found by it, so it must never change.
pub fn identify(parts: &[&[u8]]) -> Identity {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    let hash = hasher.finalize();
    std::array::from_fn(|index| hash[index])
}

/// A part of the identity, as a number.
pub fn number(identity: Identity) -> u64 {
    u128::from_le_bytes(identity) as u64
}
