//! The policy's recent priors, shared by states that look alike to the mover.
//!
//! The key is a state abstraction: agents far from the mover count only roughly. Most plies of a
//! rollout then need no network, and far agents move alike whichever root action is tried.

use super::item_index::{ItemIndex, SearchWorld};
use crate::rules::AgentState;
use crate::team::team_of;

/// The table takes 2 MB.
const INDEX_BITS: u32 = 16;
/// A far agent is known only by its block, a square with this side.
const BLOCK_SIDE: u8 = 4;
/// With fewer moves left, the clock counts by the turn. Before that, it counts by `ERA`.
const ENDGAME_MOVES: u32 = 128;
const ERA: u32 = 64;
/// Longer scared timers count only roughly.
const EXACT_TIMER: u8 = 12;

/// A probability for each legal move, in their order, and then zeros.
pub(super) type Priors = [f32; 5];

pub(super) struct PriorCache(Vec<(u64, Priors)>);

impl Default for PriorCache {
    fn default() -> Self {
        Self(vec![(0, [0.0; 5]); 1 << INDEX_BITS])
    }
}

impl PriorCache {
    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<Priors> {
        let (known, priors) = self.0[slot(key)];
        (known == key).then_some(priors)
    }

    pub fn insert(&mut self, key: u64, priors: Priors) {
        self.0[slot(key)] = (key, priors);
    }
}

#[inline(always)]
fn slot(key: u64) -> usize {
    (key >> (64 - INDEX_BITS)) as usize
}

/// Hashes one more word, by a folded multiplication.
#[inline(always)]
pub(super) fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
fn pack(fields: [u16; 4]) -> u64 {
    fields.into_iter().fold(0, |word, field| word << 16 | u64::from(field))
}

/// Agents within `radius` steps of the mover count by their cells.
#[inline(always)]
pub(super) fn abstract_key(index: &ItemIndex, world: &SearchWorld, radius: u8) -> u64 {
    let state = &world.state;
    let side = team_of(state.mover());
    let here = state.agents[state.mover()].cell;
    let describe = |&AgentState { cell, scared, carrying, is_pacman, .. }: &AgentState| {
        if index.tables.threat(here, cell).reach <= radius {
            let timer = if scared > EXACT_TIMER { EXACT_TIMER + scared / 4 } else { scared };
            return pack([0, cell.0, timer.into(), carrying]);
        }
        let block = u16::from_le_bytes(index.tables.maze.place(cell).map(|it| it / BLOCK_SIDE));
        pack([1 + u16::from(is_pacman), block, scared.div_ceil(4).into(), carrying.div_ceil(3)])
    };
    let moves = state.moves_left;
    let clock = if moves < ENDGAME_MOVES { moves / 4 } else { ENDGAME_MOVES / 4 + moves / ERA };
    let turn = (4 * clock) as u16 + state.mover() as u16;
    let capsules = u16::from_le_bytes(world.capsules);
    let [own, other] = [side, side.other()].map(|side| state.points(side) as u16);
    let common = pack([turn, capsules, own, other]);
    let mut key = mix(index.targets[side.index()].generation, 0);
    for word in world.gone[side.index()].as_chunks().0 {
        key = mix(key, u64::from_le_bytes(*word));
    }
    // Two chains, which the CPU works on at once.
    mix(key, state.agents.iter().map(describe).fold(mix(0, common), mix))
}
