//! A state as the network sees it: small whole numbers, which mean the same on every maze.
//!
//! Agents come in the order in which they will move. Each is described as an attacker, so the
//! opponents' descriptions tell how good the defence is.

use tetrarch_core::Side;

use super::roster::{Roster, Sketch};
use super::terrain::FAR;
use crate::kernel::{Bytes, Kernel, Lanes};
use crate::rules::{Pawn, team_of};
use crate::view::is_seen_by;

const PER_AGENT: usize = 44;
const PER_PAIR: usize = 4;
const PER_SIDE: usize = 10;
pub(crate) const INPUTS: usize = 4 * PER_AGENT + 4 * PER_PAIR + 2 * PER_SIDE + 12;
/// The value of a feature that is fully there.
pub(crate) const ONE: u8 = 64;

pub(crate) type Inputs = [u8; INPUTS];

/// A ghost, as an attacker must reckon with it.
#[derive(Clone, Copy)]
struct Guard<'a> {
    pawn: &'a Pawn,
    /// 1 if it moves before the attacker.
    lead: u8,
}

impl Guard<'_> {
    #[inline(always)]
    fn harmless_moves(self) -> u8 {
        self.pawn.scared + u8::from(self.pawn.scared > 0)
    }

    /// The attacker's moves that pass before the ghost has made `moves` and is not scared, if the
    /// attacker needs `way_out` more to be safe.
    #[inline(always)]
    fn delay(self, moves: u8, way_out: u8) -> u8 {
        moves.max(self.harmless_moves().saturating_sub(way_out)).saturating_sub(self.lead)
    }

    /// The same in every lane.
    #[inline(always)]
    fn delays<K: Kernel>(self, kernel: K, moves: &Lanes, ways_out: &Lanes) -> K::Bytes {
        let harmless = kernel.splat(self.harmless_moves()).minus(kernel.load(ways_out));
        kernel.load(moves).max(harmless).minus(kernel.splat(self.lead))
    }
}

#[inline(always)]
fn greatest<K: Kernel>(kernel: K, bytes: K::Bytes) -> u8 {
    u8::MAX - kernel.splat(u8::MAX).minus(bytes).least()
}

/// The lanes that are not `u8::MAX`.
#[inline(always)]
fn count<K: Kernel>(kernel: K, bytes: K::Bytes) -> u32 {
    bytes.differences(kernel.splat(u8::MAX)).count_ones()
}

/// Adds up by how much each distance is under `range`.
#[inline(always)]
fn mass<K: Kernel>(kernel: K, distances: K::Bytes, range: u8) -> u32 {
    kernel.splat(range).minus(distances).total()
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
        let (mut table, mut distance) = ([0; 256], 0);
        while distance < 255 {
            table[distance] = (6 * 2 * ONE as usize / (distance + 6) - 1) as u8;
            distance += 1;
        }
        table
    };
    TABLE[usize::from(distance)]
}

#[inline(always)]
fn tiny(count: impl TryInto<u8>) -> u8 {
    count.try_into().unwrap_or(u8::MAX)
}

impl Roster {
    /// `weakness` tells, by side, how much like a simple scripted team it plays.
    #[inline(always)]
    pub fn features(
        &mut self,
        kernel: impl Kernel,
        sketch: &Sketch,
        weakness: [u8; 2],
        inputs: &mut Inputs,
    ) {
        self.make_rows(&sketch.pieces);
        let mover = sketch.pieces.mover();
        let (agents, rest) = inputs.split_at_mut(4 * PER_AGENT);
        let (pairs, rest) = rest.split_at_mut(4 * PER_PAIR);
        let (sides, common) = rest.split_at_mut(2 * PER_SIDE);
        for turn in 0..4 {
            let (agent, described) = ((mover + turn) % 4, &mut agents.as_chunks_mut().0[turn]);
            // The opponent that follows it has moved first only if it is now the mover, and so on.
            let guard = |offset: usize| Guard {
                pawn: &sketch.pieces.pawns[(agent + offset) % 4],
                lead: u8::from(turn + offset >= 4),
            };
            self.describe_agent(kernel, sketch, agent, [guard(1), guard(3)], described);
            pairs.as_chunks_mut().0[turn] = self.describe_pair(sketch, agent, (agent + 1) % 4);
        }
        for turn in 0..2 {
            let side = team_of(mover + turn);
            sides.as_chunks_mut().0[turn] =
                self.describe_side(kernel, sketch, side, weakness[side.index()]);
        }
        common.copy_from_slice(&describe_race(sketch));
    }

