//! The features of sixteen moves at once, against those of one move by plain means.

use tetrarch_core::cpu::Portable;

use super::*;
use crate::best::NnueThreadData;
use crate::reference::{self, boards};

fn pattern(pieces: Bitboard, square: usize) -> usize {
    let (file, rank) = (square % 8, square / 8);
    let around = pieces & Bitboard::from_square(square).neighbours();
    around.into_iter().map(|it| 1 << (3 * (it / 8 + 1 - rank) + it % 8 + 1 - file)).sum()
}

/// Whether one of `ends` is a move away from `square` along one of the `axes`, on a board with
/// those `occupied` squares.
fn reaches(
    occupied: Bitboard,
    [ends, blockers]: [Bitboard; 2],
    square: usize,
    axes: impl Fn(usize) -> bool,
) -> bool {
    LINES[square].into_iter().enumerate().filter(|&(axis, _)| axes(axis)).any(|(_, line)| {
        (line & ends & !Bitboard::from_square(square)).into_iter().any(|end| {
            let is_between = |it: &usize| end.min(square) < *it && *it < end.max(square);
            let between: Bitboard = line.into_iter().filter(is_between).collect();
            between.count() + 1 == (line & occupied).count() && !between.intersects(blockers)
        })
    })
}

fn plain_rows(features: &MoveFeatures, board: &LoaBoard, mv: LoaMove) -> [usize; MOVE_FEATURES] {
    let ([own, other], from, to) = (features.sides, mv.from(), mv.to());
    let at = |squares: Bitboard, square: usize| usize::from(squares.contains(square));
    let both = |squares| 2 * at(squares, from) + at(squares, to);
    let distance = |[file, rank]: [usize; 2], square: usize| {
        (square % 8 * 2).abs_diff(file).max((square / 8 * 2).abs_diff(rank))
    };
    let unconnected = |side: &SideFeatures| side.connectivity.stragglers.count().min(7) as usize;
    let (stragglers, stayed) = (own.connectivity.stragglers, !Bitboard::from_square(from));
    let near = own.connectivity.largest_group().neighbours();
    let (captures, is_straggler) = (at(board.other, to), at(stragglers, from));
    let is_attacked = at(other.targets, from);
    let kind = 4 * is_straggler + 2 * at(near, to) + captures;
    let harm = 4 * (captures + at(other.connectivity.stragglers, to))
        + 2 * at(other.connectivity.connecting_squares, to)
        + at(other.joins, to);
    let touched = 4 * both(features.threat_lines[0]) + both(features.threat_lines[1]);
    let company = 16 * at(near.neighbours(), to)
        + 4 * both(other.connectivity.largest_group().neighbours())
        + both(other.connectivity.stragglers.neighbours());

    let axis = LINES[from].iter().position(|line| line.contains(to)).unwrap();
    let occupied = board.own | board.other;
    let occupied_later = occupied & stayed | Bitboard::from_square(to);
    let (mut before, mut after) = (0, 0);
    for aim in [
        [board.other, board.own],
        [board.other, board.other],
        [cut_points(board.other), board.other],
        [near & !board.own & board.size.squares(), board.other],
    ] {
        before = 2 * before + usize::from(reaches(occupied, aim, from, |_| true));
        let counts = |it| captures == 0 || it != axis;
        after = 2 * after + usize::from(reaches(occupied_later, aim, to, counts));
    }
    let length = (from % 8).abs_diff(to % 8).max((from / 8).abs_diff(to / 8));
    let [own_centre, enemy_centre] = features.centres;
    [
        mv.index(),
        4 * pattern(board.own, from) + 2 * is_attacked + is_straggler,
        4 * pattern(board.own & stayed, to) + kind % 4,
        4 * pattern(board.other, to) + 2 * captures + at(other.targets, to),
        2 * pattern(board.other, from) + is_attacked,
        64 * distance(own_centre, from)
            + 4 * distance(own_centre, to)
            + 2 * captures
            + is_straggler,
        128 * distance(enemy_centre, to) + 16 * unconnected(other) + harm,
        128 * unconnected(own)
            + 16 * unconnected(other)
            + 8 * at(own.connectivity.connecting_squares, to)
            + kind,
        256 * (unconnected(other) / 2) + 16 * touched + 8 * at(cut_points(board.other), to) + kind,
        32 * after + 16 * at(cut_points(board.own), from) + 8 * is_attacked + kind,
        2 * from + is_straggler,
        4 * to + kind % 4,
        256 * (axis / 2) + 32 * length + 2 * before + is_straggler,
        16 * company + 8 * at((stragglers & stayed).neighbours(), to) + kind,
    ]
}

#[test]
fn they_equal_the_plain_ones() {
    let mut data = NnueThreadData::default();
    for board in boards(1000) {
        let sides = data.side_features(Portable, &board);
        let features = MoveFeatures::new(Portable, &board, &sides);
        for moves in reference::moves(&board).chunks(LANES) {
            let rows = features.rows(Portable, moves);
            for (lane, &mv) in moves.iter().enumerate().filter(|(_, mv)| **mv != LoaMove::PASS) {
                let found: [usize; MOVE_FEATURES] =
                    std::array::from_fn(|at| usize::from(rows[at].0[lane] - FIRST_ROWS[at]));
                assert_eq!(found, plain_rows(&features, &board, mv), "{mv} on {board:x?}");
            }
        }
    }
}
