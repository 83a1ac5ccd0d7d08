//! The networks' input features: small whole numbers, which mean the same on every maze.
//!
//! Agents come in the order in which they will move. Each is described as an attacker, so the
//! opponents' descriptions tell how good the defence is.

use tetrarch_core::Side;
use tetrarch_nn::simd::{ByteKernel, ByteLanes, ByteVector};

use super::item_index::{ItemIndex, SearchWorld};
use super::tables::FAR;
use crate::rules::{AgentState, STANDARD_SIGHT};
use crate::team::team_of;
use crate::view::is_seen_by;

const PER_AGENT: usize = 44;
const PER_PAIR: usize = 4;
const PER_SIDE: usize = 10;
pub(crate) const INPUTS: usize = 4 * PER_AGENT + 4 * PER_PAIR + 2 * PER_SIDE + 12;
/// The value of a feature that is fully there.
pub(crate) const ONE: u8 = 64;

pub(crate) type FeatureVector = [u8; INPUTS];

/// A ghost, as an attacker must reckon with it.
#[derive(Clone, Copy)]
struct Defender<'a> {
    agent_state: &'a AgentState,
    /// 1 if it moves before the attacker.
    tempo: u8,
}

impl Defender<'_> {
    #[inline(always)]
    fn harmless_moves(self) -> u8 {
        self.agent_state.scared + u8::from(self.agent_state.scared > 0)
    }

    /// The attacker's moves that pass before the ghost has made `moves` and is not scared, if the
    /// attacker needs `way_out` more to be safe.
    #[inline(always)]
    fn delay(self, moves: u8, way_out: u8) -> u8 {
        moves.max(self.harmless_moves().saturating_sub(way_out)).saturating_sub(self.tempo)
    }

    /// The same in every lane.
    #[inline(always)]
    fn delays<K: ByteKernel>(self, kernel: K, moves: &ByteLanes, ways_out: &ByteLanes) -> K::Bytes {
        let harmless = kernel.splat(self.harmless_moves()).saturating_sub(kernel.load(ways_out));
        kernel.load(moves).max(harmless).saturating_sub(kernel.splat(self.tempo))
    }
}

#[inline(always)]
fn reduce_max<K: ByteKernel>(kernel: K, bytes: K::Bytes) -> u8 {
    u8::MAX - kernel.splat(u8::MAX).saturating_sub(bytes).reduce_min()
}

/// The lanes that are not `u8::MAX`.
#[inline(always)]
fn count<K: ByteKernel>(kernel: K, bytes: K::Bytes) -> u32 {
    bytes.ne_bits(kernel.splat(u8::MAX)).count_ones()
}

/// Adds up by how much each distance is under `range`.
#[inline(always)]
fn proximity_sum<K: ByteKernel>(kernel: K, distances: K::Bytes, range: u8) -> u32 {
    kernel.splat(range).saturating_sub(distances).reduce_sum()
}

#[inline(always)]
fn flag(is_set: bool) -> u8 {
    ONE * u8::from(is_set)
}

/// Rises by `step` for each unit, as far as a feature may go.
#[inline(always)]
fn ramp(amount: impl Into<u32>, step: u32) -> u8 {
    (amount.into() * step).min(2 * u32::from(ONE) - 1) as u8
}

/// Falls from [`ONE`] at no distance to nothing at `range`.
#[inline(always)]
fn within(distance: u8, range: u8) -> u8 {
    range.saturating_sub(distance) * (ONE / range)
}

/// Falls steeply at first, and is nothing for `u8::MAX`.
#[inline(always)]
fn nearness(distance: u8) -> u8 {
    const TABLE: [u8; 256] = {
        let mut table = [0; 256];
        let mut distance = 0;
        while distance < 255 {
            table[distance] = (6 * 2 * ONE as usize / (distance + 6) - 1) as u8;
            distance += 1;
        }
        table
    };
    TABLE[usize::from(distance)]
}

#[inline(always)]
fn saturating_u8(count: impl TryInto<u8>) -> u8 {
    count.try_into().unwrap_or(u8::MAX)
}

