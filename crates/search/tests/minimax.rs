//! The search on a made-up game with transpositions, against plain minimax.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tetrarch_core::{Choice, Limit, Score, StopSignal};
use tetrarch_search::{Budget, Key, MoveList, RootMove, Search, Style, Table, Tree};

/// Each move adds to a sum, so the order of moves does not matter and lines often meet.
#[derive(Clone, Copy)]
struct Sums<const REDUCING: bool>;

#[derive(Clone, Copy)]
struct Node {
    sum: u64,
    ply: u64,
}

fn scramble(node: &Node) -> u64 {
    let mixed = (node.sum ^ node.ply << 40).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0xd1b5_4a32_d192_ed03) >> 32
}

impl<const REDUCING: bool> Tree for Sums<REDUCING> {
    type Node = Node;
    type Move = u64;
    type Scratch = ();

    const STYLE: Style = if REDUCING { Style::Reducing } else { Style::Probing };
    const MOVE_INDICES: usize = 8;
    const ASPIRATION: Score = Score::from_units(1);

    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    fn moves(self, node: &Node, list: &mut MoveList<u64>) {
        list.extend(0..scramble(node) % 7);
    }

    fn play(self, node: &Node, step: u64) -> Node {
        Node { sum: node.sum + step.pow(3), ply: node.ply + 1 }
    }

    fn evaluate(self, (): &mut (), node: &Node) -> Score {
        Score::from_hundredths((scramble(node) % 2001) as i32 - 1000)
    }

    fn key(self, node: &Node) -> Key {
        Key::from_words(node.sum, node.ply, 0)
    }

    fn move_index(step: u64) -> usize {
        step as usize
    }
}

const GAME: Sums<false> = Sums;

fn moves(node: &Node) -> MoveList<u64> {
    let mut list = MoveList::new();
    GAME.moves(node, &mut list);
    list
}

fn minimax(node: &Node, depth: u8) -> Score {
    let children = moves(node).into_iter().filter(|_| depth > 0);
    let scores = children.map(|step| -minimax(&GAME.play(node, step), depth - 1));
    scores.max().unwrap_or_else(|| GAME.evaluate(&mut (), node))
}

fn search<const REDUCING: bool>(
    node: &Node,
    depth: u8,
    threads: usize,
    bonus: impl Fn(u64) -> Score,
) -> Choice<u64> {
    let moves: Vec<_> =
        moves(node).into_iter().map(|step| RootMove { step, bonus: bonus(step) }).collect();
    let (table, budget) =
        (Table::new(1).unwrap(), Budget::new(Limit::None, 0, &StopSignal::default()));
    Search { tree: Sums::<REDUCING>, table: &table, budget: &budget, threads }
        .deepen(node, &moves, depth, None)
}

#[test]
fn the_score_and_the_move_equal_minimax_on_any_number_of_threads() {
    for root in 0..120 {
        let (node, depth) = (Node { sum: root * 10_000, ply: 0 }, 1 + root as u8 % 11);
        let expected = minimax(&node, depth);
        let both_styles = |threads| {
            let none = |_| Score::ZERO;
            [
                search::<false>(&node, depth, threads, none),
                search::<true>(&node, depth, threads, none),
            ]
            .map(|choice| (threads, choice))
        };
        for (threads, choice) in [1, 3].into_iter().flat_map(both_styles) {
            assert_eq!(choice.score, expected, "root {root}, {threads} threads");
            if let Some(step) = choice.best_move() {
                assert_eq!(-minimax(&GAME.play(&node, step), depth - 1), expected);
            }
        }
    }
}

#[test]
fn a_panic_ends_the_helpers_of_an_endless_search() {
    let mut roots = (0..).map(|root| Node { sum: root * 10_000, ply: 0 });
    let node = roots.find(|node| moves(node).len() == 6).unwrap();
    let root_move = |step| RootMove { step, bonus: Score::ZERO };
    let moves: Vec<_> = moves(&node).into_iter().map(root_move).collect();
    let table = Table::new(1).unwrap();
    let budget = Budget::new(Limit::None, 0, &StopSignal::default());
    let search = Search { tree: GAME, table: &table, budget: &budget, threads: 3 };
    let listener = |choice: &Choice<u64>| assert!(choice.depth < 9, "a bug in a listener");
    let deepen = || search.deepen(&node, &moves, 100, Some(&listener));
    assert!(catch_unwind(AssertUnwindSafe(deepen)).is_err());
}

#[test]
fn a_bonus_sways_the_choice_but_not_the_reported_score() {
    let bonus = |step: u64| Score::from_units(3 * step as i32);
    for root in 0..100 {
        let node = Node { sum: root * 10_000, ply: 0 };
        let value = |step| -minimax(&GAME.play(&node, step), 4);
        let choice = search::<false>(&node, 5, 1, bonus);
        let best = moves(&node).into_iter().map(|step| value(step) + bonus(step)).max();
        assert_eq!(choice.best_move().map(|step| choice.score + bonus(step)), best);
        assert!(choice.best_move().is_none_or(|step| value(step) == choice.score));
    }
}
