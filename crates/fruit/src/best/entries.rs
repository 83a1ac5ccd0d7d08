//! The entries of a turn's matrix, valued by races.

use std::thread;

use tetrarch_core::floats::FloatKernel;
use tetrarch_search::Halted;

use super::race::Race;
use super::search::Searcher;
use crate::stakes::Scene;
use crate::step::Step;
use crate::turn_game::{Tilt, TurnGame};

/// The value after each of `turns`, with the work shared among the searchers.
pub(super) fn values_after<K: FloatKernel>(
    searchers: &mut [Searcher<K>],
    scene: &Scene,
    turns: &[[Step; 2]],
    depth: u8,
    matrices: u8,
) -> Result<Vec<f64>, Halted> {
    let each = |searcher: &mut Searcher<K>, turns: &[[Step; 2]]| -> Result<Vec<_>, _> {
        let board = &searcher.knowledge.terrain.board;
        turns
            .iter()
            .map(|&turn| value(searcher, &scene.after(board, turn), depth, matrices))
            .collect()
    };
    // Starting a thread costs more than a shallow search.
    if searchers.len() == 1 || turns.len() == 1 || depth < 4 {
        return each(&mut searchers[0], turns);
    }
    let shares = turns.chunks(turns.len().div_ceil(searchers.len()));
    thread::scope(|scope| {
        let jobs = searchers
            .iter_mut()
            .zip(shares)
            .map(|(it, share)| scope.spawn(move || each(it, share)));
        let found =
            jobs.collect::<Vec<_>>().into_iter().map(|job| job.join().expect("it does not panic"));
        Ok(found.collect::<Result<Vec<_>, _>>()?.concat())
    })
}

/// Between the serialized bounds: the values if we must commit first, and if they must. Where
/// those lie far apart the route matters, and up to `matrices` more turns are solved step by step.
fn value<K: FloatKernel>(
    searcher: &mut Searcher<K>,
    scene: &Scene,
    depth: u8,
    matrices: u8,
) -> Result<f64, Halted> {
    let (board, tuning) = (&searcher.knowledge.terrain.board, searcher.knowledge.tuning);
    let lower = searcher.value(&Race::of(scene), depth)?;
    let upper = -searcher.value(&Race::of(&scene.swapped()), depth)?;
    let between = upper + f64::from(tuning.caution) * (lower - upper);
    if matrices == 0 || (upper - lower).abs() <= f64::from(tuning.gap) {
        return Ok(between);
    }
    let (mut game, alone) =
        (TurnGame::unknown(board, scene, between), std::slice::from_mut(searcher));
    game.renew(
        |_| Tilt::default(),
        |turns| values_after(alone, scene, turns, depth, matrices - 1),
    )?;
    Ok(game.matrix.solve().value)
}
