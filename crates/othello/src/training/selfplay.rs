//! Self-play games, in which every position is labelled by TD(λ) or by the solver.

use bytemuck::{Pod, Zeroable};
use rand::RngExt;
use rand::seq::IndexedRandom;
use tetrarch_core::cpu::Portable;
use tetrarch_core::{Bitboard, Random, Score};
use tetrarch_search::{GameTree, Halted, IterativeDeepening, MoveList, RootMove};

use crate::board::OthelloBoard;
use crate::endgame::{EndgameConfig, EndgameThread, RootResult, SolveMode};
use crate::kernel::OthelloKernel;
use crate::midgame::MidgameTree;
use crate::network::PatternInputs;
use crate::square::OthelloMove;

/// Positions with so few empties are solved exactly, whatever the depth.
pub(super) const ALWAYS_SOLVED: u32 = 12;
/// A solve costs about as much as a search that is this many plies shallower.
const SOLVED_BEYOND_DEPTH: u32 = 6;
const MAX_SOLVED: u32 = 20;
/// Nearer the end than this, a search never needs the network.
const LAST_EMPTIES: u32 = 2;
/// The λ of TD(λ): the share of a label that comes from the next position's, and not from the
/// position's own search.
const TD_LAMBDA: f32 = 0.7;
/// Most positions in a search tree follow a blunder, so the games need some too. Each game has
/// one rate for the side that is behind and one for the side ahead. Mostly the leader errs, which
/// keeps games close, where accuracy matters.
const BLUNDER_RATES: [[f64; 2]; 7] =
    [[0.0, 0.0], [0.0, 0.02], [0.0, 0.05], [0.02, 0.2], [0.03, 0.4], [0.1, 0.5], [0.12, 0.12]];
/// The share of games in which one side plays greedily. They show the network wipe-outs.
const GREEDY_GAMES: f64 = 0.06;
const MAX_RANDOM_OPENING: u32 = 14;

/// A position in which the mover has a move.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct OthelloSample {
    /// The [`PatternInputs::sets`].
    pub(super) bitboards: [Bitboard; 4],
    /// In discs, for the mover.
    pub(super) label: f32,
    /// That of the position's own search.
    score: f32,
}

impl OthelloSample {
    #[inline(always)]
    pub(super) fn inputs(&self) -> PatternInputs {
        let [mover, opponent, moves, replies] = self.bitboards;
        PatternInputs { board: OthelloBoard { mover, opponent }, moves, replies }
    }
}

fn most_flips(board: OthelloBoard, moves: &[OthelloMove]) -> Option<OthelloMove> {
    moves.iter().copied().min_by_key(|&mv| Portable.make(board, mv).mover.count())
}

/// A sample in its game.
struct PlayedSample {
    sample: OthelloSample,
    /// 1 for the first side and -1 for the second.
    side: f32,
    /// Whether the label takes a share of the next one. A blunder or an exact score cuts the trace.
    continues_trace: bool,
}

/// The score and best move of a position that is too far from the end to solve.
fn searched<K: OthelloKernel>(
    search: IterativeDeepening<MidgameTree<K>>,
    board: OthelloBoard,
    moves: &[OthelloMove],
    depth: u8,
) -> (Score, Option<OthelloMove>) {
    let moves: MoveList<_> = moves.iter().copied().map(RootMove::new).collect();
    let choice = search.deepen(&board, &moves, depth, None);
    (choice.score, choice.best_move())
}

/// Plays one game, with a TT that is empty.
#[inline(always)]
pub(super) fn play<K: OthelloKernel>(
    search: IterativeDeepening<MidgameTree<K>>,
    endgame_config: &EndgameConfig,
    depth: u8,
    random: &mut Random,
) -> Result<Vec<OthelloSample>, Halted> {
    let tree = search.tree;
    let mut solver = EndgameThread::new(search, endgame_config);
    let opening = random.random_range(1..=MAX_RANDOM_OPENING);
    let blunder_rates = BLUNDER_RATES[random.random_range(0..BLUNDER_RATES.len())];
    let greedy_side =
        random.random_bool(GREEDY_GAMES).then(|| if random.random() { 1.0 } else { -1.0 });
    let solved_empties = (u32::from(depth) + SOLVED_BEYOND_DEPTH).clamp(ALWAYS_SOLVED, MAX_SOLVED);
    let mut turns = Vec::new();
    let mut board = OthelloBoard::START;
    let mut side = 1.0;
    let mut guess = Score::ZERO;
    while board.empty_count() >= LAST_EMPTIES {
        let mut moves = MoveList::new();
        tree.moves(&board, &mut moves);
        let Some(&(mut next)) = moves.choose(random) else { break };
        if next != OthelloMove::Pass && 60 - board.empty_count() >= opening {
            let is_solved = board.empty_count() <= solved_empties;
            let (score, best) = if is_solved {
                let mut result = RootResult::near(guess, None);
                solver.mtdf(SolveMode::Exact, board, &mut result)?;
                (Score::from_units(result.score), result.square.map(OthelloMove::Place))
            } else {
                // With one parity of depth alone, the network could give the mover any bonus and
                // still agree with its own searches. Odd and even depths would then disagree.
                searched(search, board, &moves, depth - u8::from(random.random::<bool>()))
            };
            let blunders = random.random_bool(blunder_rates[usize::from(score > Score::ZERO)]);
            if greedy_side == Some(side) {
                next = most_flips(board, &moves).unwrap_or(next);
            } else if !blunders {
                next = best.unwrap_or(next);
            }
            let label = score.units() as f32;
            let bitboards = PatternInputs::new(tree.kernel, board).sets();
            let sample = OthelloSample { bitboards, label, score: label };
            turns.push(PlayedSample {
                sample,
                side,
                continues_trace: !is_solved && Some(next) == best,
            });
            guess = score;
        }
        board = tree.play(&board, next);
        side = -side;
        guess = -guess;
    }
    Ok(td_lambda_returns(turns, side * tree.static_eval(&board).units() as f32))
}

/// Turns the labels into λ-returns, backwards from `later`, the final score for the first side.
fn td_lambda_returns(mut turns: Vec<PlayedSample>, mut later: f32) -> Vec<OthelloSample> {
    for PlayedSample { sample, side, continues_trace } in turns.iter_mut().rev() {
        if *continues_trace {
            sample.label += TD_LAMBDA * (*side * later - sample.label);
        }
        later = *side * sample.label;
    }
    turns.into_iter().map(|turn| turn.sample).collect()
}