impl ItemIndex {
    /// `scriptedness` tells, by side, how much like a simple scripted team it plays.
    #[inline(always)]
    pub fn features(
        &mut self,
        kernel: impl ByteKernel,
        world: &SearchWorld,
        scriptedness: [u8; 2],
        inputs: &mut FeatureVector,
    ) {
        self.cache_threat_rows(&world.state);
        let mover = world.state.mover();
        let (agents, rest) = inputs.split_at_mut(4 * PER_AGENT);
        let (pairs, rest) = rest.split_at_mut(4 * PER_PAIR);
        let (sides, common) = rest.split_at_mut(2 * PER_SIDE);
        for turn in 0..4 {
            let agent = (mover + turn) % 4;
            let described = &mut agents.as_chunks_mut().0[turn];
            // The opponent that follows it has moved first only if it is now the mover, and so on.
            let defender = |offset: usize| Defender {
                agent_state: &world.state.agents[(agent + offset) % 4],
                tempo: u8::from(turn + offset >= 4),
            };
            self.describe_agent(kernel, world, agent, [defender(1), defender(3)], described);
            pairs.as_chunks_mut().0[turn] = self.describe_pair(world, agent, (agent + 1) % 4);
        }
        for turn in 0..2 {
            let side = team_of(mover + turn);
            sides.as_chunks_mut().0[turn] =
                self.describe_side(kernel, world, side, scriptedness[side.index()]);
        }
        common.copy_from_slice(&describe_clock(world));
    }

    #[inline(always)]
    fn describe_agent(
        &self,
        kernel: impl ByteKernel,
        world: &SearchWorld,
        agent: usize,
        defenders: [Defender; 2],
        out: &mut [u8; PER_AGENT],
    ) {
        let (body, rest) = out.split_at_mut(19);
        let (border, rest) = rest.split_at_mut(4);
        let (capsules, food) = rest.split_at_mut(6);
        body.copy_from_slice(&self.describe_status(world, agent, defenders));
        border.copy_from_slice(&self.describe_border(kernel, world, agent, defenders));
        capsules.copy_from_slice(&self.describe_capsules(world, agent, defenders));
        food.copy_from_slice(&self.describe_food(kernel, world, agent, defenders));
    }

    /// Its role, its load, and whether it will get that home.
    #[inline(always)]
    fn describe_status(
        &self,
        world: &SearchWorld,
        agent: usize,
        defenders: [Defender; 2],
    ) -> [u8; 19] {
        let tables = &*self.tables;
        let state = &world.state;
        let side = team_of(agent);
        let agent_state = &state.agents[agent];
        let way_home = tables.to_half[side.index()][agent_state.cell.index()];
        let way_to_enemy_half = tables.to_half[side.other().index()][agent_state.cell.index()];
        let depth = tables.depths[agent_state.cell.index()];
        let mut block = FAR;
        let mut trap = FAR;
        if agent_state.is_pacman {
            for defender in defenders {
                let threat = tables.threat(defender.agent_state.cell, agent_state.cell);
                block = block.min(defender.delay(threat.block, way_home));
                trap = trap.min(defender.delay(threat.trap, depth));
            }
        }
        let spare_moves = (state.moves_of(agent) + 1).saturating_sub(way_home.into());
        let load = if spare_moves > 0 { ramp(agent_state.carrying, 5) } else { 0 };
        let has_load = flag(load > 0);
        let wins =
            state.returned(side) + agent_state.carrying >= self.rules.threshold(&tables.maze);
        [
            flag(agent_state.is_pacman),
            ramp(way_home, 3),
            if agent_state.is_pacman { within(way_home, 8) } else { 0 },
            ramp(way_to_enemy_half, 1),
            if agent_state.is_pacman { 0 } else { nearness(way_to_enemy_half) },
            ramp(agent_state.scared, 2),
            ramp(agent_state.scared.min(4), 16),
            ramp(depth.min(8), 12),
            within(block, 1),
            within(block, 8),
            within(trap, 1),
            within(trap, 4),
            load,
            has_load,
            if block > 0 { load } else { 0 },
            if trap > 0 {
                (u32::from(load) * u32::from(nearness(way_home)) / 128) as u8
            } else {
                0
            },
            if wins { has_load } else { 0 },
            has_load.min(within(saturating_u8(spare_moves), 16)),
            // As the networks were trained, whatever the rules say.
            flag(is_seen_by(
                &tables.maze,
                STANDARD_SIGHT,
                &state.agents,
                side.other(),
                agent_state.cell,
            )),
        ]
    }

