//! Games in which two sides take turns and see everything.

use std::fmt::{Debug, Display};

use crate::cpu::InstructionSet;
use crate::repertoire::following;
use crate::{
    Diagram, Error, FeatureBoard, Maker, Outcome, Parameter, Player, PlayerSpec, Protocol,
    RandomPlayer, ReadRepertoire, Resources, Result, Roster, Scale, Seed, Side, StopSignal, Uct,
    quoted,
};

/// What a game calls a side.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SideName {
    /// The side's name, such as `Black`.
    pub name: &'static str,
    /// The letter for its pieces where there is no colour.
    pub letter: char,
}

/// One of a game's boards or starting set-ups.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Variant {
    /// The name on the command line.
    pub name: &'static str,
    /// Its starting position.
    pub start: &'static str,
    /// Balanced openings for matches, a list of moves on each line. With none, matches start
    /// from a few random moves.
    pub openings: &'static str,
}

/// The rules, notation and players of a game with alternating turns and nothing hidden.
pub trait Game: Sized + 'static {
    /// Everything that decides how play can go on. It prints in the game's notation.
    type Position: Clone + Display + Send + Sync;
    /// A move or a pass. It prints in lower case.
    type Move: Copy + Eq + Debug + Display + Send + Sync;

    /// The name on the command line.
    const NAME: &'static str;
    /// The name in prose.
    const TITLE: &'static str;
    /// What each side is called, in the order of [`Side::index`].
    const SIDES: [SideName; 2];
    /// The move of a side that has no other, in a game with passes.
    const PASS: Option<Self::Move> = None;
    /// The deepest count that [`perft`](Self::perft) can hold in 64 bits.
    const MAX_PERFT_DEPTH: u8 = 9;
    /// The protocols that can express the game.
    const PROTOCOLS: &'static [Protocol] = &[Protocol::Ugi, Protocol::Json];
    /// The depth to which `bench` counts.
    const BENCH_PERFT_DEPTH: u8 = 5;
    /// The variants, the standard one first.
    const VARIANTS: &'static [Variant];
    /// The names of the sets of rules, the default first.
    const RULES: &'static [&'static str] = &["standard"];
    /// A game in a match is drawn after this many plies.
    const MOVE_CAP: usize = usize::MAX;
    /// The built-in players besides `mcts` and `random`. The strongest is called `best`.
    const PLAYERS: &'static [(&'static str, Maker<dyn Player<Self>>)];
    /// The player whose weights are printed by default.
    const ADJUSTABLE_PLAYER: &'static str = "best";
    /// The player that a person meets by default.
    const OPPONENT: &'static str = "best";
    /// The highest `level` of `best`, or 0 if it has no levels.
    const LEVELS: u8 = 0;
    /// The rules, in a few sentences.
    const GUIDE: &'static [&'static str] = &[];
    /// How a review reads the scores of `best`.
    const SCALE: Scale = Scale::LOG_ODDS;
    /// The nodes that a review shares among the positions that it does not solve: as many as `best`
    /// searches in a few seconds.
    const REVIEW_NODES: u64 = 10_000_000;
    /// The plies after which the opening and the middle game are over.
    const PHASE_PLIES: [usize; 2] = [12, 28];
    /// The length of the longest opening that has a [name](Self::opening_name).
    const NAMED_PLIES: usize = 0;
    /// With this, its built-in players take the option `repertoire`.
    const READ_REPERTOIRE: Option<ReadRepertoire> = None;

    /// The standard start.
    fn start() -> Self::Position {
        Self::parse_position(Self::VARIANTS[0].start).expect("a game can read its own start")
    }

    /// Reads a position, which is played on under the default rules.
    fn parse_position(text: &str) -> Result<Self::Position>;

    /// The same position under one of the [`RULES`](Self::RULES).
    fn under_rules(position: Self::Position, _rules: &str) -> Self::Position {
        position
    }

    /// Cuts a list of moves into the text of each.
    fn split_moves(text: &str) -> Vec<&str> {
        text.split(|mark: char| mark.is_whitespace() || mark == ',')
            .filter(|it| !it.is_empty())
            .collect()
    }

    /// Reads one move, legal or not.
    fn parse_move(text: &str) -> Option<Self::Move>;

    /// Writes moves so that [`play_moves`](Self::play_moves) reads them back.
    fn transcript(moves: &[Self::Move]) -> String {
        moves.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
    }

    /// The side to move.
    fn mover(position: &Self::Position) -> Side;

    /// Appends the legal moves: a pass alone when it is forced, and none when the game is over.
    fn list_moves(position: &Self::Position, moves: &mut impl Extend<Self::Move>);

    /// The position after a legal move.
    fn play(position: &Self::Position, legal_move: Self::Move) -> Self::Position;

    /// How the game ended, if it has.
    fn outcome(position: &Self::Position) -> Option<Outcome>;

    /// Each side's count as players quote it, during the game or at its end: by default its pieces.
    fn standing(position: &Self::Position) -> [i32; 2] {
        let rows = Self::diagram(position, None).rows;
        let cells = || rows.iter().flat_map(|(_, cells)| cells);
        Side::BOTH.map(|side| cells().filter(|cell| cell.piece == Some(side)).count() as i32)
    }

    /// How a finished game ended, as words that can follow "wins": by default its score.
    fn manner_of_ending(position: &Self::Position) -> String {
        let [first, second] = Self::standing(position);
        format!("{}-{}", first.max(second), first.min(second))
    }

    /// What is wrong with a move, if that is more helpful than a list of the legal ones.
    fn why_illegal(_position: &Self::Position, _illegal_move: Self::Move) -> Option<String> {
        None
    }

    /// Whether `best` finds the exact result within seconds, so that a review need set no limit.
    fn is_easily_solved(_position: &Self::Position) -> bool {
        false
    }

    /// The same position in the one orientation that stands for all its rotations and mirror
    /// images, so that a review treats those alike.
    fn canonical(position: &Self::Position) -> Self::Position {
        position.clone()
    }

    /// A hash that is the same for a position's rotations and mirror images, however it was
    /// reached. Indexes of games store it.
    fn canonical_key(position: &Self::Position) -> u64 {
        let text = Self::canonical(position).to_string();
        text.bytes().fold(Seed::default(), |hash, byte| hash.child(byte.into())).0
    }

    /// Whether two positions with one [`canonical_key`](Self::canonical_key) have the same result,
    /// which a draw by repetition can prevent.
    fn have_same_past(_first: &Self::Position, _second: &Self::Position) -> bool {
        true
    }

    /// The opening that this position defines, in any orientation.
    fn opening_name(_position: &Self::Position) -> Option<&'static str> {
        None
    }

    /// The board, to draw.
    fn diagram(position: &Self::Position, last_move: Option<Self::Move>) -> Diagram;

    /// What the features of the [`ADJUSTABLE_PLAYER`](Self::ADJUSTABLE_PLAYER) measure, if the
    /// page can draw that on the game's board.
    fn sketch(_position: &Self::Position) -> Option<serde_json::Value> {
        None
    }

    /// The board as a user's own features see it, in a game whose `classic` takes those.
    fn feature_board(_position: &Self::Position) -> Option<FeatureBoard> {
        None
    }

    /// Counts the leaves of the move tree. Returns `None` if `stop` was raised first.
    fn perft(
        position: &Self::Position,
        depth: u8,
        _kernel: InstructionSet,
        stop: &StopSignal,
    ) -> Option<u64> {
        let leaves = count_leaves::<Self>(position, depth, stop);
        (!stop.is_raised()).then_some(leaves)
    }

    /// Makes a built-in player.
    fn player(spec: &PlayerSpec, resources: &Resources) -> Result<Box<dyn Player<Self>>> {
        make_player::<Self>(spec, resources).map(|(player, _)| player)
    }

    /// The moves of [`list_moves`](Self::list_moves), in a list of their own.
    fn legal_moves(position: &Self::Position) -> Vec<Self::Move> {
        let mut moves = Vec::with_capacity(16);
        Self::list_moves(position, &mut moves);
        moves
    }

    /// Reads one move and checks that it is legal.
    fn parse_legal_move(position: &Self::Position, text: &str) -> Result<Self::Move> {
        let legal = Self::legal_moves(position);
        let parsed = Self::parse_move(text);
        // The one from the list knows what its text may leave out, such as that it captures.
        if let Some(&step) = legal.iter().find(|&&step| Some(step) == parsed) {
            return Ok(step);
        }
        let cause = if parsed.is_some() { "is illegal" } else { "is no move" };
        let names: Vec<_> = legal.iter().map(ToString::to_string).collect();
        let remedy = if legal.is_empty() {
            "the game is over".to_owned()
        } else if let Some(reason) = parsed.and_then(|step| Self::why_illegal(position, step)) {
            reason
        } else {
            let mover = Self::SIDES[Self::mover(position).index()].name;
            format!("the legal moves for {mover} are {}", names.join(" "))
        };
        Err(Error::input(format!("{} {cause}; {remedy}", quoted(text))))
    }

    /// Plays a list of moves, in which forced passes may be left out. Returns the final
    /// position and the moves, passes included. A pass after the last move is not played.
    fn play_moves(from: &Self::Position, text: &str) -> Result<(Self::Position, Vec<Self::Move>)> {
        let mut position = from.clone();
        let mut moves = Vec::new();
        for (index, word) in Self::split_moves(text).into_iter().enumerate() {
            if let Some(pass) = Self::PASS
                && Self::legal_moves(&position) == [pass]
                && Self::parse_move(word) != Some(pass)
            {
                position = Self::play(&position, pass);
                moves.push(pass);
            }
            let next = Self::parse_legal_move(&position, word)
                .map_err(|error| error.at(format!("move {}", index + 1)))?;
            position = Self::play(&position, next);
            moves.push(next);
        }
        Ok((position, moves))
    }
}

fn count_leaves<G: Game>(position: &G::Position, depth: u8, stop: &StopSignal) -> u64 {
    if depth == 0 || stop.is_raised() {
        return 1;
    }
    let below = |step| count_leaves::<G>(&G::play(position, step), depth - 1, stop);
    G::legal_moves(position).into_iter().map(below).sum()
}

pub(crate) fn make_player<G: Game>(
    spec: &PlayerSpec,
    resources: &Resources,
) -> Result<(Box<dyn Player<G>>, Vec<Parameter>)> {
    let random: Maker<dyn Player<G>> = |_, _| Ok(Box::new(RandomPlayer::default()));
    let mcts: Maker<dyn Player<G>> = |options, _| Ok(Box::new(Uct::from_options(options)?));
    let makers = &[G::PLAYERS, &[("mcts", mcts), ("random", random)]].concat();
    let make = Roster { title: G::TITLE, makers, others: &[] }.maker(spec)?;
    spec.read(|options| following(make(options, resources)?, spec, options))
}
