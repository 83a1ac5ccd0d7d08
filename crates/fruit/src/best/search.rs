//! Alpha-beta over the targets of a race.

use arrayvec::ArrayVec;
use tetrarch_core::call_on;
use tetrarch_core::floats::FloatKernel;
use tetrarch_search::{Halted, Meter, Table};

use super::features::Terrain;
use super::network::Network;
use super::race::{Leg, Race};
use super::tuning::Tuning;
use crate::board::{MAX_FRUIT, members};

/// The evaluation of a sure win.
const SURE: i32 = 10_000;
/// A win that has been seen. Each turn until then takes one off, so that it gets collected.
const WIN: i32 = SURE + 400;
const INFINITE: i32 = WIN + 1;
/// The depth of an entry that owes nothing to the evaluation.
const COMPLETE: u8 = u8::MAX;
const MAX_FUTILE_DEPTH: u8 = 3;
const MAX_MERIT: i32 = 1 << 10;
/// The merit that is worth one turn of walking.
const MERIT_PER_TURN: i32 = 160;

/// How often each target has proved best from each fruit, and last from anywhere else.
pub(crate) type History = [[i16; MAX_FRUIT]; MAX_FRUIT + 1];

/// What all the threads of a search share.
#[derive(Clone, Copy)]
pub(crate) struct Knowledge<'a> {
    pub terrain: &'a Terrain,
    pub network: &'a Network,
    pub table: &'a Table,
    pub tuning: &'a Tuning,
}

#[derive(Clone, Copy)]
struct Entry {
    /// Bounds on the value, one of which may be infinite.
    lower: i16,
    upper: i16,
    depth: u8,
    target: u8,
}

impl Entry {
    #[inline(always)]
    fn pack(self) -> u64 {
        let Self { lower, upper, depth, target } = self;
        u64::from(lower as u16)
            | u64::from(upper as u16) << 16
            | u64::from(depth) << 32
            | u64::from(target) << 40
    }

    #[inline(always)]
    fn unpack(bits: u64) -> Self {
        Self {
            lower: bits as i16,
            upper: (bits >> 16) as i16,
            depth: (bits >> 32) as u8,
            target: (bits >> 40) as u8,
        }
    }
}

/// The value of a result that is `turns` further off.
#[inline(always)]
fn delayed(value: i32, turns: u8) -> i32 {
    if value.abs() <= SURE {
        value
    } else {
        value.signum() * (value.abs() - i32::from(turns)).max(SURE)
    }
}

/// The bound that is `turns` further off, for which [`delayed`] gives this one.
#[inline(always)]
fn advanced(bound: i32, turns: u8) -> i32 {
    if bound.abs() < SURE { bound } else { bound + bound.signum() * i32::from(turns) }
}

impl Knowledge<'_> {
    /// The target that was last found best.
    pub fn target(&self, race: &Race) -> Option<usize> {
        let target = usize::from(Entry::unpack(self.table.get(race.key())?).target);
        (target < MAX_FRUIT && race.stakes.is_live(target)).then_some(target)
    }

    #[inline(always)]
    pub fn leg(&self, race: &Race, fruit: usize) -> Leg {
        race.after(&self.terrain.board, fruit, self.tuning.blindness as u8)
    }
}

/// One thread's search.
pub(crate) struct Searcher<'a, K> {
    kernel: K,
    pub knowledge: Knowledge<'a>,
    history: &'a mut History,
    meter: Meter<'a>,
    /// How often the evaluation has stood in for a result.
    pub guesses: u64,
}

impl<'a, K: FloatKernel> Searcher<'a, K> {
    pub fn new(
        kernel: K,
        knowledge: Knowledge<'a>,
        history: &'a mut History,
        meter: Meter<'a>,
    ) -> Self {
        Self { kernel, knowledge, history, meter, guesses: 0 }
    }

    /// The mover's expected result, after `depth` choices of either player. A result that has been
    /// seen lies a little beyond -1 or 1, and the further the sooner it comes.
    pub fn value(&mut self, race: &Race, depth: u8) -> Result<f64, Halted> {
        let value =
            call_on!(self.kernel, Self::any_node, (self, race, depth, -INFINITE, INFINITE))?;
        Ok(f64::from(value) / f64::from(SURE))
    }

    #[inline(always)]
    fn evaluate(&mut self, race: &Race) -> i32 {
        let Knowledge { terrain, network, .. } = self.knowledge;
        self.guesses += 1;
        (network.value(self.kernel, terrain, race) * SURE as f32) as i32
    }

    #[inline(always)]
    fn any_node(&mut self, race: &Race, depth: u8, alpha: i32, beta: i32) -> Result<i32, Halted> {
        self.meter.count(1);
        if let Some(result) = race.stakes.result() {
            Ok(i32::from(result) * WIN)
        } else if (race.stakes.least >= 0 && beta <= 0) || (race.stakes.most <= 0 && alpha >= 0) {
            Ok(0)
        } else if alpha >= WIN || beta <= -WIN {
            // A quicker win is known already.
            Ok(if alpha >= WIN { WIN } else { -WIN })
        } else if depth == 0 {
            Ok(self.evaluate(race))
        } else {
            self.inner_node(race, depth, alpha, beta)
        }
    }