    /// Its race against both ghosts to the crossings of their half, on the way in or out.
    #[inline(always)]
    fn describe_border(
        &self,
        kernel: impl ByteKernel,
        world: &SearchWorld,
        agent: usize,
        defenders: [Defender; 2],
    ) -> [u8; 4] {
        let rows = &self.tables.to_crossings[team_of(agent).other().index()];
        let own = kernel.load(&rows[world.state.agents[agent].cell.index()]);
        let [first, second] = defenders;
        let theirs =
            first.delays(kernel, &rows[first.agent_state.cell.index()], &ByteLanes::default());
        let theirs = theirs.min(second.delays(
            kernel,
            &rows[second.agent_state.cell.index()],
            &ByteLanes::default(),
        ));
        let margin = reduce_max(kernel, theirs.saturating_add(kernel.splat(8)).saturating_sub(own));
        let nearest_open = own.max(theirs.le_mask(own)).reduce_min();
        [
            ramp(margin.min(24), 4),
            flag(margin > 8),
            nearness(nearest_open),
            within(nearest_open, 32),
        ]
    }

    #[inline(always)]
    fn describe_capsules(
        &self,
        world: &SearchWorld,
        agent: usize,
        defenders: [Defender; 2],
    ) -> [u8; 6] {
        let tables = &*self.tables;
        let side = team_of(agent).index();
        let mut nearest = u8::MAX;
        let mut nearest_won = u8::MAX;
        let mut margin = 0;
        for (lane, &capsule) in self.targets[side].capsules.iter().enumerate() {
            if world.capsules[side] >> lane & 1 == 0 {
                continue;
            }
            let own = tables.threat(world.state.agents[agent].cell, capsule).reach;
            let first =
                defenders[0].delay(tables.threat(defenders[0].agent_state.cell, capsule).reach, 0);
            let second =
                defenders[1].delay(tables.threat(defenders[1].agent_state.cell, capsule).reach, 0);
            // Arriving together is enough, since the capsule is eaten first.
            nearest = nearest.min(own);
            nearest_won = nearest_won.min(if first.min(second) >= own { own } else { u8::MAX });
            margin = margin.max((first.min(second) + 12).saturating_sub(own));
        }
        [
            nearness(nearest),
            within(nearest, 64),
            nearness(nearest_won),
            within(nearest_won, 64),
            flag(nearest_won != u8::MAX),
            ramp(margin.min(24), 4),
        ]
    }

    /// The dots that are near, that it can eat and live, and that it can eat and bring home.
    #[inline(always)]
    fn describe_food(
        &self,
        kernel: impl ByteKernel,
        world: &SearchWorld,
        agent: usize,
        defenders: [Defender; 2],
    ) -> [u8; 15] {
        let side = team_of(agent).index();
        let agents = &world.state.agents;
        let targets = &self.targets[side];
        let gone = &world.gone[side];
        let reach = &targets.row(agents[agent].cell).reach;
        let mates = &targets.row(agents[agent ^ 2].cell).reach;
        let first = targets.row(defenders[0].agent_state.cell);
        let second = targets.row(defenders[1].agent_state.cell);
        let block = defenders[0].delays(kernel, &first.block, &targets.way_home);
        let block = block.min(defenders[1].delays(kernel, &second.block, &targets.way_home));
        let trap = defenders[0].delays(kernel, &first.trap, &targets.depths);
        let trap = trap.min(defenders[1].delays(kernel, &second.trap, &targets.depths));
        // Distances, with `u8::MAX` for a dot that does not qualify.
        let any = kernel.load(reach).max(kernel.load(gone));
        let safe = any.max(block.le_mask(any));
        let edible = any.max(trap.le_mask(any));
        let its_own = any.max(kernel.load(mates).saturating_add(kernel.splat(1)).le_mask(any));
        let slack = block.saturating_add(kernel.splat(6)).saturating_sub(any).min(kernel.splat(18));
        let round_trip = any.saturating_add(kernel.load(&targets.way_home)).reduce_min();
        let nearest = any.reduce_min();
        let nearest_safe = safe.reduce_min();
        [
            nearness(nearest),
            nearest.min(FAR),
            nearness(nearest_safe),
            within(nearest_safe, 32),
            nearness(edible.reduce_min()),
            nearness(its_own.reduce_min()),
            ramp(proximity_sum(kernel, any, 8), 2),
            ramp(proximity_sum(kernel, any, 32) / 5, 1),
            ramp(proximity_sum(kernel, safe, 16) / 2, 1),
            ramp(proximity_sum(kernel, edible, 16) / 2, 1),
            ramp(proximity_sum(kernel, its_own, 24) / 3, 1),
            ramp(count(kernel, safe), 4),
            ramp(slack.reduce_sum() / 4, 1),
            ramp(reduce_max(kernel, slack), 5),
            nearness(round_trip),
        ]
    }

