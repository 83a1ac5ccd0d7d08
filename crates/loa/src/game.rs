//! Lines of Action as the arena, the lab and the commands see it.

use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{
    Cell, Diagram, FeatureBoard, Game, Maker, Options, Outcome, Player, Problem, ReadRepertoire,
    Resources, Result, Side, SideName, Solvable, Solver, StopSignal, Variant, Verifier, with_cpu,
};
use tetrarch_records::read_repertoire;

use crate::best::LoaEngine;
use crate::classic::{self, Classic};
use crate::rules::LoaRules;
use crate::solver::LoaSolver;
use crate::{LoaMove, LoaPosition, notation, perft, verify};

/// The game of Lines of Action, on boards from 4x4 to 8x8.
#[derive(Debug, Clone, Copy)]
pub struct LinesOfAction;

impl Game for LinesOfAction {
    type Position = LoaPosition;
    type Move = LoaMove;

    const NAME: &'static str = "loa";
    const TITLE: &'static str = "Lines of Action";
    const SIDES: [SideName; 2] =
        [SideName { name: "Black", letter: 'b' }, SideName { name: "White", letter: 'w' }];
    const PASS: Option<LoaMove> = Some(LoaMove::PASS);
    const MAX_PERFT_DEPTH: u8 = 11;
    const VARIANTS: &'static [Variant] = &[
        Variant {
            name: "8x8",
            start: "1bbbbbb1/w6w/w6w/w6w/w6w/w6w/w6w/1bbbbbb1 b",
            openings: include_str!("../openings/8x8.txt"),
        },
        Variant {
            name: "6x6",
            start: "1bbbb1/w4w/w4w/w4w/w4w/1bbbb1 b",
            openings: include_str!("../openings/6x6.txt"),
        },
        Variant {
            name: "scrambled-eggs",
            start: "1wbwbwb1/b6w/w6b/b6w/w6b/b6w/w6b/1bwbwbw1 b",
            openings: include_str!("../openings/scrambled-eggs.txt"),
        },
        Variant {
            name: "7x7",
            start: "1bbbbb1/w5w/w5w/w5w/w5w/w5w/1bbbbb1 b",
            openings: include_str!("../openings/7x7.txt"),
        },
        Variant { name: "5x5", start: "1bbb1/w3w/w3w/w3w/1bbb1 b", openings: "" },
        Variant { name: "4x4", start: "1bb1/w2w/w2w/1bb1 b", openings: "" },
    ];
    const RULES: &'static [&'static str] = LoaRules::NAMES;
    const MOVE_CAP: usize = 1000;
    const PLAYERS: &'static [(&'static str, Maker<dyn Player<Self>>)] = &[
        ("best", |options, resources| Ok(Box::new(LoaEngine::new(options, resources)?))),
        ("classic", |options, resources| Ok(Box::new(Classic::new(options, resources)?))),
    ];
    const ADJUSTABLE_PLAYER: &'static str = "classic";
    // The top level varies its games.
    const OPPONENT: &'static str = "best:level=10";
    const LEVELS: u8 = 10;
    const READ_REPERTOIRE: Option<ReadRepertoire> = Some(read_repertoire::<Self>);
    const GUIDE: &'static [&'static str] = &[
        "Black moves first. A piece travels along a rank, file or diagonal, by as many squares as that whole line holds pieces.",
        "It may pass over its own side, but not over the enemy. It captures by landing on an enemy.",
        "You win when all your pieces touch in one group. Diagonal contact counts.",
    ];

    fn parse_position(text: &str) -> Result<LoaPosition> {
        text.parse()
    }

    fn under_rules(position: LoaPosition, rules: &str) -> LoaPosition {
        position.under(LoaRules::named(rules).expect("the rules are among this game's"))
    }

    fn split_moves(text: &str) -> Vec<&str> {
        notation::split_moves(text)
    }

    fn parse_move(text: &str) -> Option<LoaMove> {
        notation::parse_move(text)
    }

    fn mover(position: &LoaPosition) -> Side {
        position.board.mover
    }

    fn list_moves(position: &LoaPosition, moves: &mut impl Extend<LoaMove>) {
        moves.extend(position.legal_moves());
    }

    fn play(position: &LoaPosition, legal_move: LoaMove) -> LoaPosition {
        position.play(legal_move)
    }

    fn outcome(position: &LoaPosition) -> Option<Outcome> {
        position.outcome()
    }

    fn standing(position: &LoaPosition) -> [i32; 2] {
        position.board.placement().map(|pieces| pieces.count() as i32)
    }

    fn manner_of_ending(position: &LoaPosition) -> String {
        position.manner_of_ending().to_owned()
    }

    fn why_illegal(position: &LoaPosition, illegal_move: LoaMove) -> Option<String> {
        Some(position.why_illegal(illegal_move, Self::SIDES[position.board.mover.index()].name))
    }

    fn canonical(position: &LoaPosition) -> LoaPosition {
        position.canonical()
    }

    fn have_same_past(first: &LoaPosition, second: &LoaPosition) -> bool {
        first.has_same_past(second)
    }

    fn diagram(position: &LoaPosition, last_move: Option<LoaMove>) -> Diagram {
        let placement = position.board.placement();
        let width = position.board.size.width();
        let cell = |square: usize| Cell {
            piece: Side::BOTH.into_iter().find(|side| placement[side.index()].contains(square)),
            playable: false,
            last_move: last_move.is_some_and(|mv| [mv.from(), mv.to()].contains(&square)),
        };
        let row = |rank: usize| (rank as u8 + 1, (8 * rank..8 * rank + width).map(cell).collect());
        Diagram { rows: (0..width).rev().map(row).collect() }
    }

    fn sketch(position: &LoaPosition) -> Option<serde_json::Value> {
        Some(classic::sketch(&position.board))
    }

    fn feature_board(position: &LoaPosition) -> Option<FeatureBoard> {
        Some(classic::feature_board(&position.board))
    }

    fn perft(
        position: &LoaPosition,
        depth: u8,
        kernel: InstructionSet,
        stop: &StopSignal,
    ) -> Option<u64> {
        with_cpu!(kernel, kernel => perft::perft(kernel, position, depth, stop))
    }
}

impl Solvable for LinesOfAction {
    const HAS_MARGINS: bool = false;
    const BENCH_PROBLEMS: [&'static str; 2] =
        [include_str!("../bench/middlegames.txt"), include_str!("../bench/wins.txt")];
    const VERIFIER: Option<Verifier> = Some(verify::verify);

    fn make_solver(options: &mut Options, resources: &Resources) -> Result<Box<dyn Solver<Self>>> {
        Ok(Box::new(LoaSolver::new(options, resources)?))
    }

    fn parse_problem(line: &str) -> Result<Problem<Self>> {
        notation::parse_problem(line)
    }
}
