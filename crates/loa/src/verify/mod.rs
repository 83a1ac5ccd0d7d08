//! Checking a certificate by the rules alone. It uses nothing else of this crate.
//!
//! A certificate lists the winner's moves, depth first, against every move of the loser's. Unless
//! a board with the other side to move counts as a repetition, those within a line are ignored: the
//! winner can always leave a circle out. `docs/proofs.md` has the format.

mod rules;
#[cfg(test)]
mod tests;

use std::io::{BufReader, Read};

use flate2::bufread::DeflateDecoder;
use rules::{Board, Move, PASS, Pieces, RULES, Rules, is_connected, play, squares};
use rustc_hash::FxHashMap;
use tetrarch_core::{BinaryFormat, Error, Result, Side, StopSignal, Verified};

const FORMAT: BinaryFormat = BinaryFormat { kind: "loa proof", version: 1 };
const TRANSPOSITION: u8 = 128;
const MAX_LINE: usize = 255;
const MOVES_PER_REPORT: u64 = 1 << 16;

#[derive(Clone, Copy)]
struct Node {
    pieces: Pieces,
    plies: u32,
    quiet_plies: u32,
}

/// Hears each of the certificate's moves, with its position and the plies of its longest line.
type OnMove<'a> = &'a mut dyn FnMut(Pieces, Move, u32);

struct Checker<'a> {
    rules: &'static Rules,
    board: Board,
    moves: BufReader<DeflateDecoder<&'a [u8]>>,
    moves_read: u64,
    first_move: Option<Move>,
    /// The game's boards since the last capture, and then those of the `line`.
    boards: Vec<Pieces>,
    line: Vec<Move>,
    /// Whether one of the game's boards would draw if it came back.
    has_drawing_past: bool,
    /// The plies of the longest line from each position that is done, with the loser to move.
    done: FxHashMap<Pieces, u8>,
    /// The last move that won at once. It often wins in the next position too.
    killer: Move,
    nodes: u64,
    /// Hears the bytes that have been read, and tells whether to go on.
    report: &'a dyn Fn(u64) -> bool,
    on_move: OnMove<'a>,
}

fn move_name(mv: Move) -> String {
    let [from, to] = mv.map(|at| format!("{}{}", char::from(b'a' + at % 8), at / 8 + 1));
    if mv == PASS { "pass".to_owned() } else { format!("{from}-{to}") }
}