    #[inline(always)]
    fn describe_agent(
        &self,
        kernel: impl Kernel,
        sketch: &Sketch,
        agent: usize,
        guards: [Guard; 2],
        out: &mut [u8; PER_AGENT],
    ) {
        let (body, rest) = out.split_at_mut(19);
        let (border, rest) = rest.split_at_mut(4);
        let (capsules, food) = rest.split_at_mut(6);
        body.copy_from_slice(&self.describe_body(sketch, agent, guards));
        border.copy_from_slice(&self.describe_border(kernel, sketch, agent, guards));
        capsules.copy_from_slice(&self.describe_capsules(sketch, agent, guards));
        food.copy_from_slice(&self.describe_food(kernel, sketch, agent, guards));
    }

    /// Its role, its load, and whether it will get that home.
    #[inline(always)]
    fn describe_body(&self, sketch: &Sketch, agent: usize, guards: [Guard; 2]) -> [u8; 19] {
        let (terrain, pieces, side) = (&*self.terrain, &sketch.pieces, team_of(agent));
        let pawn = &pieces.pawns[agent];
        let way_home = terrain.to_half[side.index()][pawn.cell.index()];
        let way_abroad = terrain.to_half[side.other().index()][pawn.cell.index()];
        let depth = terrain.depths[pawn.cell.index()];
        let (mut block, mut trap) = (FAR, FAR);
        if pawn.is_pacman {
            for guard in guards {
                let threat = terrain.threat(guard.pawn.cell, pawn.cell);
                block = block.min(guard.delay(threat.block, way_home));
                trap = trap.min(guard.delay(threat.trap, depth));
            }
        }
        let spare_moves = (pieces.moves_of(agent) + 1).saturating_sub(way_home.into());
        let load = if spare_moves > 0 { ramp(pawn.carrying, 5) } else { 0 };
        let has_load = flag(load > 0);
        let wins = pieces.returned(side) + pawn.carrying >= self.rules.threshold(&terrain.maze);
        [
            flag(pawn.is_pacman),
            ramp(way_home, 3),
            if pawn.is_pacman { within(way_home, 8) } else { 0 },
            ramp(way_abroad, 1),
            if pawn.is_pacman { 0 } else { nearness(way_abroad) },
            ramp(pawn.scared, 2),
            ramp(pawn.scared.min(4), 16),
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
            has_load.min(within(tiny(spare_moves), 16)),
            flag(is_seen_by(&terrain.maze, &pieces.pawns, side.other(), pawn.cell)),
        ]
    }

    /// Its race against both ghosts to the crossings of their half, on the way in or out.
    #[inline(always)]
    fn describe_border(
        &self,
        kernel: impl Kernel,
        sketch: &Sketch,
        agent: usize,
        guards: [Guard; 2],
    ) -> [u8; 4] {
        let rows = &self.terrain.to_crossings[team_of(agent).other().index()];
        let own = kernel.load(&rows[sketch.pieces.pawns[agent].cell.index()]);
        let [first, second] = guards;
        let theirs = first.delays(kernel, &rows[first.pawn.cell.index()], &Lanes::default());
        let theirs =
            theirs.min(second.delays(kernel, &rows[second.pawn.cell.index()], &Lanes::default()));
        let margin = greatest(kernel, theirs.plus(kernel.splat(8)).minus(own));
        let nearest_open = own.max(theirs.at_most(own)).least();
        [
            ramp(margin.min(24), 4),
            flag(margin > 8),
            nearness(nearest_open),
            within(nearest_open, 32),
        ]
    }

