//! `eval` and `weights`, and the options and files of `classic`.

use std::fs;

use serde_json::Value;

use super::MIDDLEGAME;
use crate::harness::*;

const FEATURES: [&str; 6] =
    ["piece_square", "area", "mobility", "connectedness", "quads", "density"];

fn eval(options: &str) -> Value {
    json("eval loa --position", &[MIDDLEGAME, "--player", &format!("classic:{options}")])
}

fn assert_close(value: &Value, expected: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() < 1e-9, "{value} is not {expected}");
}

#[test]
fn the_worked_example_has_its_raw_values_and_shares() {
    let shown = eval("piece_square=1,area=2,mobility=3,connectedness=4,quads=5,density=6");
    let white = [130.0, 12.0, 25.0, 10.0, 2.0, 5.2];
    let black = [150.0, 20.0, 31.0, 16.0, 2.0, 22.0 / 3.0];
    let shares = [-20.0, 16.0, -18.0, -24.0, 0.0, 12.8];
    for (index, name) in FEATURES.into_iter().enumerate() {
        let feature = &shown["features"][name];
        assert_close(&feature["mover"], white[index]);
        assert_close(&feature["opponent"], black[index]);
        assert_close(&feature["weight"], index as f64 + 1.0);
        assert_close(&feature["share"], shares[index]);
    }
    assert_close(&shown["score"], -33.2);
    assert!(text("eval loa --player classic --position", &[MIDDLEGAME]).contains("7.33"));
}

#[test]
fn a_subset_combines_as_a_sum_or_an_average() {
    let subset = "only=area+mobility,area=3,mobility=1";
    assert_close(&eval(subset)["score"], 18.0);
    assert_close(&eval(&format!("{subset},combine=average"))["score"], 4.5);
    let negative_sum = eval("only=area+mobility,area=1,mobility=-3,combine=average");
    assert_close(&negative_sum["features"]["area"]["share"], 4.0);
}

#[test]
fn the_printed_file_loads_and_options_override_it() {
    let folder = tempfile::tempdir().unwrap();
    let write = |text: &str| {
        let path = folder.path().join("mine.toml");
        fs::write(&path, text).unwrap();
        format!("weights={}", path.display())
    };
    assert_eq!(eval(&write(&text("weights loa", &[]))), eval(""));
    let changed = write(&text("weights loa --player classic:area=7,quads_near_centre=true", &[]));
    assert_eq!(
        eval(&format!("{changed},density=0")),
        eval("area=7,quads_near_centre=on,density=0")
    );
    assert_eq!(
        eval(&write("\u{feff}\r\n  AREA = 7\r\nCombine = 'Average'\r\n")),
        eval("area=7,combine=average")
    );
    assert_eq!(eval(&write(include_str!("../../stored/classic-1.toml")))["score"], 5.5);
}

#[test]
fn the_preset_is_its_file_and_yields_to_options() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../loa/weights/classic-tuned.toml");
    assert_eq!(eval("preset=tuned,area=3"), eval(&format!("weights={file},area=3")));
    assert_ne!(eval("preset=tuned"), eval(""));
}

#[test]
fn a_users_table_is_read_from_the_top() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.txt");
    fs::write(
        &path,
        (1..=8).rev().map(|rank| format!("{rank}, ").repeat(8) + "\n").collect::<String>(),
    )
    .unwrap();
    let ranks = &eval(&format!("table={}", path.display()))["features"]["piece_square"];
    assert_close(&ranks["mover"], 5.0 + 4.0 + 4.0 + 3.0 + 3.0);
}

#[test]
fn a_changed_weights_file_plays_its_games_again() {
    let folder = tempfile::tempdir().unwrap();
    let played = |weights: &str| {
        fs::write(folder.path().join("mine.toml"), weights).unwrap();
        let mut command = command("match loa classic:weights=mine.toml random --json", &[]);
        command.args(["--depth=1", "--games=4", "--db=games.db"]).current_dir(folder.path());
        parse_lines(&success(feed(command, ""))).pop().unwrap()["played_now"].clone()
    };
    assert_eq!(["area = 1", "area = 1.0 # the same", "area = 2"].map(played), [4, 0, 4]);
}