    /// An agent and the opponent that moves next.
    #[inline(always)]
    fn describe_pair(&self, world: &SearchWorld, agent: usize, next: usize) -> [u8; PER_PAIR] {
        let agent_state = &world.state.agents[agent];
        let other = &world.state.agents[next];
        let gap = self.tables.threat(agent_state.cell, other.cell).reach;
        let hunts =
            |hunter: &AgentState, prey: &AgentState| match (hunter.is_pacman, prey.is_pacman) {
                (false, true) => hunter.scared == 0,
                (true, false) => prey.scared > 0,
                _ => false,
            };
        let danger = |is_hunted| if is_hunted { nearness(gap) / 2 + within(gap, 4) } else { 0 };
        [
            nearness(gap),
            within(gap, 32),
            danger(hunts(agent_state, other)),
            danger(hunts(other, agent_state)),
        ]
    }

    #[inline(always)]
    fn describe_side(
        &self,
        kernel: impl ByteKernel,
        world: &SearchWorld,
        side: Side,
        scriptedness: u8,
    ) -> [u8; PER_SIDE] {
        let tables = &*self.tables;
        let state = &world.state;
        let index = side.index();
        let first = &state.agents[index];
        let second = &state.agents[index + 2];
        let needed = self.rules.threshold(&tables.maze).saturating_sub(state.returned(side));
        let uneaten = needed.saturating_sub(first.carrying + second.carrying);
        let lead = state.lead(side).max(0) as u32;
        [
            ramp(needed, 2),
            within(saturating_u8(uneaten), 8),
            ramp(lead, 5),
            if lead > 0 { 2 * ONE - nearness(saturating_u8(4 * lead)) } else { 0 },
            ramp(world.capsules[index].count_ones(), 32),
            flag(world.capsules[index] != 0),
            nearness(tables.threat(first.cell, second.cell).reach),
            ramp(tables.to_half[side.other().index()][tables.maze.starts[index].index()], 1),
            ramp(count(kernel, kernel.load(&world.gone[index])), 3),
            scriptedness,
        ]
    }
}

/// The clock, alone and with the score.
#[inline(always)]
fn describe_clock(world: &SearchWorld) -> [u8; 12] {
    let state = &world.state;
    let moves = state.moves_left / 4;
    let lead = state.lead(team_of(state.mover()));
    let [last, late, later_half] = [
        within(saturating_u8(moves), 16),
        within(saturating_u8(moves), 64),
        within(saturating_u8(moves / 4), 64),
    ];
    let when = |is_so: bool, feature| if is_so { feature } else { 0 };
    [
        ramp(moves.min(300) / 4, 1),
        last,
        late,
        later_half,
        when(lead > 0, last),
        when(lead > 0, late),
        when(lead > 0, later_half),
        when(lead < 0, last),
        when(lead < 0, late),
        when(lead < 0, later_half),
        flag(lead == 0),
        ONE,
    ]
}
