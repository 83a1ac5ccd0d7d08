//! Fits ProbCut's errors to a network, and prints the source of `src/probcut/fitted.rs`.
//!
//! The optional arguments are the number of self-play games, and the player, such as
//! `best:weights=FILE`.

use std::collections::BTreeMap;
use std::sync::Mutex;

use rand::RngExt;
use rand::seq::IndexedRandom;
use tetrarch_core::{
    Choice, Error, Game, Limit, Player, Request, Resources, Result, Seed, StopSignal,
};
use tetrarch_othello::{Othello, OthelloMove, OthelloPosition};

const USUAL_GAMES: u64 = 200;
const MAX_DEPTH: usize = 14;
/// A phase spans this many counts of empties.
const PHASE_EMPTIES: usize = 4;
/// Nearer the end than the first phase, or further from it than the last, the nearest one serves.
const MIDGAME_PHASES: std::ops::Range<usize> = 1..14;
const ENDGAME_PHASES: std::ops::Range<usize> = 2..9;
const RANDOM_PLIES: usize = 6;
/// The share of moves that are random, as most positions in a search follow a poor move.
const BLUNDER_RATE: f64 = 0.06;
const SOLVED_EMPTIES: usize = 18;
/// Beyond this, errors are larger and decide no games.
const CLOSE_SCORE: f64 = 24.0;

/// A position's scores at each depth from 0, and its final score if no blunder followed.
struct Sample {
    empties: usize,
    by_depth: Vec<f64>,
    result: Option<f64>,
}

fn empties(position: &OthelloPosition) -> usize {
    position.to_string().matches('-').count()
}

fn self_play(player: &mut dyn Player<Othello>, seed: Seed) -> Vec<Sample> {
    let stop = StopSignal::default();
    let mut random = seed.random();
    let mut position = Othello::start();
    // For each turn: its sample, and whether its move was the search's.
    let mut turns = Vec::new();
    while let Some(&random_move) = Othello::legal_moves(&position).choose(&mut random) {
        let empties = empties(&position);
        let (mut next, mut sample) = (random_move, None);
        let mut is_best = next == OthelloMove::Pass;
        if !is_best && turns.len() >= RANDOM_PLIES {
            player.new_game(seed);
            let depth = MAX_DEPTH.min(empties - 1).max(1);
            let mut by_depth = Vec::from_iter(
                player.evaluate(&position).map(|it| it.features.iter().map(|it| it.share).sum()),
            );
            // The first iteration is not reported, so it is searched alone.
            let first = player.choose(&position, &Request::new(Limit::Depth(1), &stop));
            by_depth.push(first.score.units());
            let by_depth = Mutex::new(by_depth);
            let listen = |choice: &Choice<_>| by_depth.lock().unwrap().push(choice.score.units());
            let request = Request::new(Limit::Depth(depth as u8), &stop);
            let mut choice = player.choose(&position, &request.reporting(&listen));
            if empties <= SOLVED_EMPTIES {
                choice = player.choose(&position, &Request::new(Limit::None, &stop));
            }
            let result = choice.certainty.is_exact().then(|| choice.score.units());
            sample = Some(Sample { empties, by_depth: by_depth.into_inner().unwrap(), result });
            is_best = !random.random_bool(BLUNDER_RATE);
            next = choice.best_move().filter(|_| is_best).unwrap_or(next);
        }
        turns.push((sample, is_best));
        position = Othello::play(&position, next);
    }
    let mut later = None;
    for (sample, is_best) in turns.iter_mut().rev() {
        later = later.filter(|_| *is_best).map(|score: f64| -score);
        if let Some(sample) = sample {
            sample.result = sample.result.or(later);
            later = sample.result;
        }
    }
    let samples = turns.into_iter().filter_map(|turn| turn.0);
    samples.filter(|sample| sample.by_depth[0].abs() <= CLOSE_SCORE).collect()
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (count, sum) = values.fold((0, 0.0), |(count, sum), value| (count + 1, sum + value));
    sum / f64::from(count.max(1))
}

/// The standard deviation of the errors that share a key.
fn deviations<K: Ord>(errors: impl Iterator<Item = (K, f64)>) -> Vec<(K, f64)> {
    let mut groups = BTreeMap::<K, Vec<f64>>::new();
    for (key, error) in errors {
        groups.entry(key).or_default().push(error);
    }
    let deviation = |errors: Vec<f64>| {
        let centre = mean(errors.iter().copied());
        mean(errors.iter().map(|error| (error - centre).powi(2))).sqrt()
    };
    groups.into_iter().map(|(key, errors)| (key, deviation(errors))).collect()
}

