//! The transposition table as one question sees it: does this side win, perhaps within some plies?

use super::entry::{ProofEntry, Status};
use crate::{Key, MAX_PLY, TranspositionTable};

/// No proof reaches further from the root, so that a search can follow any of its lines.
pub(super) const MAX_PROOF_PLIES: u8 = MAX_PLY - 1;

/// What is to be proved.
#[derive(Debug, Clone, Copy)]
pub(super) struct Goal {
    /// Whether the attacker is to move at the root.
    pub mover_attacks: bool,
    /// The most plies from the root that the win may take.
    pub horizon: Option<u8>,
}

impl Goal {
    #[inline(always)]
    pub fn attacks_at(self, ply: u8) -> bool {
        self.mover_attacks == ply.is_multiple_of(2)
    }

    #[inline(always)]
    pub fn plies_left(self, ply: u8) -> Option<u8> {
        self.horizon.map(|horizon| horizon.saturating_sub(ply))
    }
}

/// A proof is stored under its position alone, and serves every horizon that it fits within. All
/// else that is found under a horizon is stored under the plies that were left too.
#[derive(Clone, Copy)]
pub(super) struct ProofTable<'a> {
    pub tt: &'a TranspositionTable,
    pub goal: Goal,
}

impl ProofTable<'_> {
    #[inline(always)]
    fn key(self, position: Key, ply: u8, plies_left: Option<u8>) -> Key {
        let horizon = plies_left.map_or(0, |plies| u64::from(plies) + 1);
        position.in_domain(horizon << 2 | 2 | u64::from(self.goal.attacks_at(ply)))
    }

    #[inline(always)]
    pub fn prefetch(self, position: Key, ply: u8) {
        self.tt.prefetch(self.key(position, ply, None));
    }

    #[inline(always)]
    pub fn load(self, position: Key, ply: u8) -> Option<ProofEntry> {
        let unbounded = ProofEntry::load(self.tt, self.key(position, ply, None));
        let plies_left = self.goal.plies_left(ply);
        match unbounded.map(|entry| entry.status) {
            Some(Status::Proved { plies, .. })
                if plies <= plies_left.unwrap_or(MAX_PROOF_PLIES.saturating_sub(ply)) =>
            {
                unbounded
            }
            Some(Status::Disproved { .. }) => unbounded,
            Some(Status::Open(_)) if plies_left.is_none() => unbounded,
            _ => ProofEntry::load(self.tt, self.key(position, ply, Some(plies_left?))),
        }
    }

    #[inline(always)]
    pub fn store(self, position: Key, ply: u8, entry: ProofEntry) {
        let plies_left = self.goal.plies_left(ply).filter(|_| entry.status.plies().is_none());
        entry.store(self.tt, self.key(position, ply, plies_left));
    }

    /// Whether its answer is there, as another thread may have found.
    #[inline(always)]
    pub fn is_solved(self, position: Key, ply: u8) -> bool {
        self.load(position, ply).is_some_and(|entry| !entry.status.is_open())
    }
}
