//! Principal-variation search over the targets of a race, with a transposition table, reverse
//! futility pruning, late move pruning and late move reductions.

use tetrarch_core::{Score, call_on};
use tetrarch_nn::floats::FloatKernel;
use tetrarch_search::{Estimate, EvalCache, Halted, NodeCounter, TranspositionTable};

use super::features::FeatureExtractor;
use super::move_ordering::{TargetHistory, TargetPicker};
use super::network::RaceNetwork;
use super::parameters::RaceParameters;
use super::race::{Race, Transition};
use super::tt_entry::{RaceTtEntry, SOLVED_DEPTH};
use crate::board::MAX_FRUIT;

/// The evaluation of a sure win.
const MAX_EVALUATION: i32 = 10_000;
/// A win that has been seen. Each turn until then takes one off, so that it gets collected.
const WIN: i32 = MAX_EVALUATION + 400;
const INFINITE: i32 = WIN + 1;
const MAX_REVERSE_FUTILITY_DEPTH: u8 = 3;
const MIN_LMR_DEPTH: u8 = 3;
const MIN_ASPIRATION_DEPTH: u8 = 3;
/// Half the width of the first aspiration window.
const ASPIRATION: i32 = MAX_EVALUATION / 20;

/// What all the threads of a search share.
#[derive(Clone, Copy)]
pub(crate) struct RaceContext<'a> {
    pub extractor: &'a FeatureExtractor,
    pub network: &'a RaceNetwork,
    /// For this board and network.
    pub cache: &'a EvalCache,
    pub table: &'a TranspositionTable,
    pub parameters: &'a RaceParameters,
}

/// The value of a result that is `turns` further off.
#[inline(always)]
fn value_from_child(value: i32, turns: u8) -> i32 {
    if value.abs() <= MAX_EVALUATION {
        value
    } else {
        value.signum() * (value.abs() - i32::from(turns)).max(MAX_EVALUATION)
    }
}

/// The bound that is `turns` further off, for which [`value_from_child`] gives this one.
#[inline(always)]
fn bound_to_child(bound: i32, turns: u8) -> i32 {
    if bound.abs() < MAX_EVALUATION { bound } else { bound + bound.signum() * i32::from(turns) }
}

impl RaceContext<'_> {
    /// The TT move: the target that was last found best.
    pub fn target(&self, race: &Race) -> Option<usize> {
        let target = usize::from(RaceTtEntry::unpack(self.table.get(race.key())?).target);
        (target < MAX_FRUIT && race.material.is_live(target)).then_some(target)
    }

    #[inline(always)]
    pub fn transition(&self, race: &Race, fruit: usize) -> Transition {
        race.after(&self.extractor.board, fruit, self.parameters.reaction_lag as u8)
    }
}

/// One thread's search.
pub(crate) struct RaceSearcher<'a, K> {
    kernel: K,
    pub context: RaceContext<'a>,
    history: &'a mut TargetHistory,
    counter: NodeCounter<'a>,
    /// How often the evaluation or pruning has stood in for a result. At 0, the race is solved.
    pub heuristic_count: u64,
}

impl<'a, K: FloatKernel> RaceSearcher<'a, K> {
    pub fn new(
        kernel: K,
        context: RaceContext<'a>,
        history: &'a mut TargetHistory,
        counter: NodeCounter<'a>,
    ) -> Self {
        Self { kernel, context, history, counter, heuristic_count: 0 }
    }

    /// The mover's expected result, after `depth` choices of either player. A result that has been
    /// seen lies a little beyond -1 or 1, and the further the sooner it comes.
    pub fn value(&mut self, race: &Race, depth: u8) -> Result<f64, Halted> {
        let mut margin = ASPIRATION;
        let (mut alpha, mut beta) = match self.last_estimate(race) {
            Some(last) if depth >= MIN_ASPIRATION_DEPTH => {
                ((last - margin).max(-INFINITE), (last + margin).min(INFINITE))
            }
            _ => (-INFINITE, INFINITE),
        };
        loop {
            let value =
                call_on!(self.kernel, Self::search, (&mut *self, race, depth, alpha, beta))?;
            margin = (3 * margin).min(2 * INFINITE);
            if value <= alpha {
                alpha = (value - margin).max(-INFINITE);
            } else if value >= beta {
                beta = (value + margin).min(INFINITE);
            } else {
                return Ok(f64::from(value) / f64::from(MAX_EVALUATION));
            }
        }
    }

