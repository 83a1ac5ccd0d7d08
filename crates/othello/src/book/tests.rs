use std::collections::BTreeSet;

use tetrarch_core::{BookMaker, Game, Seed, StopSignal};

use super::*;
use crate::Othello;

fn board_after(moves: &str) -> OthelloBoard {
    Othello::play_moves(&OthelloPosition::START, moves).unwrap().0.board
}

fn grown(file: Option<&[u8]>, rounds: usize, threads: usize) -> Vec<u8> {
    let resources = Resources { threads, hash_megabytes: 1, ..Resources::default() };
    let mut builder = BookBuilder::new(file, Some(4), &resources).unwrap();
    let stop = StopSignal::default();
    let first = builder.settle(&stop).unwrap();
    (0..rounds).fold(first, |_, _| {
        builder.extend(8);
        builder.settle(&stop).unwrap()
    })
}

#[test]
fn a_canonical_board_is_the_least_of_eight_found_square_by_square() {
    let board = board_after("f5d6c3d3c4f4f6");
    let turned = |symmetry: u32| {
        let square = |index: u32| {
            let file = (index % 8) ^ (7 * (symmetry & 1));
            let row = (index / 8) ^ (7 * (symmetry >> 1 & 1));
            if symmetry < 4 { 8 * row + file } else { 8 * file + row }
        };
        let turn =
            |set: Bitboard| set.into_iter().map(|index| square(index as u32) as usize).collect();
        OthelloBoard { mover: turn(board.mover), opponent: turn(board.opponent) }
    };
    let all: BTreeSet<_> = (0..8).map(turned).collect();
    assert_eq!(all.len(), 8);
    assert!(all.iter().all(|board| Some(&board.canonical()) == all.first()));
}

#[test]
fn a_book_is_the_same_however_it_was_interrupted_or_shared_out() {
    assert_eq!(grown(Some(&grown(None, 5, 2)), 7, 2), grown(None, 12, 1));
}

#[test]
fn every_value_is_the_best_of_its_moves() {
    for book in
        [Arc::new(OpeningBook::from_bytes(&grown(None, 12, 1)).unwrap()), OpeningBook::built_in()]
    {
        assert!(book.entries.len() > 40);
        for &(board, entry) in &book.entries {
            let score = |(mv, child)| match entry.deviation {
                Some(Deviation { mv: leaving, score }) if leaving == mv => {
                    book.value(child).is_none().then_some(score)
                }
                _ => book.value(child).map(|value| -value),
            };
            assert_eq!(children(board).filter_map(score).max(), Some(entry.value));
        }
    }
    assert!(BUILT_IN.len() <= 5_000_000);
}

#[test]
fn moves_vary_within_the_margin_and_follow_symmetries_and_transpositions() {
    let probe =
        BookProbe::new(&mut Options::default(), &Resources::default(), false).unwrap().unwrap();
    let stop = StopSignal::default();
    let request = Request::new(Limit::parse_time("1s").unwrap(), &stop);
    let scores = |moves: &str| {
        let choose =
            |seed| probe.choose(board_after(moves), &request, &mut Seed(seed).random()).unwrap();
        (0..60)
            .map(choose)
            .map(|choice| (choice.score, choice.line[0].to_string()))
            .collect::<BTreeSet<_>>()
    };
    assert_eq!(scores("").len(), 4);
    let values = |moves| scores(moves).into_iter().map(|it| it.0).collect::<Vec<_>>();
    assert_eq!(values("f5d6"), values("c4e3"));
    assert_eq!(values("f5d6c3d3c4"), values("f5d6c4d3c3"));
    let best = probe.book.value(board_after("f5").canonical()).unwrap();
    assert!(values("f5").iter().all(|&score| best - score <= probe.margin));
}

#[test]
fn a_sealed_file_of_nonsense_is_refused() {
    let book = grown(None, 2, 1);
    let payload = FORMAT.decode(&book).unwrap();
    let overlapping = [&[4][..], &[0xff; 16], &[0; 5]].concat();
    let repeated = [payload, &payload[1..]].concat();
    for payload in [&[][..], &payload[..payload.len() - 1], &overlapping, &repeated] {
        assert!(OpeningBook::from_bytes(&FORMAT.encode(payload)).is_err());
    }
}
