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
    let size = *BoardSize::ALL.choose(random).unwrap();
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

/// Games of two or three pieces a side on the smallest boards, under every set of rules. Most have
/// gone back and forth until a repetition threatens, and some are near a move limit.
pub fn tiny_positions(count: usize) -> impl Iterator<Item = LoaPosition> {
    let mut random = Seed(2).random();
    let any = move |index: usize| {
        let size = *[BoardSize::Four, BoardSize::Five].choose(&mut random).unwrap();
        let mut squares: Vec<_> = size.squares().into_iter().collect();
        squares.shuffle(&mut random);
        let [own, other] = [0, 3].map(|first| {
            squares[first..][..random.random_range(2..=3)].iter().copied().collect::<Bitboard>()
        });
        let rules = LoaRules::ALL[index % 4];
        let mut position = LoaPosition::new(LoaBoard::new(own, other, Side::First, size), rules);
        let mut earlier = Vec::<LoaMove>::new();
        for ply in 0..random.random_range(0..4 * (rules.drawing_occurrence - 1)) {
            let legal = position.legal_moves();
            let back =
                ply.checked_sub(2).map(|ply| LoaMove::new(earlier[ply].to(), earlier[ply].from()));
            let mv = back.filter(|it| legal.contains(it)).or(legal.choose(&mut random).copied())?;
            position = position.play(mv);
            earlier.push(mv);
        }
        if random.random_bool(0.2) {
            position.plies = rules.max_plies - random.random_range(1..8);
        }
        position.result().is_none().then_some(position)
    };
    (0..).filter_map(any).take(count)
}

/// Whether a side can force a win within `plies`, by the referee's own rules.
pub fn wins_within(position: &LoaPosition, side: Side, plies: u32) -> bool {
    if let Some(outcome) = position.outcome() {
        return outcome.winner == Some(side);
    }
    let mut children = position.legal_moves().into_iter().map(|mv| position.play(mv));
    let wins = |child: LoaPosition| wins_within(&child, side, plies - 1);
    plies > 0 && if position.board.mover == side { children.any(wins) } else { children.all(wins) }
}

/// The value after `depth` plies, by the referee's own rules.
pub fn minimax(position: &LoaPosition, depth: u8, leaf: &impl Fn(&LoaPosition) -> Score) -> Score {
    let moves = position.legal_moves().into_iter().filter(|_| depth > 0);
    let scores = moves.map(|mv| -minimax(&position.play(mv), depth - 1, leaf).delayed(1));
    scores.max().or(position.result()).unwrap_or_else(|| leaf(position))
}