    /// What the last search of this race gave, unless that was a bound or a result.
    fn last_estimate(&self, race: &Race) -> Option<i32> {
        let RaceTtEntry { lower, upper, .. } =
            RaceTtEntry::unpack(self.context.table.get(race.key())?);
        Some(i32::from(lower)).filter(|value| lower == upper && value.abs() < MAX_EVALUATION)
    }

    #[inline(always)]
    fn evaluate(&mut self, race: &Race) -> i32 {
        let RaceContext { extractor, network, cache, .. } = self.context;
        self.heuristic_count += 1;
        let key = race.uncommitted().key();
        if let Some(known) = cache.get(key) {
            return known.score.hundredths();
        }
        let value = (network.value(self.kernel, extractor, race) * MAX_EVALUATION as f32) as i32;
        cache.put(key, Estimate { score: Score::from_hundredths(value), uncertainty: 0 });
        value
    }

    #[inline(always)]
    fn search(&mut self, race: &Race, depth: u8, alpha: i32, beta: i32) -> Result<i32, Halted> {
        self.counter.count(1);
        if let Some(result) = race.material.result() {
            return Ok(i32::from(result) * WIN);
        }
        if let Some(value) = draw_bound_cutoff(race, alpha, beta) {
            return Ok(value);
        }
        if let Some(value) = mate_distance_pruning(alpha, beta) {
            return Ok(value);
        }
        if depth == 0 {
            return Ok(self.evaluate(race));
        }
        self.search_interior(race, depth, alpha, beta)
    }

