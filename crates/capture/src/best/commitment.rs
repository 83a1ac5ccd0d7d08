//! A root action as the start of a plan.
//!
//! After a step that it dislikes, the policy turns back, so the step would be valued as two wasted
//! moves. Keeping the agent on its way shows what the other route is worth.

use super::prior_cache::Priors;
use super::tables::MazeTables;
use crate::maze::CellId;
use crate::rules::CaptureState;
use crate::team::{members, team_of};

/// The share of the priors that is moved to the steps that lead on.
const ONWARD_SHARE: f32 = 0.65;
/// An opponent this near leaves the agent free to turn.
const CONTACT_DISTANCE: u8 = 2;

#[derive(Debug, Clone, Copy)]
pub(super) struct Commitment {
    agent: usize,
    origin: CellId,
    /// Both as they are after the root action.
    carrying: u16,
    moves_left: u32,
    max_steps: u32,
}

impl Commitment {
    /// For the agent that has just moved from `origin`.
    pub fn new(origin: CellId, after: &CaptureState, max_steps: u32) -> Self {
        let agent = after.last_mover();
        let carrying = after.agents[agent].carrying;
        Self { agent, origin, carrying, moves_left: after.moves_left, max_steps }
    }

    /// Favours the steps away from the origin, until the agent has turned, eaten, banked or met an
    /// opponent.
    #[inline(always)]
    pub fn bias(&self, tables: &MazeTables, state: &CaptureState, priors: &mut Priors) {
        let steps = (self.moves_left + 1 - state.moves_left) / 4;
        if state.mover() != self.agent || steps > self.max_steps {
            return;
        }
        let me = &state.agents[self.agent];
        let distance = |from, to| tables.threat(from, to).reach;
        let travelled = distance(self.origin, me.cell);
        let is_near =
            |other: usize| distance(me.cell, state.agents[other].cell) <= CONTACT_DISTANCE;
        if u32::from(travelled) != steps
            || me.carrying != self.carrying
            || members(team_of(self.agent).other()).into_iter().any(is_near)
        {
            return;
        }
        let mut onward = [0.0; 5];
        for (at, cell) in tables.maze.reach(me.cell).enumerate() {
            if distance(self.origin, cell) > travelled {
                onward[at] = priors[at] + 1e-12;
            }
        }
        let total: f32 = onward.iter().sum();
        if total > 0.0 {
            for (prior, onward) in priors.iter_mut().zip(onward) {
                *prior += ONWARD_SHARE * (onward / total - *prior);
            }
        }
    }
}
