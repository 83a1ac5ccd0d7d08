//! Races of the network against itself, and what each position in them was worth.

use bytemuck::Zeroable;
use rand::RngExt;
use rand::seq::IndexedRandom;
use tetrarch_core::{Limit, Random, StopSignal};
use tetrarch_nn::floats::FloatKernel;
use tetrarch_search::{EvalCache, NodeCounter, SearchBudget, TranspositionTable};

use super::sample::RaceSample;
use crate::best::features::FeatureExtractor;
use crate::best::move_ordering::TargetHistory;
use crate::best::network::RaceNetwork;
use crate::best::parameters::RaceParameters;
use crate::best::race::Race;
use crate::best::search::{RaceContext, RaceSearcher};
use crate::board::{Coord, FruitBoard, set_bits};
use crate::material::ReducedState;

/// The λ of TD(λ): the share of the next position's label in a position's own.
const LAMBDA: f32 = 0.7;
/// ε-greedy exploration: the probability of a random target, at the start and later.
const OPENING_EPSILON: f64 = 0.5;
const EPSILON: f64 = 0.08;
const OPENING_CHOICES: usize = 2;
const CACHE_BITS: u32 = 12;
/// The share of off-policy positions whose mover is put a few steps away.
const JITTERED_SHARE: f64 = 0.2;

/// A position on the line of play.
struct RaceStep {
    race: Race,
    value: f32,
    /// What turns the next position's value into ours, unless a random choice led there.
    sign: Option<f32>,
}

/// The nearer, the likelier, as in a search.
fn random_target(board: &FruitBoard, race: &Race, random: &mut Random) -> usize {
    let nearness =
        |&fruit: &usize| 1.0 / (2.0 + f64::from(race.own.distance(board.squares[fruit]))).powi(2);
    let targets: Vec<_> = set_bits(race.material.live).collect();
    *targets.choose_weighted(random, nearness).expect("an open game has fruit")
}

/// Some steps away, as a player is between two fruit.
fn jitter(board: &FruitBoard, square: Coord, random: &mut Random) -> Coord {
    let mut near =
        |at: u8, side: u8| at.saturating_add_signed(random.random_range(-2..=2)).min(side - 1);
    Coord { x: near(square.x, board.width), y: near(square.y, board.height) }
}

/// Labels each step with its λ-return, backwards from the result. The trace is cut where a random
/// target was played, as in Watkins's Q(λ).
fn label_by_td_lambda(
    extractor: &FeatureExtractor,
    trajectory: Vec<RaceStep>,
    result: f32,
    samples: &mut Vec<RaceSample>,
) {
    let mut label = result;
    for RaceStep { race, value, sign } in trajectory.into_iter().rev() {
        label = match sign {
            Some(sign) => value + LAMBDA * (sign * label - value),
            None => value,
        };
        samples.push(RaceSample::new(extractor, &race.uncommitted(), label));
    }
}

pub(super) fn play(
    kernel: impl FloatKernel,
    network: &RaceNetwork,
    table: &mut TranspositionTable,
    depth: u8,
    random: &mut Random,
) -> Vec<RaceSample> {
    let position = super::boards::draw(random);
    let extractor = FeatureExtractor::new(&position.board);
    let board = &*position.board;
    table.clear();
    let context = RaceContext {
        extractor: &extractor,
        network,
        cache: &EvalCache::new(CACHE_BITS),
        table,
        parameters: &RaceParameters::default(),
    };
    let budget = SearchBudget::new(Limit::None, 1, &StopSignal::default());
    let mut history = TargetHistory::zeroed();
    let mut searcher = RaceSearcher::new(kernel, context, &mut history, NodeCounter::new(&budget));
    let mut search = |race: &Race, depth: u8| {
        let mut value = 0.0;
        for depth in 1..=depth {
            value = searcher.value(race, depth).expect("nothing halts it");
        }
        (value as f32).clamp(-1.0, 1.0)
    };
    let mut race = Race::of(&ReducedState::of(&position));
    let mut trajectory = Vec::new();
    let mut samples = Vec::new();
    while race.material.result().is_none() {
        let value = search(&race, depth);
        let epsilon = if trajectory.len() < OPENING_CHOICES { OPENING_EPSILON } else { EPSILON };
        let explores = random.random_bool(epsilon);
        let best = context.target(&race);
        let other = random_target(board, &race, random);
        let target = best.filter(|_| !explores).unwrap_or(other);
        // Most of what a search evaluates follows a poor choice, or a step of the real game.
        let mut off_policy = context.transition(&race, other).race.uncommitted();
        if random.random_bool(JITTERED_SHARE) {
            off_policy.own = jitter(board, off_policy.own, random);
        }
        if other != target && off_policy.material.result().is_none() {
            let label = search(&off_policy, (depth - 1).max(1));
            samples.push(RaceSample::new(&extractor, &off_policy, label));
        }
        let transition = context.transition(&race, target);
        let sign = (Some(target) == best).then_some(if transition.is_swapped { -1.0 } else { 1.0 });
        trajectory.push(RaceStep { race, value, sign });
        race = transition.race;
    }
    let result = race.material.result().map_or(0.0, f32::from);
    label_by_td_lambda(&extractor, trajectory, result, &mut samples);
    samples
}
