//! Othello as the arena, the lab and the commands see it.

use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{
    BookMaker, Booked, Cell, Diagram, FeatureBoard, Game, Maker, Options, Outcome, Player, Problem,
    Protocol, ReadRepertoire, Resources, Result, Scale, Seed, Side, SideName, Solvable, Solver,
    StopSignal, Variant, with_cpu,
};
use tetrarch_records::read_repertoire;

use crate::classic::{self, Classic};
use crate::players::{GreedyPlayer, OthelloEngine};
use crate::{
    OthelloMove, OthelloPosition, OthelloSquare, book, notation, obf, opening_names, perft,
};

/// The game of Othello on the 8x8 board.
#[derive(Debug, Clone, Copy)]
pub struct Othello;

impl Game for Othello {
    type Position = OthelloPosition;
    type Move = OthelloMove;

    const NAME: &'static str = "othello";
    const TITLE: &'static str = "Othello";
    const SIDES: [SideName; 2] =
        [SideName { name: "Black", letter: 'X' }, SideName { name: "White", letter: 'O' }];
    const PASS: Option<OthelloMove> = Some(OthelloMove::Pass);
    const MAX_PERFT_DEPTH: u8 = 20;
    const PROTOCOLS: &'static [Protocol] = Protocol::ALL;
    const BENCH_PERFT_DEPTH: u8 = 10;
    const VARIANTS: &'static [Variant] = &[Variant {
        name: "8x8",
        start: "---------------------------OX------XO--------------------------- X",
        openings: include_str!("../openings.txt"),
    }];
    const PLAYERS: &'static [(&'static str, Maker<dyn Player<Self>>)] = &[
        ("best", |options, resources| Ok(Box::new(OthelloEngine::new(options, resources)?))),
        ("greedy", |_, _| Ok(Box::new(GreedyPlayer::greedy()))),
        ("net-flips", |options, _| Ok(Box::new(GreedyPlayer::net_flips(options)?))),
        ("classic", |options, resources| Ok(Box::new(Classic::new(options, resources)?))),
    ];
    // The top level varies its games.
    const OPPONENT: &'static str = "best:level=10";
    const LEVELS: u8 = 10;
    const GUIDE: &'static [&'static str] = &[
        "Black moves first. Place a disc so that a straight line of the other side's discs lies between it and one of yours.",
        "Every line that you close in this way is turned over.",
        "If you have no such move, you pass.",
        "When neither side can move, whoever has more discs wins.",
    ];
    const SCALE: Scale = Scale { unit: "discs", mistake: 4.0, greatest: 64.0 };
    const REVIEW_NODES: u64 = 20_000_000;
    const PHASE_PLIES: [usize; 2] = [20, 40];
    const NAMED_PLIES: usize = opening_names::NAMED_PLIES;
    const READ_REPERTOIRE: Option<ReadRepertoire> = Some(read_repertoire::<Self>);

    fn start() -> OthelloPosition {
        OthelloPosition::START
    }

    fn parse_position(text: &str) -> Result<OthelloPosition> {
        text.parse()
    }

    fn split_moves(text: &str) -> Vec<&str> {
        notation::split_moves(text)
    }

    fn parse_move(text: &str) -> Option<OthelloMove> {
        notation::parse_move(text)
    }

    fn transcript(moves: &[OthelloMove]) -> String {
        notation::transcript(moves)
    }

    fn mover(position: &OthelloPosition) -> Side {
        position.mover
    }

    #[inline]
    fn list_moves(position: &OthelloPosition, moves: &mut impl Extend<OthelloMove>) {
        position.list_moves(moves);
    }

    #[inline]
    fn play(position: &OthelloPosition, legal_move: OthelloMove) -> OthelloPosition {
        position.play(legal_move)
    }

    fn outcome(position: &OthelloPosition) -> Option<Outcome> {
        position.outcome()
    }

    fn standing(position: &OthelloPosition) -> [i32; 2] {
        match position.outcome().and_then(|outcome| outcome.score.whole_units()) {
            Some(lead) => [32 + lead / 2, 32 - lead / 2],
            None => Side::BOTH.map(|side| position.discs(side).count() as i32),
        }
    }

    fn is_easily_solved(position: &OthelloPosition) -> bool {
        position.board.empty_count() <= 22
    }

    fn canonical(position: &OthelloPosition) -> OthelloPosition {
        OthelloPosition { board: position.board.canonical(), ..*position }
    }

    fn canonical_key(position: &OthelloPosition) -> u64 {
        let board = position.board.canonical();
        Seed(board.mover.0).child(board.opponent.0).of_side(position.mover).0
    }

    fn opening_name(position: &OthelloPosition) -> Option<&'static str> {
        opening_names::name_of(position)
    }

    fn diagram(position: &OthelloPosition, last_move: Option<OthelloMove>) -> Diagram {
        let legal = Self::legal_moves(position);
        let cell = |square| Cell {
            piece: position.owner(square),
            playable: legal.contains(&OthelloMove::Place(square)),
            last_move: last_move == Some(OthelloMove::Place(square)),
        };
        let row = |row: u8| {
            (0..8).map(|file| cell(OthelloSquare::new((8 * row + file).into()))).collect()
        };
        Diagram { rows: (0..8).map(|index| (index + 1, row(index))).collect() }
    }

    fn feature_board(position: &OthelloPosition) -> Option<FeatureBoard> {
        Some(classic::feature_board(position))
    }

    fn perft(
        position: &OthelloPosition,
        depth: u8,
        kernel: InstructionSet,
        stop: &StopSignal,
    ) -> Option<u64> {
        with_cpu!(kernel, kernel => perft::perft(kernel, position.board, depth, stop))
    }
}

impl Solvable for Othello {
    const HAS_MARGINS: bool = true;
    const BENCH_PROBLEMS: [&'static str; 2] =
        [include_str!("../bench/midgames.obf"), include_str!("../bench/endgames.obf")];
    const PUZZLE_PLIES: [u32; 3] = [8, 12, 16];

    fn plies_left(position: &OthelloPosition) -> Option<u32> {
        Some(position.board.empty_count())
    }

    fn make_solver(options: &mut Options, resources: &Resources) -> Result<Box<dyn Solver<Self>>> {
        Ok(Box::new(OthelloEngine::solver(options, resources)?))
    }

    fn parse_problem(line: &str) -> Result<Problem<Self>> {
        obf::parse_line(line)
    }
}

impl Booked for Othello {
    const BOOK: &'static [u8] = book::BUILT_IN;
    const MAX_BOOK_POSITIONS: usize = book::MAX_POSITIONS;
    const MAX_BOOK_MEGABYTES: u64 = book::MAX_MEGABYTES;

    fn book_maker(
        file: Option<&[u8]>,
        depth: Option<u8>,
        resources: &Resources,
    ) -> Result<Box<dyn BookMaker>> {
        Ok(Box::new(book::BookBuilder::new(file, depth, resources)?))
    }
}