impl Checker<'_> {
    fn fault(&self, cause: &str) -> Error {
        let line: Vec<_> = self.line.iter().copied().map(move_name).collect();
        let place =
            if line.is_empty() { "at its start" } else { &format!("after {}", line.join(" ")) };
        Error::input(format!("is no proof: {place}, {cause}"))
    }

    /// How often the board at that place has occurred, that time included.
    fn occurrences(&self, place: usize) -> usize {
        let [own, other] = self.boards[place];
        let either = self.rules.repeats_with_either_mover;
        let earlier = if either { place } else { place.min(self.boards.len() - self.line.len()) };
        let is_same = |&at: &usize| match (place - at) % 2 {
            0 => self.boards[at] == [own, other],
            _ => either && self.boards[at] == [other, own],
        };
        1 + (0..earlier).filter(is_same).count()
    }

    fn connection(&self, pieces: Pieces) -> Option<i8> {
        match pieces.map(is_connected) {
            [true, true] if self.rules.double_connection_draws => Some(0),
            [_, true] => Some(-1),
            [true, false] => Some(1),
            [false, false] => None,
        }
    }

    /// 1, 0 or -1 for the side to move, if the game is over.
    fn result(&self, node: Node) -> Option<i8> {
        let is_drawn = node.plies >= self.rules.max_plies
            || node.quiet_plies >= self.rules.max_quiet_plies
            || self.occurrences(self.boards.len() - 1) >= self.rules.drawing_occurrence;
        let is_blocked = |_: &i8| self.board.moves(node.pieces, !0).next().is_none();
        let connection = self.connection(node.pieces);
        connection.or(is_drawn.then_some(0)).or_else(|| self.rules.blocked.filter(is_blocked))
    }

    /// Checks that the winner wins, and returns the plies of the longest line.
    fn check(&mut self, node: Node, winner_moves: bool) -> Result<u32> {
        self.nodes += 1;
        match self.result(node) {
            Some(result) if result == if winner_moves { 1 } else { -1 } => Ok(0),
            Some(_) => Err(self.fault("the game is over and not won")),
            None if self.line.len() >= MAX_LINE => Err(self.fault("the line is too long")),
            None if winner_moves => self.winners_turn(node),
            None => {
                let moves: Vec<_> = self.board.moves(node.pieces, !0).collect();
                let mut longest = 0;
                for &mv in if moves.is_empty() { &[PASS][..] } else { &moves } {
                    longest = longest.max(self.after(node, mv, |it, next| it.check(next, true))?);
                }
                Ok(longest)
            }
        }
    }

    fn after(
        &mut self,
        node: Node,
        mv: Move,
        check: impl FnOnce(&mut Self, Node) -> Result<u32>,
    ) -> Result<u32> {
        let pieces = play(node.pieces, mv);
        let quiet_plies = if pieces[0] == node.pieces[1] { node.quiet_plies + 1 } else { 0 };
        self.boards.push(pieces);
        self.line.push(mv);
        let plies = check(self, Node { pieces, plies: node.plies + 1, quiet_plies })?;
        self.boards.pop();
        self.line.pop();
        Ok(plies + 1)
    }

    fn winners_turn(&mut self, node: Node) -> Result<u32> {
        let moves = |origins| self.board.moves(node.pieces, origins);
        let wins = |&mv: &Move| self.connection(play(node.pieces, mv)) == Some(-1);
        let killer = moves(1 << self.killer[0]).find(wins);
        if let Some(mv) = killer.or_else(|| moves(!0).find(wins)) {
            self.killer = mv;
            self.first_move.get_or_insert(mv);
            return Ok(1);
        }
        let mut bytes = [0; 2];
        self.moves.read_exact(&mut bytes).map_err(|_| self.fault("it gives no move"))?;
        let mv = [bytes[0], bytes[1] & !TRANSPOSITION];
        let is_legal = match mv {
            PASS => self.board.moves(node.pieces, !0).next().is_none(),
            [from, _] => from < 64 && self.board.moves(node.pieces, 1 << from).any(|it| it == mv),
        };
        if !is_legal {
            return Err(self.fault("its move is illegal"));
        }
        self.first_move.get_or_insert(mv);
        self.moves_read += 1;
        if self.moves_read.is_multiple_of(MOVES_PER_REPORT)
            && !(self.report)(self.moves.get_ref().total_in())
        {
            return Err(self.fault("the check was stopped"));
        }
        let plies = match bytes[1] & TRANSPOSITION {
            0 => self.after(node, mv, Self::first_visit)?,
            _ => self.after(node, mv, |it, next| it.transposition(next))?,
        };
        (self.on_move)(node.pieces, mv, plies);
        Ok(plies)
    }

    /// A mirror image has the same future, unless a board of the game's could still draw.
    fn key(&self, node: Node) -> Pieces {
        let is_oriented = self.has_drawing_past && node.quiet_plies as usize >= self.line.len();
        if is_oriented { node.pieces } else { self.board.canonical(node.pieces) }
    }

    fn first_visit(&mut self, node: Node) -> Result<u32> {
        let moves_before = self.moves_read;
        let plies = self.check(node, false)?;
        if self.moves_read > moves_before {
            let shortest = self.done.entry(self.key(node)).or_insert(u8::MAX);
            *shortest = (*shortest).min(plies as u8);
        }
        Ok(plies)
    }

    fn transposition(&self, node: Node) -> Result<u32> {
        let still_holds = |&plies: &u32| {
            node.plies + plies < self.rules.max_plies
                && node.quiet_plies + plies < self.rules.max_quiet_plies
                && (node.quiet_plies == 0 || !self.rules.repeats_with_either_mover)
                && self.line.len() + plies as usize <= MAX_LINE
        };
        let plies = self.done.get(&self.key(node)).map(|&plies| u32::from(plies));
        plies.filter(still_holds).ok_or_else(|| self.fault("it refers to a proof that it lacks"))
    }
}

