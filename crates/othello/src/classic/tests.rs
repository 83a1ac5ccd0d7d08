//! The features against plain counts, and the search against minimax.

use rand::seq::IndexedRandom;
use tetrarch_core::{Limit, Score, StopSignal};

use super::*;

fn player(options: &str) -> Classic {
    Classic::new(&mut options.parse().unwrap(), &Resources::default()).unwrap()
}

fn random_game(seed: u64) -> Vec<OthelloPosition> {
    let mut random = Seed(seed).random();
    let next = |at: &OthelloPosition| Some(at.play(*Othello::legal_moves(at).choose(&mut random)?));
    std::iter::successors(Some(Othello::start()), next).collect()
}

fn minimax(player: &Classic, position: &OthelloPosition, depth: u8) -> Score {
    if let Some(outcome) = position.outcome() {
        return tree::decisive(outcome.score_for(position.mover).hundredths());
    } else if depth == 0 {
        return Score::rounded(player.evaluate(position).unwrap().score());
    }
    let value = |mv| minimax(player, &position.play(mv), depth - 1).before_the_move();
    Othello::legal_moves(position).into_iter().map(value).max().unwrap()
}

#[test]
fn each_feature_equals_a_plain_count_and_no_stable_disc_is_flipped() {
    let table = SHAPE.symmetric(&QUARTER);
    for game in (0..20).map(random_game) {
        for (ply, position) in game.iter().enumerate() {
            let board = position.board;
            let discs = Vec::from_iter(board.mover);
            let count = |test: &dyn Fn(usize) -> bool| discs.iter().filter(|&&it| test(it)).count();
            let touch =
                |a: usize, b: usize| (a % 8).abs_diff(b % 8) < 2 && (a / 8).abs_diff(b / 8) < 2;
            let moves = Othello::legal_moves(position);
            let [all, sum, mobility, frontier, corners, stable] =
                features::raw_values(Portable, board, &table);
            let plain = [
                discs.len(),
                moves.iter().filter(|&&mv| mv != OthelloMove::Pass).count(),
                count(&|disc| board.empty().into_iter().any(|empty| touch(disc, empty))),
                count(&|disc| [0, 7, 56, 63].contains(&disc)),
            ];
            assert_eq!([all, mobility, frontier, corners], plain.map(|it| it as f64), "{position}");
            assert_eq!(sum, discs.iter().map(|&disc| table[disc]).sum::<f64>());
            let kept =
                count(&|disc| game[ply..].iter().all(|it| it.discs(position.mover).contains(disc)));
            assert!(corners <= stable && stable <= kept as f64, "{position}");
        }
    }
}

#[test]
fn the_search_equals_minimax() {
    for (seed, options) in (0..).zip(["", "only=mobility+corners", "discs=-30,table_8x8_b2=7"]) {
        let mut player = player(options);
        for (ply, position) in random_game(seed).iter().enumerate() {
            let depth = 1 + ply as u8 % 3;
            player.new_game(Seed(0));
            let stop = StopSignal::default();
            let choice = player.choose(position, &Request::new(Limit::Depth(depth), &stop));
            let gap = choice.score - minimax(&player, position, depth);
            assert!(gap.hundredths().abs() <= 1, "{position}: {choice:?} is off by {gap}");
        }
    }
}

#[test]
fn a_written_file_reads_back() {
    let mut given = player("frontier=-0.25");
    given.evaluator.table[1] = 0.5;
    let mut options: Options = "preset=file".parse().unwrap();
    options.preset(&[("file", &given.settings_file().unwrap())]).unwrap();
    let read = Classic::new(&mut options, &Resources::default()).unwrap();
    assert_eq!(read.fingerprint(), given.fingerprint());
    assert_ne!(read.fingerprint(), player("frontier=-0.25").fingerprint());
}
