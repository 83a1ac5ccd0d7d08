//! The search on a made-up game with transpositions, against plain minimax.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tetrarch_core::{Choice, Limit, Score, StopSignal};
use tetrarch_search::{
    GameTree, IterativeDeepening, Key, LmrStyle, LmrTree, MoveList, ProbCutStyle, ProbCutTree,
    RootMove, SearchBudget, TranspositionTable,
};

/// Each move adds to a sum, so the order of moves does not matter and lines often meet.
#[derive(Clone, Copy)]
struct SumGame<Style>(Style);

#[derive(Clone, Copy)]
struct SumNode {
    sum: u64,
    ply: u64,
}

fn scramble(node: &SumNode) -> u64 {
    let mixed = (node.sum ^ node.ply << 40).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0xd1b5_4a32_d192_ed03) >> 32
}

/// The same game in each style.
macro_rules! impl_tree {
    ($style:ty) => {
        impl GameTree for SumGame<$style> {
            type Node = SumNode;
            type Move = u64;
            type ThreadData = ();
            type Style = $style;

            const MOVE_INDICES: usize = 8;
            const ASPIRATION: Score = Score::from_units(1);

            fn moves(self, node: &SumNode, list: &mut MoveList<u64>) {
                list.extend(0..scramble(node) % 7);
            }

            fn play(self, node: &SumNode, mv: u64) -> SumNode {
                SumNode { sum: node.sum + mv.pow(3), ply: node.ply + 1 }
            }

            fn evaluate(self, (): &mut (), node: &SumNode) -> Score {
                Score::from_hundredths((scramble(node) % 2001) as i32 - 1000)
            }

            fn key(self, node: &SumNode) -> Key {
                Key::from_words(node.sum, node.ply, 0)
            }

            fn move_index(mv: u64) -> usize {
                mv as usize
            }
        }
    };
}

impl_tree!(ProbCutStyle);
impl_tree!(LmrStyle);
impl ProbCutTree for SumGame<ProbCutStyle> {}
impl LmrTree for SumGame<LmrStyle> {}

const GAME: SumGame<ProbCutStyle> = SumGame(ProbCutStyle);

fn moves(node: &SumNode) -> MoveList<u64> {
    let mut list = MoveList::new();
    GAME.moves(node, &mut list);
    list
}

fn minimax(node: &SumNode, depth: u8) -> Score {
    let children = moves(node).into_iter().filter(|_| depth > 0);
    let scores = children.map(|mv| -minimax(&GAME.play(node, mv), depth - 1));
    scores.max().unwrap_or_else(|| GAME.evaluate(&mut (), node))
}

fn search(
    tree: impl GameTree<Node = SumNode, Move = u64>,
    node: &SumNode,
    depth: u8,
    threads: usize,
    bonus: impl Fn(u64) -> Score,
) -> Choice<u64> {
    let moves: Vec<_> =
        moves(node).into_iter().map(|mv| RootMove { mv, bonus: bonus(mv) }).collect();
    let tt = TranspositionTable::new(1).unwrap();
    let budget = SearchBudget::new(Limit::None, 0, &StopSignal::default());
    IterativeDeepening { tree, tt: &tt, budget: &budget, threads }.deepen(node, &moves, depth, None)
}

#[test]
fn the_score_and_the_move_equal_minimax_on_any_number_of_threads() {
    for root in 0..120 {
        let node = SumNode { sum: root * 10_000, ply: 0 };
        let depth = 1 + root as u8 % 11;
        let expected = minimax(&node, depth);
        let both_styles = |threads| {
            let none = |_| Score::ZERO;
            [
                search(GAME, &node, depth, threads, none),
                search(SumGame(LmrStyle), &node, depth, threads, none),
            ]
            .map(|choice| (threads, choice))
        };
        for (threads, choice) in [1, 3].into_iter().flat_map(both_styles) {
            assert_eq!(choice.score, expected, "root {root}, {threads} threads");
            if let Some(mv) = choice.best_move() {
                assert_eq!(-minimax(&GAME.play(&node, mv), depth - 1), expected);
            }
        }
    }
}

#[test]
fn a_panic_ends_the_helpers_of_an_endless_search() {
    let mut roots = (0..).map(|root| SumNode { sum: root * 10_000, ply: 0 });
    let node = roots.find(|node| moves(node).len() == 6).unwrap();
    let root_move = |mv| RootMove { mv, bonus: Score::ZERO };
    let moves: Vec<_> = moves(&node).into_iter().map(root_move).collect();
    let tt = TranspositionTable::new(1).unwrap();
    let budget = SearchBudget::new(Limit::None, 0, &StopSignal::default());
    let search = IterativeDeepening { tree: GAME, tt: &tt, budget: &budget, threads: 3 };
    let listener = |choice: &Choice<u64>| assert!(choice.depth < 9, "a bug in a listener");
    let deepen = || search.deepen(&node, &moves, 100, Some(&listener));
    assert!(catch_unwind(AssertUnwindSafe(deepen)).is_err());
}

#[test]
fn a_bonus_sways_the_choice_but_not_the_reported_score() {
    let bonus = |mv: u64| Score::from_units(3 * mv as i32);
    for root in 0..100 {
        let node = SumNode { sum: root * 10_000, ply: 0 };
        let value = |mv| -minimax(&GAME.play(&node, mv), 4);
        let choice = search(GAME, &node, 5, 1, bonus);
        let best = moves(&node).into_iter().map(|mv| value(mv) + bonus(mv)).max();
        assert_eq!(choice.best_move().map(|mv| choice.score + bonus(mv)), best);
        assert!(choice.best_move().is_none_or(|mv| value(mv) == choice.score));
    }
}