/// The shape, and the scale for it, with the least squared error in logarithms.
fn fit<K, S: Copy>(
    points: &[(K, f64)],
    shapes: impl Iterator<Item = S>,
    model: impl Fn(S, &K) -> f64,
) -> (f64, S) {
    let fitted = shapes.map(|shape| {
        let logs = points.iter().map(|(key, sigma)| (sigma.max(0.1) / model(shape, key)).ln());
        let centre = mean(logs.clone());
        (mean(logs.map(|log| (log - centre).powi(2))), centre.exp(), shape)
    });
    let (_, scale, shape) = fitted.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are shapes");
    (scale, shape)
}

fn midgame_row(samples: &[&Sample]) -> String {
    let errors = samples.iter().flat_map(|Sample { by_depth, .. }| {
        // The pairs of depths that the search compares.
        let pairs = (1..by_depth.len()).flat_map(|deep| (0..=deep / 2).map(move |it| (it, deep)));
        let pairs = pairs.filter(|(shallow, deep)| *shallow == 0 || (deep - shallow) % 2 == 0);
        pairs.map(|(shallow, deep)| ((shallow, deep), by_depth[deep] - by_depth[shallow]))
    });
    let steps = || (1..=80).map(|step| f64::from(step) / 10.0);
    let shapes = steps().flat_map(|base| steps().map(move |slope| (base, slope)));
    let (scale, (base, slope)) =
        fit(&deviations(errors), shapes, |(base, slope), &(shallow, deep)| {
            let gap = (deep - shallow) as f64;
            (gap / (gap + base + slope * shallow as f64)).sqrt()
        });
    let [odd, even] = [1, 2].map(|first| {
        mean(samples.iter().flat_map(|Sample { by_depth, .. }| {
            by_depth.iter().skip(first).step_by(2).map(|score| score - by_depth[0])
        }))
    });
    let sigma = format!("scale: {scale:.2}, base: {base:.1}, slope: {slope:.1}");
    format!("MidgameError {{ {sigma}, odd: {odd:.2}, even: {even:.2} }}")
}

fn endgame_row(samples: &[&Sample]) -> String {
    let finished = samples.iter().filter_map(|sample| Some((sample, sample.result?)));
    let bias = mean(finished.clone().map(|(sample, result)| result - sample.by_depth[0]));
    let errors = finished.flat_map(|(sample, result)| {
        let shallow = sample.by_depth.iter().take(sample.empties / 2 + 1);
        shallow.map(move |score| result - score).enumerate()
    });
    let decays = (0..=200).map(|step| f64::from(step) / 1000.0);
    let (scale, decay) =
        fit(&deviations(errors), decays, |decay, &depth| 1.0 / (1.0 + decay * depth as f64));
    format!("EndgameError {{ scale: {scale:.2}, decay: {decay:.3}, bias: {bias:.2} }}")
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let games = arguments.next().map_or(Ok(USUAL_GAMES), |text| text.parse());
    let games = games.ok().filter(|&games| games >= 20);
    let games = games.ok_or_else(|| Error::input("the number of games must be at least 20"))?;
    let spec = arguments.next().as_deref().unwrap_or("best").parse()?;
    let resources = Resources { threads: 1, book: false, ..Resources::default() };
    let mut player = Othello::player(&spec, &resources)?;
    let samples: Vec<_> = (0..games).flat_map(|game| self_play(&mut *player, Seed(game))).collect();

    println!("//! Written by `examples/fit_probcut.rs`, from {games} games.\n");
    println!("use super::{{EndgameError, MidgameError}};");
    let print_table =
        |name: &str, phases: std::ops::Range<usize>, row: fn(&[&Sample]) -> String| {
            println!("\n/// Each row is for the count of empties beside it.");
            println!("pub(super) const {}: &[(f32, {name}Error)] = &[", name.to_uppercase());
            for phase in phases {
                let in_phase = samples.iter().filter(|it| it.empties / PHASE_EMPTIES == phase);
                let middle = (phase * PHASE_EMPTIES) as f64 + (PHASE_EMPTIES - 1) as f64 / 2.0;
                println!("    ({middle:.1}, {}),", row(&Vec::from_iter(in_phase)));
            }
            println!("];");
        };
    print_table("Midgame", MIDGAME_PHASES, midgame_row);
    print_table("Endgame", ENDGAME_PHASES, endgame_row);
    Ok(())
}
