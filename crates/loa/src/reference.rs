//! Slow and obvious versions of the rules, for the tests to compare with.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use tetrarch_core::{Bitboard, Game, Random, Score, Seed, Side};

use crate::board::LoaBoard;
use crate::rules::LoaRules;
use crate::square::BoardSize;
use crate::{LinesOfAction, LoaMove, LoaPosition};

pub type Point = (i32, i32);

pub fn points(pieces: Bitboard) -> Vec<Point> {
    (0..64)
        .filter(|&square| pieces.contains(square as usize))
        .map(|square| (square % 8, square / 8))
        .collect()
}

pub fn touch((x, y): Point, (u, v): Point) -> bool {
    (x - u).abs().max((y - v).abs()) == 1
}

/// The mover's moves, each from one point to another.
pub fn steps(board: &LoaBoard) -> Vec<(Point, Point)> {
    let own = points(board.own);
    let other = points(board.other);
    let width = board.size.width() as i32;
    let mut steps = Vec::new();
    for &(x, y) in &own {
        for (dx, dy) in [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)] {
            let at = |distance: i32| (x + distance * dx, y + distance * dy);
            let is_taken = |point: &Point| own.contains(point) || other.contains(point);
            let distance = (-7..=7).map(at).filter(is_taken).count() as i32;
            let to = at(distance);
            if [to.0, to.1].iter().all(|line| (0..width).contains(line))
                && !own.contains(&to)
                && !(1..distance).any(|passed| other.contains(&at(passed)))
            {
                steps.push(((x, y), to));
            }
        }
    }
    steps
}

/// The same in order, or a pass.
pub fn moves(board: &LoaBoard) -> Vec<LoaMove> {
    let square = |(x, y): Point| (8 * y + x) as usize;
    let mut moves: Vec<_> =
        steps(board).into_iter().map(|(from, to)| LoaMove::new(square(from), square(to))).collect();
    moves.sort_by_key(|mv| mv.index());
    if moves.is_empty() { vec![LoaMove::PASS] } else { moves }
}

/// The size of each group.
pub fn groups(pieces: Bitboard) -> Vec<usize> {
    let mut rest = points(pieces);
    let mut sizes = Vec::new();
    while let Some(first) = rest.pop() {
        let mut group = vec![first];
        while let Some(next) = rest.iter().position(|&one| group.iter().any(|&it| touch(one, it))) {
            group.push(rest.swap_remove(next));
        }
        sizes.push(group.len());
    }
    sizes
}

/// Up to 16 pieces a side, often crowded into a corner so that groups form.
pub fn any_board(random: &mut Random) -> LoaBoard {
    let size = *BoardSize::BOTH.choose(random).unwrap();
    let crowd = random.random_range(4..=size.width());
    let mut squares: Vec<_> =
        (0..64).filter(|square| (square % 8).max(square / 8) < crowd).collect();
    squares.shuffle(random);
    let most = (squares.len() / 2).min(16);
    let symmetry = random.random_range(0..8);
    let mut take = || {
        let taken = squares.split_off(squares.len() - random.random_range(1..=most));
        size.transformed(taken.into_iter().collect(), symmetry)
    };
    LoaBoard::new(take(), take(), *Side::BOTH.choose(random).unwrap(), size)
}

pub fn boards(count: usize) -> impl Iterator<Item = LoaBoard> {
    let mut random = Seed(1).random();
    std::iter::repeat_with(move || any_board(&mut random)).take(count)
}

/// Games that are not over and have few pieces, under every set of rules. Some have a history in
/// which the next repetition draws.
pub fn small_positions(count: usize) -> impl Iterator<Item = LoaPosition> {
    let small = boards(usize::MAX).filter(|board| (board.own | board.other).count() <= 7);
    let positions = small.enumerate().map(|(index, board)| {
        let mut position = LoaPosition::new(board, LoaRules::ALL[index % 4]);
        let mut earlier = Vec::<LoaMove>::new();
        for ply in 0..index / 4 % 8 {
            let back =
                ply.checked_sub(2).map(|ply| LoaMove::new(earlier[ply].to(), earlier[ply].from()));
            let legal = LinesOfAction::legal_moves(&position);
            let Some(mv) = back.filter(|it| legal.contains(it)).or(legal.last().copied()) else {
                break;
            };
            position = position.play(mv);
            earlier.push(mv);
        }
        position
    });
    positions.filter(|position| position.result().is_none()).take(count)
}

/// The value after `depth` plies, by the referee's own rules.
pub fn minimax(position: &LoaPosition, depth: u8, leaf: &impl Fn(&LoaPosition) -> Score) -> Score {
    let moves = position.legal_moves().into_iter().filter(|_| depth > 0);
    let scores = moves.map(|mv| -minimax(&position.play(mv), depth - 1, leaf).delayed(1));
    scores.max().or(position.result()).unwrap_or_else(|| leaf(position))
}
