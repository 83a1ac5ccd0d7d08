//! `selfplay` and `fit`.

use std::fs;

use serde_json::Value;

use super::{bytes, stop_after_a_round};
use crate::harness::*;

const SMALL_SHARDS: &str =
    "[self_play]\ngames_per_shard = 8\ndepth = 1\n[fit]\nepochs = 2\nbatch = 64";
const PLAY: &str = "selfplay fruit --recipe small.toml --from built-in --data data";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("small.toml", SMALL_SHARDS);
    desk
}

fn are_new(shards: &[Value]) -> Vec<bool> {
    shards.iter().map(|shard| shard["new"] == true).collect()
}

fn file(shard: &Value) -> &str {
    shard["file"].as_str().unwrap()
}

#[test]
fn train_is_the_two_steps_together_in_every_game() {
    for game in ["othello", "loa", "capture", "fruit"] {
        let (desk, flags) = (desk(), "--recipe small.toml --from built-in");
        desk.text(&format!("train {game} {flags} --games 20 --rounds 1 --output one"), &[]);
        desk.text(&format!("selfplay {game} {flags} --games 20 --data data"), &[]);
        let rounds = desk.json_lines(&format!("fit {game} data {flags} --output two"));
        assert!(bytes(&desk, "one") == bytes(&desk, "two"), "{game}");
        assert_eq!(Vec::from_iter(rounds.iter().map(|it| it["round"].clone())), [0, 1, 2]);
    }
}

#[test]
fn a_data_set_resumes_and_grows_whatever_the_threads() {
    let (desk, whole) = (desk(), desk());
    let shards = whole.json_lines(&format!("{PLAY} --games 24 --threads 2"));
    assert_eq!(are_new(&desk.json_lines(&format!("{PLAY} --games 12 --threads 1"))), [true, true]);
    assert_eq!(are_new(&desk.json_lines(&format!("{PLAY} --games 24"))), [false, true, true]);
    assert_eq!(are_new(&desk.json_lines(&format!("{PLAY} --games 20"))), [false; 3]);
    assert!(shards.iter().all(|it| bytes(&desk, file(it)) == bytes(&whole, file(it))));

    // A run takes only its own games from shards that hold more, and needs no lock to read them.
    let _lock = tetrarch_files::Claim::new(&desk.0.path().join(file(&shards[0]))).unwrap();
    let train = "train fruit --recipe small.toml --from built-in --rounds 1 --games 20 --output";
    desk.text(train, &["kept", "--data=data"]);
    desk.text(train, &["fresh"]);
    assert!(bytes(&desk, "kept") == bytes(&desk, "fresh"));

    desk.refused(PLAY, &["--games=24", "--depth=2"], &[file(&shards[0]), "another depth"]);
    assert!(bytes(&desk, file(&shards[0])) == bytes(&whole, file(&shards[0])));
}

#[test]
fn train_keeps_its_games_where_it_is_told_to() {
    let desk = desk();
    let rounds =
        desk.json_lines("train fruit --recipe small.toml --rounds 2 --games 8 --data data");
    let played: u64 = rounds.iter().map(|round| round["positions"].as_u64().unwrap()).sum();
    assert_eq!(desk.json("fit fruit data --output other", &[])["positions"], played);
}

#[test]
fn a_fit_resumes_only_on_the_same_data_and_its_checkpoint_plays() {
    let desk = desk();
    let shards = desk.json_lines(&format!("{PLAY} --games 16"));
    desk.text("fit fruit data --epochs 3 --output whole", &[]);
    // Its first line comes before any epoch.
    stop_after_a_round(&desk, "fit fruit data --epochs 3 --output out");
    desk.refused("fit fruit --epochs 3 --output out", &[file(&shards[0])], &["another run"]);
    desk.text("fit fruit data data --epochs 3 --output out", &[]);
    assert!(bytes(&desk, "out") == bytes(&desk, "whole"));

    stop_after_a_round(&desk, "train fruit --rounds 2 --games 8 --depth 1 --output half");
    let value = |name| {
        desk.json(
            "eval fruit --position 123 --moves NE,NE --player",
            &[&format!("best:weights={name}")],
        )
    };
    assert_eq!(value("half"), value("half.checkpoint"));
}

#[test]
fn what_is_no_shard_of_this_game_is_named() {
    let desk = desk();
    let shard = &desk.json(PLAY, &["--games=8"]);
    let (name, good) = (file(shard), bytes(&desk, file(shard)));
    desk.refused("fit loa data", &[], &[name, "a shard of 'fruit'"]);
    desk.refused("fit fruit missing", &[], &["missing", "cannot be read"]);
    desk.refused("fit fruit .", &[], &["holds no shard"]);
    desk.refused("fit fruit data --force --output", &[name], &[name, "being read"]);
    desk.refused("selfplay fruit --data small.toml", &[], &["small.toml", "folder"]);
    let mut changed = good.clone();
    changed[good.len() / 2] ^= 1;
    for damaged in [&changed, &good[..good.len() / 2], b""] {
        desk.write(name, damaged);
        desk.refused("fit fruit data", &[], &[name, "not a whole shard"]);
        desk.refused(PLAY, &["--games=8"], &[name, "not a whole shard", "remove it"]);
    }
    desk.write(name, good);
    fs::write(desk.0.path().join("data/._litter.npz"), "x").unwrap();
    desk.text("fit fruit data", &[]);
}

#[test]
fn a_stored_recipe_shard_and_weights_file_open() {
    let stored = |name| format!("{}/tests/stored/{name}", env!("CARGO_MANIFEST_DIR"));
    let flags =
        [stored("fruit-shard-1.npz"), format!("--recipe={}", stored("fruit-recipe-1.toml"))];
    let round = Desk::new().json("fit fruit", &[&flags[0], &flags[1]]);
    assert_eq!((&round["round"], &round["positions"]), (&Value::from(3), &Value::from(61)));
    let error = round["held_out_error"]["end"].as_f64().unwrap();
    assert!((error - 16.614).abs() < 1e-3, "{round}");
}
