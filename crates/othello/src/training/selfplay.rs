//! Games against itself, in which every position gets a score to learn from.

use rand::RngExt;
use rand::seq::IndexedRandom;
use tetrarch_core::cpu::Portable;
use tetrarch_core::{Random, Score};
use tetrarch_search::{Halted, MoveList, RootMove, Search, Tree};

use crate::board::Board;
use crate::endgame::{Goal, Tuning, Verdict, Worker};
use crate::kernel::Kernel;
use crate::midgame::Midgame;
use crate::network::Inputs;
use crate::square::Move;

/// From here on, positions are solved exactly.
pub(super) const SOLVED_EMPTIES: u32 = 12;
/// Nearer the end than this, a search never needs the network.
const LAST_EMPTIES: u32 = 2;
/// How much of a label comes from later in the game and not from the position's own search:
/// the lambda of temporal-difference learning.
const HINDSIGHT: f32 = 0.7;
/// Most positions in a search tree follow a blunder, so the games need some too. Each game has
/// one rate for the side that is behind and one for the side ahead. Mostly the leader errs, which
/// keeps games close, where accuracy matters.
const BLUNDER_RATES: [[f64; 2]; 5] =
    [[0.0, 0.05], [0.02, 0.2], [0.03, 0.4], [0.1, 0.5], [0.12, 0.12]];
/// The share of games in which one side only grabs discs. They show the network wipe-outs.
const GRABBING_GAMES: f64 = 0.06;
const MAX_RANDOM_OPENING: u32 = 14;

/// A position in which the mover has a move, and its score in discs.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sample {
    pub inputs: Inputs,
    pub label: f32,
}

fn most_flips(board: Board, moves: &[Move]) -> Option<Move> {
    moves.iter().copied().min_by_key(|&step| Portable.make(board, step).mover.count_ones())
}

/// A sample in its game.
struct Turn {
    sample: Sample,
    /// 1 for the first side and -1 for the second.
    side: f32,
    /// Whether the rest of the game says something about the label.
    uses_hindsight: bool,
}

/// The score and best move of a position that is too far from the end to solve.
fn searched<K: Kernel>(
    search: Search<Midgame<K>>,
    board: Board,
    moves: &[Move],
    depth: u8,
) -> (Score, Option<Move>) {
    let moves: MoveList<_> =
        moves.iter().map(|&step| RootMove { step, bonus: Score::ZERO }).collect();
    let choice = search.deepen(&board, &moves, depth, None);
    (choice.score, choice.best_move())
}

/// Plays one game, with a table that is empty.
#[inline(always)]
pub(super) fn play<K: Kernel>(
    search: Search<Midgame<K>>,
    tuning: &Tuning,
    depth: u8,
    random: &mut Random,
) -> Result<Vec<Sample>, Halted> {
    let (tree, mut solver) = (search.tree, Worker::new(search, tuning));
    let opening = random.random_range(1..=MAX_RANDOM_OPENING);
    let blunder_rates = BLUNDER_RATES[random.random_range(0..BLUNDER_RATES.len())];
    let grabber =
        random.random_bool(GRABBING_GAMES).then(|| if random.random() { 1.0 } else { -1.0 });
    let mut turns = Vec::new();
    let (mut board, mut side, mut guess) = (Board::START, 1.0, Score::ZERO);
    while board.empty_count() >= LAST_EMPTIES {
        let mut moves = MoveList::new();
        tree.moves(&board, &mut moves);
        let Some(&(mut next)) = moves.choose(random) else { break };
        if next != Move::Pass && 60 - board.empty_count() >= opening {
            let is_solved = board.empty_count() <= SOLVED_EMPTIES;
            let (score, best) = if is_solved {
                let mut verdict = Verdict::near(guess, None);
                solver.converge(Goal::Score, board, &mut verdict)?;
                (Score::from_units(verdict.score), verdict.square.map(Move::Place))
            } else {
                // With one parity of depth alone, the network could give the mover any bonus and
                // still agree with its own searches. Odd and even depths would then disagree.
                searched(search, board, &moves, depth - u8::from(random.random::<bool>()))
            };
            let blunders = random.random_bool(blunder_rates[usize::from(score > Score::ZERO)]);
            if grabber == Some(side) {
                next = most_flips(board, &moves).unwrap_or(next);
            } else if !blunders {
                next = best.unwrap_or(next);
            }
            let sample =
                Sample { inputs: Inputs::new(tree.kernel, board), label: score.units() as f32 };
            turns.push(Turn { sample, side, uses_hindsight: !is_solved && Some(next) == best });
            guess = score;
        }
        (board, side, guess) = (tree.play(&board, next), -side, -guess);
    }
    Ok(with_hindsight(turns, side * tree.estimate(&board).units() as f32))
}

/// Blends each label with the next, backwards from `later`, the final score for the first side.
fn with_hindsight(mut turns: Vec<Turn>, mut later: f32) -> Vec<Sample> {
    for Turn { sample, side, uses_hindsight } in turns.iter_mut().rev() {
        if *uses_hindsight {
            sample.label += HINDSIGHT * (*side * later - sample.label);
        }
        later = *side * sample.label;
    }
    turns.into_iter().map(|turn| turn.sample).collect()
}
