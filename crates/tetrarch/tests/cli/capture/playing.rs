//! `match`, `play`, `engine`, `bench` and `train`.

use serde_json::{Value, json};
use tetrarch_capture::Capture;
use tetrarch_core::{Resources, Rulebook};

use crate::harness::*;

#[test]
fn each_team_beats_the_one_below_it() {
    for (players, least) in [("best:nodes=300 attacker", 0.9), ("attacker random", 0.95)] {
        let result = json(&format!("match capture {players} --games 20"), &[]);
        assert!(result["score"].as_f64().unwrap() >= least, "{result}");
    }
}

#[test]
fn a_match_repeats_whatever_the_jobs() {
    let line = "match capture best:nodes=200 best:depth=1 --games 6 --map yard --map RANDOM3:upf --seed 5 --jobs";
    assert_eq!(untimed(line, &["1"]), untimed(line, &["3"]));
}

#[test]
fn our_engine_plays_the_same_game_as_a_guest() {
    let folder = tempfile::tempdir().unwrap();
    let guest =
        format!("json:{} engine capture", shell_words::quote(env!("CARGO_BIN_EXE_tetrarch")));
    // A guest gets another seed, so chance is switched off.
    let actions = [("a.db", "best:noise=0".to_owned()), ("b.db", guest + " --player best:noise=0")]
        .map(|(name, player)| {
            let database = folder.path().join(name).to_str().unwrap().to_owned();
            let line = "match capture --games 1 --nodes 300 --move-limit 500 --rules berkeley --db";
            json(line, &[&database, &player, "attacker"]);
            let trace = json_lines("replay capture --id 1", &[&database]);
            trace[1..].iter().map(|line| line["action"].clone()).collect::<Vec<_>>()
        });
    assert!(actions[0].len() == 500 && actions[0] == actions[1]);
}

#[test]
fn the_engine_answers_a_lone_observation_and_survives_bad_ones() {
    let observation = json!({
        "layout": ["%%%%%%%%%%%%%%%%%%%%", "%13..............24%", "%%%%%%%%%%%%%%%%%%%%"],
        "agent": 0, "moves_left": 3, "pos": [[10, 1], null, [2, 1], null],
        "facing": ["East", null, "Stop", null], "pacman": [true, false, false, false],
        "scared": [0, 0, 0, 0], "carrying": [1, 0, 0, 0], "returned": [0, 0, 0, 0],
        "food": [[11, 1]], "capsules": [],
    });
    let changes = [
        ("pos", json!([null, null, null, null])),
        ("food", json!([[0, 0]])),
        ("agent", json!(4)),
        ("over", false.into()),
    ];
    let turns = changes.map(|(key, value)| {
        let mut observation = observation.clone();
        observation[key] = value;
        format!("{}\n", json!({ "type": "turn", "id": 1, "observation": observation, "limit": { "nodes": 500 } }))
    });
    let answers = parse_lines(&success(feed(command("engine capture", &[]), turns.concat())));
    for (answer, field) in answers.iter().zip(["pos", "food", "agent"]) {
        assert!(
            answer["message"].as_str().unwrap().starts_with(&format!("observation: {field}: ")),
            "{answer}"
        );
    }
    assert_eq!(answers.last().unwrap()["move"], "West");
}

#[test]
fn a_person_steers_one_agent_and_sees_only_what_the_team_sees() {
    let folder = tempfile::tempdir().unwrap();
    let record = folder.path().join("game.jsonl");
    let record = record.to_str().unwrap();
    let line =
        "play capture --map cloister --side blue --player attacker --depth 1 --seed 1 --record";
    let shown = success(feed(command(line, &[record]), "east\nN\n\nstop\nquit\n"));
    assert!(
        shown.contains("you can only choose North, South, Stop") && shown.contains("unfinished")
    );
    assert!(shown.contains("R0 ghost, unseen") && !shown.contains("##R0"));
    let trace = json_lines("replay capture", &[record]);
    let own: Vec<_> =
        trace.iter().filter(|line| line["agent"] == 1).map(|line| &line["action"]).collect();
    assert_eq!((own.len(), own[0], own[2]), (3, &json!("North"), &json!("Stop")));
    refused(line, &[record], &["exists already"]);
}

#[test]
fn a_watched_game_runs_to_its_end() {
    let line = "play capture --watch --team attacker --player random --map yard --seed 2";
    assert!(text(line, &[]).lines().last().unwrap().starts_with("Result: Red wins by"));
    assert_eq!(json(line, &[])["winner"], "red");
}

#[test]
fn bench_counts_the_same_on_every_kernel_and_names_the_edition() {
    let fingerprint = Capture::default()
        .agent(&"best".parse().unwrap(), &Resources::default())
        .unwrap()
        .fingerprint();
    for kernel in kernels() {
        let nodes = &json_lines("bench capture --kernel", &[kernel])[1]["nodes"];
        assert!(
            fingerprint.starts_with(&format!("bench {nodes},")),
            "if the search has changed, update BENCH_NODES to {nodes}"
        );
    }
}

#[test]
fn training_does_not_depend_on_threads_and_gives_weights_that_play() {
    let folder = tempfile::tempdir().unwrap();
    let weights = ["1", "2"].map(|threads| {
        let output = folder.path().join(threads).to_str().unwrap().to_owned();
        json(
            "train capture --from built-in --rounds 2 --games 12 --threads",
            &[threads, "--output", &output],
        );
        (std::fs::read(&output).unwrap(), output)
    });
    assert!(weights[0].0 == weights[1].0);
    assert!(weights[0].0 != <Capture as tetrarch_nn::Trainable>::BUILT_IN);
    let player = format!("best:depth=1,weights={}", weights[0].1);
    assert_eq!(json("match capture --games 4", &[&player, "random"])["wins"], Value::from(4));
}

#[test]
fn what_belongs_to_other_games_is_refused() {
    refused("best capture", &[], &["has every command but best, eval, solve"]);
    assert!(text("best --help", &[]).contains("[possible values: othello, loa, fruit]"));
    refused("match capture best nobody", &[], &["unknown player", "attacker"]);
    refused("match capture best attacker:alert=perhaps", &[], &["option alert", "on or off"]);
    refused("match capture best random --rules modern", &[], &["--rules", "berkeley"]);
    refused("match capture best random --move-limit 0", &[], &["--move-limit"]);
    refused("match capture best ugi:engine", &[], &["cannot express"]);
    refused("match othello best random --map yard", &[], &["--map does not apply to othello"]);
    refused("play capture --moves f5", &[], &["--moves does not apply to capture"]);
    refused("new-bot loa --language contest", &[], &["no contest"]);
}

#[test]
fn under_a_courses_rules_each_team_still_beats_the_one_below_it() {
    for rules in ["sight=full,scared=15", "berkeley,sight=2,kill=3,drop=off"] {
        for players in ["best:nodes=300 attacker", "attacker random"] {
            let result = json(&format!("match capture {players} --games 10 --rules {rules}"), &[]);
            assert!(result["score"].as_f64().unwrap() >= 0.8, "{rules}: {result}");
        }
    }
}