    #[inline(always)]
    fn describe_capsules(&self, sketch: &Sketch, agent: usize, guards: [Guard; 2]) -> [u8; 6] {
        let (terrain, side) = (&*self.terrain, team_of(agent).index());
        let (mut nearest, mut nearest_won, mut margin) = (u8::MAX, u8::MAX, 0);
        for (lane, &capsule) in self.targets[side].capsules.iter().enumerate() {
            if sketch.capsules[side] >> lane & 1 == 0 {
                continue;
            }
            let own = terrain.threat(sketch.pieces.pawns[agent].cell, capsule).reach;
            let first = guards[0].delay(terrain.threat(guards[0].pawn.cell, capsule).reach, 0);
            let second = guards[1].delay(terrain.threat(guards[1].pawn.cell, capsule).reach, 0);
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
        kernel: impl Kernel,
        sketch: &Sketch,
        agent: usize,
        guards: [Guard; 2],
    ) -> [u8; 15] {
        let (side, pawns) = (team_of(agent).index(), &sketch.pieces.pawns);
        let (targets, gone) = (&self.targets[side], &sketch.gone[side]);
        let (reach, mates) =
            (&targets.row(pawns[agent].cell).reach, &targets.row(pawns[agent ^ 2].cell).reach);
        let (first, second) = (targets.row(guards[0].pawn.cell), targets.row(guards[1].pawn.cell));
        let block = guards[0].delays(kernel, &first.block, &targets.way_home);
        let block = block.min(guards[1].delays(kernel, &second.block, &targets.way_home));
        let trap = guards[0].delays(kernel, &first.trap, &targets.depths);
        let trap = trap.min(guards[1].delays(kernel, &second.trap, &targets.depths));
        // Distances, with `u8::MAX` for a dot that does not qualify.
        let any = kernel.load(reach).max(kernel.load(gone));
        let (safe, edible) = (any.max(block.at_most(any)), any.max(trap.at_most(any)));
        let its_own = any.max(kernel.load(mates).plus(kernel.splat(1)).at_most(any));
        let slack = block.plus(kernel.splat(6)).minus(any).min(kernel.splat(18));
        let round_trip = any.plus(kernel.load(&targets.way_home)).least();
        let (nearest, nearest_safe) = (any.least(), safe.least());
        [
            nearness(nearest),
            nearest.min(FAR),
            nearness(nearest_safe),
            within(nearest_safe, 32),
            nearness(edible.least()),
            nearness(its_own.least()),
            ramp(mass(kernel, any, 8), 2),
            ramp(mass(kernel, any, 32) / 5, 1),
            ramp(mass(kernel, safe, 16) / 2, 1),
            ramp(mass(kernel, edible, 16) / 2, 1),
            ramp(mass(kernel, its_own, 24) / 3, 1),
            ramp(count(kernel, safe), 4),
            ramp(slack.total() / 4, 1),
            ramp(greatest(kernel, slack), 5),
            nearness(round_trip),
        ]
    }

    /// An agent and the opponent that moves next.
    #[inline(always)]
    fn describe_pair(&self, sketch: &Sketch, agent: usize, next: usize) -> [u8; PER_PAIR] {
        let (pawn, other) = (&sketch.pieces.pawns[agent], &sketch.pieces.pawns[next]);
        let gap = self.terrain.threat(pawn.cell, other.cell).reach;
        let hunts = |hunter: &Pawn, prey: &Pawn| match (hunter.is_pacman, prey.is_pacman) {
            (false, true) => hunter.scared == 0,
            (true, false) => prey.scared > 0,
            _ => false,
        };
        let danger = |is_hunted| if is_hunted { nearness(gap) / 2 + within(gap, 4) } else { 0 };
        [nearness(gap), within(gap, 32), danger(hunts(pawn, other)), danger(hunts(other, pawn))]
    }

    #[inline(always)]
    fn describe_side(
        &self,
        kernel: impl Kernel,
        sketch: &Sketch,
        side: Side,
        weakness: u8,
    ) -> [u8; PER_SIDE] {
        let (terrain, pieces, index) = (&*self.terrain, &sketch.pieces, side.index());
        let (first, second) = (&pieces.pawns[index], &pieces.pawns[index + 2]);
        let needed = self.rules.threshold(&terrain.maze).saturating_sub(pieces.returned(side));
        let uneaten = needed.saturating_sub(first.carrying + second.carrying);
        let lead = pieces.lead(side).max(0) as u32;
        [
            ramp(needed, 2),
            within(tiny(uneaten), 8),
            ramp(lead, 5),
            if lead > 0 { 2 * ONE - nearness(tiny(4 * lead)) } else { 0 },
            ramp(sketch.capsules[index].count_ones(), 32),
            flag(sketch.capsules[index] != 0),
            nearness(terrain.threat(first.cell, second.cell).reach),
            ramp(terrain.to_half[side.other().index()][terrain.maze.starts[index].index()], 1),
            ramp(count(kernel, kernel.load(&sketch.gone[index])), 3),
            weakness,
        ]
    }
}

/// The clock, alone and with the score.
#[inline(always)]
fn describe_race(sketch: &Sketch) -> [u8; 12] {
    let pieces = &sketch.pieces;
    let (moves, lead) = (pieces.moves_left / 4, pieces.lead(team_of(pieces.mover())));
    let [last, late, later_half] =
        [within(tiny(moves), 16), within(tiny(moves), 64), within(tiny(moves / 4), 64)];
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