    /// Negamax, but that a player may choose several times in a row.
    #[inline(always)]
    fn search_child(
        &mut self,
        transition: &Transition,
        depth: u8,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Halted> {
        let (sign, alpha, beta) =
            if transition.is_swapped { (-1, -beta, -alpha) } else { (1, alpha, beta) };
        let alpha = bound_to_child(alpha, transition.turns);
        let beta = bound_to_child(beta, transition.turns);
        let value =
            call_on!(self.kernel, Self::search, (self, &transition.race, depth, alpha, beta))?;
        Ok(value_from_child(sign * value, transition.turns))
    }

    #[inline(always)]
    fn search_interior(
        &mut self,
        race: &Race,
        depth: u8,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Halted> {
        self.counter.poll()?;
        let table = self.context.table;
        let key = race.key();
        let entry = table.get(key).map(RaceTtEntry::unpack);
        if let Some(entry) = entry
            && let Some(value) = self.transposition_cutoff(entry, depth, alpha, beta)
        {
            return Ok(value);
        }
        if let Some(value) = self.reverse_futility_pruning(race, depth, alpha, beta) {
            return Ok(value);
        }
        let heuristics_before = self.heuristic_count;
        let tt_move = entry.map(|entry| entry.target);
        let (value, target) = self.search_targets(race, tt_move, depth, alpha, beta)?;
        let entry = RaceTtEntry {
            lower: if value > alpha { value } else { -INFINITE } as i16,
            upper: if value < beta { value } else { INFINITE } as i16,
            depth: if self.heuristic_count == heuristics_before { SOLVED_DEPTH } else { depth },
            // A fail-low finds no best move, so the old one stays.
            target: if value <= alpha { tt_move.unwrap_or(target) } else { target },
        };
        table.put(key, entry.pack(), depth);
        Ok(value)
    }

    #[inline(always)]
    fn transposition_cutoff(
        &mut self,
        entry: RaceTtEntry,
        depth: u8,
        alpha: i32,
        beta: i32,
    ) -> Option<i32> {
        let lower = i32::from(entry.lower);
        let upper = i32::from(entry.upper);
        if entry.depth >= depth && (lower >= beta || upper <= alpha || lower == upper) {
            self.heuristic_count += u64::from(entry.depth != SOLVED_DEPTH);
            return Some(if lower >= beta { lower } else { upper });
        }
        None
    }

    /// Near the horizon, a null-window node fails high if its static value is far above beta.
    #[inline(always)]
    fn reverse_futility_pruning(
        &mut self,
        race: &Race,
        depth: u8,
        alpha: i32,
        beta: i32,
    ) -> Option<i32> {
        if depth > MAX_REVERSE_FUTILITY_DEPTH || alpha + 1 != beta || beta >= MAX_EVALUATION {
            return None;
        }
        let margin = self.context.parameters.reverse_futility_margin
            * MAX_EVALUATION as f32
            * f32::from(depth);
        let heuristics_before = self.heuristic_count;
        let value = self.evaluate(race);
        if value - margin as i32 >= beta {
            return Some(value);
        }
        // The evaluation has had no effect on the result.
        self.heuristic_count = heuristics_before;
        None
    }

    /// The move loop. Returns the best value, and its target.
    #[inline(always)]
    fn search_targets(
        &mut self,
        race: &Race,
        tt_move: Option<u8>,
        depth: u8,
        mut alpha: i32,
        beta: i32,
    ) -> Result<(i32, u8), Halted> {
        let RaceContext { extractor, parameters, .. } = self.context;
        let mut picker = TargetPicker::new(&extractor.board, race);
        picker.score_targets(&extractor.board, race, self.history, tt_move);
        let move_limit = late_move_pruning_limit(parameters, depth);
        let mut best_value = -INFINITE;
        let mut best_target = 0;
        for index in 0..picker.len() {
            // While every target so far loses, a late one may be the only defence.
            if index >= move_limit && best_value > -MAX_EVALUATION {
                self.heuristic_count += 1;
                break;
            }
            let target = picker.pick(index);
            let transition = self.context.transition(race, target.into());
            let value = self.principal_variation_search(&transition, index, depth, alpha, beta)?;
            if value > best_value {
                best_value = value;
                best_target = target;
                alpha = alpha.max(value);
            }
            if value >= beta {
                picker.update_history(self.history, index, depth);
                break;
            }
        }
        Ok((best_value, best_target))
    }

    /// Searches the target at `index` in the move order: reduced, then with a null window, and
    /// then in full, for as long as it beats alpha.
    #[inline(always)]
    fn principal_variation_search(
        &mut self,
        transition: &Transition,
        index: usize,
        depth: u8,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Halted> {
        let reduction = late_move_reduction(self.context.parameters, index, depth);
        if reduction > 0 {
            let value = self.search_child(transition, depth - 1 - reduction, alpha, alpha + 1)?;
            if value <= alpha {
                return Ok(value);
            }
        }
        if index > 0 && depth > 1 && alpha + 1 < beta {
            let value = self.search_child(transition, depth - 1, alpha, alpha + 1)?;
            if value <= alpha || value >= beta {
                return Ok(value);
            }
        }
        self.search_child(transition, depth - 1, alpha, beta)
    }
}

/// A player who is sure of a tie cannot score below 0, nor its opponent above.
#[inline(always)]
fn draw_bound_cutoff(race: &Race, alpha: i32, beta: i32) -> Option<i32> {
    let fails_high = race.material.least >= 0 && beta <= 0;
    let fails_low = race.material.most <= 0 && alpha >= 0;
    (fails_high || fails_low).then_some(0)
}

/// Nothing here can matter if a quicker win is known already.
#[inline(always)]
fn mate_distance_pruning(alpha: i32, beta: i32) -> Option<i32> {
    if alpha >= WIN {
        Some(WIN)
    } else if beta <= -WIN {
        Some(-WIN)
    } else {
        None
    }
}

/// The number of targets that are searched at all.
#[inline(always)]
fn late_move_pruning_limit(parameters: &RaceParameters, depth: u8) -> usize {
    (parameters.lmp_base + parameters.lmp_per_depth * f32::from(depth - 1)) as usize
}

/// Late move reductions (LMR): the plies taken off the target at `index` in the move order.
#[inline(always)]
fn late_move_reduction(parameters: &RaceParameters, index: usize, depth: u8) -> u8 {
    if index < parameters.lmr_full_depth_moves as usize || depth < MIN_LMR_DEPTH {
        return 0;
    }
    let product = (depth.ilog2() as f32 + 0.3) * ((index + 1).ilog2() as f32 + 0.2);
    ((parameters.lmr_factor * product) as u8).min(depth - 2)
}
