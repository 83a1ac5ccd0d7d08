//! The payoffs of a turn's matrix, valued by races.

use std::thread;

use tetrarch_nn::floats::FloatKernel;
use tetrarch_search::Halted;

use super::race::Race;
use super::search::RaceSearcher;
use crate::action::FruitAction;
use crate::material::ReducedState;
use crate::turn_matrix::{RowBias, TurnMatrix};

/// The value after each of `turns`, with the work shared among the searchers.
pub(super) fn values_after<K: FloatKernel>(
    searchers: &mut [RaceSearcher<K>],
    state: &ReducedState,
    turns: &[[FruitAction; 2]],
    depth: u8,
    matrix_turns: u8,
) -> Result<Vec<f64>, Halted> {
    let search_all =
        |searcher: &mut RaceSearcher<K>, turns: &[[FruitAction; 2]]| -> Result<Vec<_>, _> {
            let board = &searcher.context.extractor.board;
            turns
                .iter()
                .map(|&turn| value(searcher, &state.after(board, turn), depth, matrix_turns))
                .collect()
        };
    // Starting a thread costs more than a shallow search.
    if searchers.len() == 1 || turns.len() == 1 || depth < 4 {
        return search_all(&mut searchers[0], turns);
    }
    let chunks = turns.chunks(turns.len().div_ceil(searchers.len()));
    thread::scope(|scope| {
        let jobs = searchers
            .iter_mut()
            .zip(chunks)
            .map(|(it, chunk)| scope.spawn(move || search_all(it, chunk)));
        let found =
            jobs.collect::<Vec<_>>().into_iter().map(|job| job.join().expect("it does not panic"));
        Ok(found.collect::<Result<Vec<_>, _>>()?.concat())
    })
}

/// Serialised alpha-beta: the values if we must commit first, and if they must.
#[inline]
fn serialised_bounds<K: FloatKernel>(
    searcher: &mut RaceSearcher<K>,
    state: &ReducedState,
    depth: u8,
) -> Result<[f64; 2], Halted> {
    let lower = searcher.value(&Race::of(state), depth)?;
    let upper = -searcher.value(&Race::of(&state.swapped()), depth)?;
    Ok([lower, upper])
}

/// A value between the serialised bounds. Where those lie far apart the route matters, and up to
/// `matrix_turns` more turns are solved as matrix games.
fn value<K: FloatKernel>(
    searcher: &mut RaceSearcher<K>,
    state: &ReducedState,
    depth: u8,
    matrix_turns: u8,
) -> Result<f64, Halted> {
    let board = &searcher.context.extractor.board;
    let parameters = searcher.context.parameters;
    let [lower, upper] = serialised_bounds(searcher, state, depth)?;
    let estimate = upper + f64::from(parameters.lower_bound_weight) * (lower - upper);
    if matrix_turns == 0 || (upper - lower).abs() <= f64::from(parameters.min_bound_gap) {
        return Ok(estimate);
    }
    let mut game = TurnMatrix::unknown(board, state, estimate);
    let one_searcher = std::slice::from_mut(searcher);
    game.double_oracle(
        |_| RowBias::default(),
        |turns| values_after(one_searcher, state, turns, depth, matrix_turns - 1),
    )?;
    Ok(game.matrix.solve().value)
}