fn position_text([black, white]: Pieces, width: usize, mover: Side) -> String {
    let letter =
        |at: usize| ['1', 'b', 'w'][(black >> at & 1) as usize + 2 * (white >> at & 1) as usize];
    let rank = |rank: usize| (8 * rank..8 * rank + width).map(letter).collect::<String>();
    let ranks = Vec::from_iter((0..width).rev().map(rank)).join("/");
    let counted = |text: String, run: usize| text.replace(&"1".repeat(run), &run.to_string());
    format!("{} {}", (2..=width).rev().fold(ranks, counted), ['b', 'w'][mover.index()])
}

/// The [`Verifier`](tetrarch_core::Verifier) of Lines of Action.
pub(crate) fn verify(
    bytes: &[u8],
    stop: &StopSignal,
    on_progress: &dyn Fn(f64),
) -> Result<Option<Verified>> {
    walk(bytes, stop, on_progress, &mut |_, _, _| {})
}

pub(crate) fn walk(
    bytes: &[u8],
    stop: &StopSignal,
    on_progress: &dyn Fn(f64),
    on_move: OnMove,
) -> Result<Option<Verified>> {
    let no_position = || Error::input("is no proof: it does not begin with a position");
    let (header, rest) = FORMAT.decode(bytes)?.split_first_chunk().ok_or_else(no_position)?;
    let &[rules @ 0..4, width @ 4..=8, mover @ 0..2, winner @ 0..2, a, b, c, d] = header else {
        return Err(no_position());
    };
    let [plies, length] = [[a, b], [c, d]].map(u16::from_le_bytes);
    let (past, moves) = rest.split_at_checked(16 * usize::from(length)).ok_or_else(no_position)?;
    let words: Vec<_> = past.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect();
    let placements: &[Pieces] = words.as_chunks().0;
    let (width, mover) = (usize::from(width), usize::from(mover));
    let is_side = |set: u64| set != 0 && squares(set).all(|at| (at % 8).max(at / 8) < width);
    let is_board = |it: &&Pieces| is_side(it[0]) && is_side(it[1]) && it[0] & it[1] == 0;
    let &placement = placements.last().filter(is_board).ok_or_else(no_position)?;
    let mover_first = |(at, sets): (usize, &Pieces)| {
        let side = (mover + placements.len() - 1 - at) % 2;
        [sets[side], sets[1 - side]]
    };
    let mut checker = Checker {
        rules: &RULES[usize::from(rules)],
        board: Board::new(width),
        moves: BufReader::new(DeflateDecoder::new(moves)),
        moves_read: 0,
        first_move: None,
        boards: placements.iter().enumerate().map(mover_first).collect(),
        line: Vec::new(),
        has_drawing_past: false,
        done: FxHashMap::default(),
        killer: PASS,
        nodes: 0,
        on_move,
        report: &|read| {
            on_progress(read as f64 / moves.len() as f64);
            !stop.is_raised()
        },
    };
    let would_draw = |at| checker.occurrences(at) + 1 >= checker.rules.drawing_occurrence;
    checker.has_drawing_past = (0..placements.len()).any(would_draw);
    let pieces = [placement[mover], placement[1 - mover]];
    let root = Node { pieces, plies: plies.into(), quiet_plies: u32::from(length) - 1 };
    let winner_moves = usize::from(winner) == mover;
    let longest = checker.check(root, winner_moves);
    if stop.is_raised() {
        return Ok(None);
    }
    let plies = longest?;
    if !matches!(checker.moves.read(&mut [0]), Ok(0))
        || !checker.moves.get_ref().get_ref().is_empty()
    {
        return Err(Error::input("is no proof: it goes on after its last move"));
    }
    Ok(Some(Verified {
        position: position_text(placement, width, Side::BOTH[mover]),
        rules: checker.rules.name.to_owned(),
        winner: Side::BOTH[usize::from(winner)],
        first_move: checker.first_move.filter(|_| winner_moves).map(move_name),
        plies,
        nodes: checker.nodes,
    }))
}