    #[inline(always)]
    fn follow(&mut self, leg: &Leg, depth: u8, alpha: i32, beta: i32) -> Result<i32, Halted> {
        let (sign, [alpha, beta]) =
            if leg.is_swapped { (-1, [-beta, -alpha]) } else { (1, [alpha, beta]) };
        let [alpha, beta] = [advanced(alpha, leg.turns), advanced(beta, leg.turns)];
        let value = call_on!(self.kernel, Self::any_node, (self, &leg.race, depth, alpha, beta))?;
        Ok(delayed(sign * value, leg.turns))
    }

    #[inline(always)]
    fn inner_node(&mut self, race: &Race, depth: u8, alpha: i32, beta: i32) -> Result<i32, Halted> {
        self.meter.poll()?;
        let (Knowledge { table, tuning, .. }, key) = (self.knowledge, race.key());
        let entry = table.get(key).map(Entry::unpack);
        if let Some(entry) = entry.filter(|entry| entry.depth >= depth) {
            let (lower, upper) = (i32::from(entry.lower), i32::from(entry.upper));
            if lower >= beta || upper <= alpha || lower == upper {
                self.guesses += u64::from(entry.depth != COMPLETE);
                return Ok(if lower >= beta { lower } else { upper });
            }
        }
        if depth <= MAX_FUTILE_DEPTH && alpha + 1 == beta && beta < SURE {
            let (guesses, margin) =
                (self.guesses, tuning.futility * SURE as f32 * f32::from(depth));
            let value = self.evaluate(race);
            if value - margin as i32 >= beta {
                return Ok(value);
            }
            self.guesses = guesses;
        }
        let guesses = self.guesses;
        let (value, target) =
            self.best_target(race, entry.map(|it| it.target), depth, alpha, beta)?;
        let entry = Entry {
            lower: if value > alpha { value } else { -INFINITE } as i16,
            upper: if value < beta { value } else { INFINITE } as i16,
            depth: if self.guesses == guesses { COMPLETE } else { depth },
            target: entry.filter(|_| value <= alpha).map_or(target, |it| it.target),
        };
        table.put(key, entry.pack(), depth);
        Ok(value)
    }

    #[inline(always)]
    fn best_target(
        &mut self,
        race: &Race,
        hint: Option<u8>,
        depth: u8,
        mut alpha: i32,
        beta: i32,
    ) -> Result<(i32, u8), Halted> {
        let Knowledge { terrain, tuning, .. } = self.knowledge;
        let from = terrain.board.fruit_at(race.own, terrain.board.all).unwrap_or(MAX_FRUIT);
        // Each holds its cost above its fruit, so the least is the next to try.
        let mut targets = ArrayVec::<i32, MAX_FRUIT>::new();
        for fruit in members(race.stakes.live) {
            let turns = i32::from(race.own.distance(terrain.board.squares[fruit]));
            let cost = turns * MERIT_PER_TURN - i32::from(self.history[from][fruit]);
            targets.push(
                if hint == Some(fruit as u8) { -2 * MAX_MERIT } else { cost } << 8 | fruit as i32,
            );
        }
        let breadth = (tuning.breadth + tuning.widening * f32::from(depth - 1)) as usize;
        let mut best = (-INFINITE, 0);
        for tried in 0..targets.len() {
            if tried >= breadth && best.0 > -SURE {
                self.guesses += 1;
                break;
            }
            for later in tried + 1..targets.len() {
                let (first, second) = (targets[tried], targets[later]);
                (targets[tried], targets[later]) = (first.min(second), first.max(second));
            }
            let fruit = targets[tried] as u8;
            let leg = self.knowledge.leg(race, fruit.into());
            let mut value = INFINITE;
            if tried >= tuning.unreduced as usize && depth >= 3 {
                let reduction = 1 + u8::from(tried >= 3 * tuning.unreduced as usize && depth >= 5);
                value = self.follow(&leg, depth - 1 - reduction, alpha, alpha + 1)?;
            }
            if value > alpha && tried > 0 && depth > 1 && alpha + 1 < beta {
                value = self.follow(&leg, depth - 1, alpha, alpha + 1)?;
                value = if value > alpha && value < beta { INFINITE } else { value };
            } else if value > alpha {
                value = INFINITE;
            }
            if value == INFINITE {
                value = self.follow(&leg, depth - 1, alpha, beta)?;
            }
            if value > best.0 {
                (best, alpha) = ((value, fruit), alpha.max(value));
            }
            if value >= beta {
                self.reward(from, &targets[..=tried], depth);
                break;
            }
        }
        Ok(best)
    }

    /// The last of those tried was good enough, and the others were not.
    #[inline(always)]
    fn reward(&mut self, from: usize, tried: &[i32], depth: u8) {
        let size = (8 * i32::from(depth) * i32::from(depth)).min(MAX_MERIT / 4);
        for (index, &target) in tried.iter().enumerate() {
            let merit = &mut self.history[from][target as usize % MAX_FRUIT];
            let change = if index + 1 == tried.len() { size } else { -size };
            *merit += (change - i32::from(*merit) * size / MAX_MERIT) as i16;
        }
    }
}
