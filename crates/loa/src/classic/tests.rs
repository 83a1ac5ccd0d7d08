//! The features against plain counts, and the search against minimax.

use tetrarch_core::{Limit, Options, Player, Request, Resources, Score, Seed, StopSignal};

use super::settings::ClassicSettings;
use super::{Classic, file, raw_values};
use crate::LoaPosition;
use crate::board::LoaBoard;
use crate::reference::{self, Point, boards, points, touch};

const VARIATIONS: &str = "mobility_capture=2,mobility_to_edge=0.5,mobility_along_edge=0.25,\
    connectedness_average=true,quads_near_centre=true,quads_three=1.5,quads_four=4,\
    density_average=true";

fn settings(options: &str) -> ClassicSettings {
    ClassicSettings::from_options(&mut options.parse().unwrap()).unwrap()
}

fn plain_values(given: &ClassicSettings, board: &LoaBoard) -> [f64; 6] {
    let own = points(board.own);
    let enemies = points(board.other);
    let last = board.size.width() as i32 - 1;
    let count = own.len() as f64;
    let sum = |term: &dyn Fn(Point) -> f64| own.iter().map(|&point| term(point)).sum::<f64>();
    let centre = (sum(&|(x, _)| x.into()) / count, sum(&|(_, y)| y.into()) / count);
    let distance = |x: f64, y: f64| (x - centre.0).abs().max((y - centre.1).abs());
    let span = |line: fn(&Point) -> i32| {
        own.iter().map(line).max().unwrap() - own.iter().map(line).min().unwrap() + 1
    };
    let worth = |&(from, to): &(Point, Point)| {
        let is_outer = |line| line == 0 || line == last;
        let kind = if from.0 == to.0 && is_outer(to.0) || from.1 == to.1 && is_outer(to.1) {
            given.mobility_along_edge
        } else if is_outer(to.0) || is_outer(to.1) {
            given.mobility_to_edge
        } else {
            1.0
        };
        kind * if enemies.contains(&to) { given.mobility_capture } else { 1.0 }
    };
    let quad = |block: i32| {
        let (x, y) = (block % last, block / last);
        let is_near = distance(f64::from(x) + 0.5, f64::from(y) + 0.5) < 2.0 + 1e-9;
        let corners = [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)];
        match corners.iter().filter(|point| own.contains(point)).count() {
            _ if given.quads_near_centre && !is_near => 0.0,
            3 => given.quads_three,
            4 => given.quads_four,
            _ => 0.0,
        }
    };
    let neighbours = |point| own.iter().filter(|&&other| touch(point, other)).count() as f64;
    let averaged = |total: f64, is_average| if is_average { total / count } else { total };
    [
        sum(&|(x, y)| given.tables.value(board.size, (8 * y + x) as usize)),
        (span(|point| point.0) * span(|point| point.1)).into(),
        reference::steps(board).iter().map(worth).sum(),
        averaged(sum(&neighbours), given.connectedness_average),
        (0..last * last).map(quad).sum(),
        averaged(sum(&|(x, y)| distance(x.into(), y.into())), given.density_average),
    ]
}

#[test]
fn each_feature_and_variation_equals_a_plain_count() {
    for given in VARIATIONS.split(',').chain(["", VARIATIONS]).map(settings) {
        for board in boards(500) {
            let (fast, plain) = (raw_values(&given, &board), plain_values(&given, &board));
            for ((fast, plain), largest) in fast.iter().zip(plain).zip(given.largest_differences())
            {
                assert!(
                    (fast - plain).abs() < 1e-9 && plain.abs() <= largest,
                    "{fast} {plain} {board:x?}"
                );
            }
        }
    }
}

#[test]
fn the_search_equals_minimax_whatever_the_size_of_the_weights() {
    let options = ["", VARIATIONS, "combine=average", "piece_square=0.001,area=-3", "mobility=100"];
    for (index, position) in reference::small_positions(100).enumerate() {
        let mut options = options[index % options.len()].parse().unwrap();
        let mut player = Classic::new(&mut options, &Resources::default()).unwrap();
        player.new_game(Seed(0));
        let depth = 1 + index as u8 % 3;
        let choice =
            player.choose(&position, &Request::new(Limit::Depth(depth), &StopSignal::default()));
        let leaf = |leaf: &LoaPosition| {
            Score::from_fraction(player.evaluate(leaf).unwrap().score() as f32)
        };
        let expected = reference::minimax(&position, depth, &leaf);
        let tolerance =
            if expected.is_decisive() { 0.0 } else { 0.011 + expected.units().abs() / 1000.0 };
        assert!(
            (choice.score - expected).units().abs() <= tolerance,
            "{position}: {choice:?} {expected}"
        );
    }
}

#[test]
fn the_fingerprint_is_the_one_that_databases_hold() {
    let text = settings("").fingerprint_text();
    assert_eq!(crc32fast::hash(text.as_bytes()), 0xbfa4_1ed6, "{text}");
}

#[test]
fn a_written_file_reads_back() {
    let mut given = settings(&format!("{VARIATIONS},combine=average,area=-1e-7"));
    given.tables.0[0][1] = 0.25;
    given.tables.0[1][8] = -7.0;
    let mut options: Options = "preset=file".parse().unwrap();
    options.preset(&[("file", &file::write(&given))]).unwrap();
    assert_eq!(ClassicSettings::from_options(&mut options), Ok(given));
}

#[test]
fn a_square_is_set_with_its_mirror_images() {
    let (before, after) = (settings("").tables.0, settings("table_8x8_c2=7").tables.0);
    let changed: Vec<_> =
        (0..128).filter(|&at| before.as_flattened()[at] != after.as_flattened()[at]).collect();
    assert_eq!(changed, [10, 13, 17, 22, 41, 46, 50, 53]);
}
