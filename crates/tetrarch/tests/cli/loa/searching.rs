//! `perft`, `best`, `solve` and `train`.

use std::fs;

use serde_json::{Value, json};

use super::{BLOCKED, DOUBLE, VARIANTS};
use crate::harness::*;

const WINS: &str = include_str!("../../../../loa/bench/wins.txt");

#[test]
fn perft_counts_each_start_on_every_kernel() {
    for kernel in kernels() {
        for (variant, leaves) in VARIANTS.into_iter().zip([1_563_208, 234_560, 1_002_260]) {
            let line = format!("perft loa --depth 4 --variant {variant} --kernel {kernel}");
            assert_eq!(json(&line, &[])["nodes"], leaves, "{line}");
        }
    }
    for (rules, leaves) in [("standard", 1), ("openspiel", 0)] {
        let counted = json("perft loa --depth 1 --position", &[BLOCKED, "--rules", rules]);
        assert_eq!(counted["nodes"], leaves);
    }
}

#[test]
fn a_search_repeats_exactly_on_every_kernel_and_honours_its_limit() {
    for player in ["best:nodes=30000", "classic:nodes=30000", "best:level=3,nodes=30000"] {
        let line = format!("best loa --moves d1-b3,h4-f2 --threads 1 --player {player} --kernel");
        let expected = untimed(&line, &["auto"]);
        assert!(expected["nodes"].as_u64() < Some(30_300), "{expected}");
        for kernel in kernels() {
            assert_eq!(untimed(&line, &[kernel]), expected, "{player} {kernel}");
        }
    }
    assert_eq!(json("best loa --depth 12 --threads 3", &[])["depth"], 12);
}

#[test]
fn a_win_a_finished_game_and_a_forced_pass_are_ordinary() {
    for player in ["best", "classic"] {
        let best = |more: &[&str]| json(&format!("best loa --depth 3 --player {player}"), more);
        let win = best(&["--position", DOUBLE]);
        assert_eq!((&win["pv"], &win["score"]), (&json!(["b4xb2"]), &json!(9999.99)));
        let over = best(&["--position", DOUBLE, "--moves", "B4:B2"]);
        assert_eq!((&over["move"], &over["score"]), (&Value::Null, &json!(-10_000)));
        assert_eq!(best(&["--position", BLOCKED])["move"], "pass");
    }
    assert!(text("best loa --position", &[DOUBLE]).contains("win in 1 for Black, proved"));
}

#[test]
fn solve_gives_wins_losses_draws_and_unknowns() {
    let solve = |more: &[&str]| {
        let answer = json("solve loa --hash 1", more);
        (answer["result"].as_str().unwrap().to_owned(), answer["plies"].as_u64())
    };
    let problem = WINS.lines().find(|line| !line.starts_with('#')).unwrap();
    let fields: Vec<_> = problem.split('\t').collect();
    let (position, plies) = (fields[0], fields[1].parse().unwrap());
    assert_eq!(solve(&["--position", position]), ("win".into(), Some(plies)));
    let line = &json("solve loa --position", &[position])["pv"];
    let after = ["--position", position, "--moves", line[0].as_str().unwrap()];
    assert_eq!(solve(&after), ("loss".into(), Some(plies - 1)));
    assert_eq!(solve(&["--position", BLOCKED, "--rules", "playstrategy"]), ("draw".into(), None));
    for limit in ["--nodes=1", "--nodes=5000", "--depth=3", "--time=20ms"] {
        assert_eq!(solve(&[limit]), ("unknown".into(), None));
    }
}

#[test]
fn solve_reads_a_file_as_editors_save_it_and_flags_a_wrong_answer() {
    let file =
        format!("\u{feff}# a title\r\n\r\n  {}\t1\tb4b2\r\n{DOUBLE} 3\r\n", DOUBLE.to_uppercase());
    let answers = parse_lines(&success(feed(command("solve loa - --json", &[]), file)));
    assert_eq!(answers.iter().map(|it| &it["differs"]).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn training_from_nothing_learns_both_boards_the_same_way_on_any_machine() {
    let folder = tempfile::tempdir().unwrap();
    let train = |name: &str, flags: &str| {
        let path = folder.path().join(name).display().to_string();
        json(&format!("train loa --depth 2 {flags} --output"), &[&path]);
        path
    };
    let trained = train("trained", "--rounds 4 --games 500");
    let untrained = train("untrained", "--rounds 1 --games 2 --rate 0");
    for variant in ["8x8", "6x6"] {
        let players = [&trained, &untrained].map(|path| format!("best:weights={path}"));
        let line = format!("match loa --depth 2 --games 100 --variant {variant}");
        assert!(
            json(&line, &[&players[0], &players[1]])["score"].as_f64() > Some(0.7),
            "{variant}"
        );
    }
    let [one, other] = ["--threads 2", "--threads 1 --kernel portable"].map(|flags| {
        fs::read(train("again", &format!("--from built-in --rounds 2 --games 200 --force {flags}")))
    });
    assert!(one.unwrap() == other.unwrap(), "the weights depend on the machine");
}
