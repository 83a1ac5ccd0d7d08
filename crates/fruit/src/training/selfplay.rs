//! Races of the network against itself, and what each position in them was worth.

use bytemuck::Zeroable;
use rand::RngExt;
use rand::seq::IndexedRandom;
use tetrarch_core::floats::FloatKernel;
use tetrarch_core::{Limit, Random, StopSignal};
use tetrarch_search::{Budget, Meter, Table};

use crate::best::features::Terrain;
use crate::best::network::Network;
use crate::best::race::Race;
use crate::best::search::{History, Knowledge, Searcher};
use crate::best::tuning::Tuning;
use crate::board::{Board, Square, members};
use crate::stakes::Scene;

/// The share of the next position's label in a position's own.
const LAMBDA: f32 = 0.7;
/// The chance of a random target, at the start and later.
const EXPLORATION: [f64; 2] = [0.5, 0.08];
const OPENING_CHOICES: usize = 2;

pub(super) struct Game {
    pub terrain: Terrain,
    pub samples: Vec<(Race, f32)>,
}

/// A position on the line of play.
struct Visit {
    race: Race,
    value: f32,
    /// What turns the next position's value into ours, unless a random choice led there.
    sign: Option<f32>,
}

/// The nearer, the likelier, as in a search.
fn any_target(board: &Board, race: &Race, random: &mut Random) -> usize {
    let nearness =
        |&fruit: &usize| 1.0 / (2.0 + f64::from(race.own.distance(board.squares[fruit]))).powi(2);
    let targets: Vec<_> = members(race.stakes.live).collect();
    *targets.choose_weighted(random, nearness).expect("an open game has fruit")
}

/// Some steps away, as a player is between two fruit.
fn astray(board: &Board, square: Square, random: &mut Random) -> Square {
    let mut near =
        |at: u8, side: u8| at.saturating_add_signed(random.random_range(-2..=2)).min(side - 1);
    Square { x: near(square.x, board.width), y: near(square.y, board.height) }
}

pub(super) fn play(
    kernel: impl FloatKernel,
    network: &Network,
    table: &mut Table,
    depth: u8,
    random: &mut Random,
) -> Game {
    let position = super::boards::draw(random);
    let (terrain, board) = (Terrain::new(&position.board), &*position.board);
    table.clear();
    let knowledge = Knowledge { terrain: &terrain, network, table, tuning: &Tuning::default() };
    let (budget, mut history) =
        (Budget::new(Limit::None, 1, &StopSignal::default()), History::zeroed());
    let mut searcher = Searcher::new(kernel, knowledge, &mut history, Meter::new(&budget));
    let mut search = |race: &Race, depth: u8| {
        let values =
            (1..=depth).map(|depth| searcher.value(race, depth).expect("nothing halts it"));
        values.fold(0.0, |_, deeper| (deeper as f32).clamp(-1.0, 1.0))
    };
    let (mut race, mut line, mut samples) =
        (Race::of(&Scene::of(&position)), Vec::new(), Vec::new());
    while race.stakes.result().is_none() {
        let value = search(&race, depth);
        let explores = random.random_bool(EXPLORATION[usize::from(line.len() >= OPENING_CHOICES)]);
        let (best, other) = (knowledge.target(&race), any_target(board, &race, random));
        let target = best.filter(|_| !explores).unwrap_or(other);
        // Most of what a search evaluates follows a poor choice, or a step of the real game.
        let mut aside = knowledge.leg(&race, other).race.uncommitted();
        if random.random_bool(0.2) {
            aside.own = astray(board, aside.own, random);
        }
        if other != target && aside.stakes.result().is_none() {
            samples.push((aside, search(&aside, (depth - 1).max(1))));
        }
        let leg = knowledge.leg(&race, target);
        let sign = (Some(target) == best).then_some(if leg.is_swapped { -1.0 } else { 1.0 });
        line.push(Visit { race, value, sign });
        race = leg.race;
    }
    let mut label = race.stakes.result().map_or(0.0, f32::from);
    for Visit { race, value, sign } in line.into_iter().rev() {
        label = sign.map_or(value, |sign| value + LAMBDA * (sign * label - value));
        samples.push((race.uncommitted(), label));
    }
    drop(searcher);
    Game { terrain, samples }
}
