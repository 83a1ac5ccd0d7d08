//! `train`, `selfplay` and `fit`.

mod data_sets;
mod recipes;
mod version_1;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::harness::*;

const PLAN: &str = "--rounds 4 --games 400 --depth 2";

fn train(folder: &Path, flags: &str) -> Command {
    let mut command = command(&format!("train othello --json {flags}"), &[]);
    command.current_dir(folder);
    command
}

fn rounds(folder: &Path, flags: &str) -> Vec<Value> {
    parse_lines(&success(feed(train(folder, flags), "")))
}

fn solved_error(round: &Value) -> f64 {
    round["held_out_error"]["solved"].as_f64().unwrap()
}

#[test]
fn training_from_nothing_learns_to_play_and_survives_a_kill() {
    let (whole, killed) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (whole, killed) = (whole.path(), killed.path());
    assert_eq!(rounds(whole, &format!("{PLAN} --threads 2")).len(), 4);
    let spec = format!("best:weights={}", whole.join("othello.weights").display());
    assert!(
        json("match othello --depth 1 --games 200", &[&spec, "random"])["score"].as_f64()
            > Some(0.75)
    );

    let mut child = train(killed, PLAN).stdout(Stdio::piped()).spawn().unwrap();
    let mut reports = BufReader::new(child.stdout.take().unwrap()).lines();
    reports.next().unwrap().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_refused(feed(train(killed, "--rounds 5"), ""), &["another run", "4 rounds of 400"]);
    let resumed = rounds(killed, &format!("{PLAN} --threads 1 --kernel portable"));
    assert!(resumed[0]["round"].as_u64() > Some(1));

    let [whole_weights, resumed_weights] =
        [whole, killed].map(|folder| fs::read(folder.join("othello.weights")).unwrap());
    assert!(whole_weights == resumed_weights, "a resumed run gave other weights");
    assert_eq!(fs::read_dir(killed).unwrap().count(), 1);
}

#[test]
fn training_continues_from_the_built_in_weights() {
    let folder = tempfile::tempdir().unwrap();
    let [fresh, continued] = ["", "--from built-in"].map(|from| {
        rounds(folder.path(), &format!("--rounds 1 --games 200 --depth 2 --force {from}"))
    });
    assert!(solved_error(&continued[0]) < 0.8 * solved_error(&fresh[0]), "{fresh:?} {continued:?}");
}

#[test]
fn a_users_file_is_not_replaced_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = |flags, causes| assert_refused(feed(train(folder.path(), flags), ""), causes);
    fs::write(folder.path().join("mine"), "precious").unwrap();
    refusal("--output mine", &["mine", "--force"]);
    refusal("--from mine", &["mine", "not a Tetrarch othello weights file"]);
    refusal("--output missing/new", &["missing", "cannot be written"]);
    assert_eq!(fs::read(folder.path().join("mine")).unwrap(), b"precious");
    fs::write(folder.path().join("new.checkpoint"), "junk").unwrap();
    refusal("--output new", &["new.checkpoint", "--force"]);
}

/// Runs `line` until its first round is saved, where it finds that nobody reads its report.
fn stop_after_a_round(desk: &Desk, line: &str) {
    let mut command = desk.command(line, &["--json"]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    // A process that another test is starting may hold the pipe open for a moment.
    while (&writer).write_all(b" ").is_ok() {
        std::thread::yield_now();
    }
    assert!(command.stdout(writer).status().unwrap().success());
}

fn bytes(desk: &Desk, name: &str) -> Vec<u8> {
    fs::read(desk.0.path().join(name)).unwrap()
}

#[test]
fn the_same_command_resumes_in_every_game_even_with_force() {
    for game in ["othello", "loa", "capture", "fruit"] {
        let desk = Desk::new();
        let line = format!("train {game} --rounds 2 --games 2 --depth 1 --output");
        desk.text(&line, &["whole"]);
        desk.write("out", "old");
        stop_after_a_round(&desk, &format!("{line} out --force"));
        let (first, checkpoint) = (bytes(&desk, "out"), bytes(&desk, "out.checkpoint"));
        for flags in ["--force", ""] {
            desk.write("out", &first);
            desk.write("out.checkpoint", &checkpoint);
            let resumed = desk.json_lines(&format!("{line} out {flags}"));
            assert_eq!(resumed[0]["round"], 2, "{game} {flags}");
            assert!(bytes(&desk, "out") == bytes(&desk, "whole"), "{game} {flags}");
            assert_eq!(desk.files(), ["out", "whole"]);
        }
    }
}

const SMALL: &str = "train fruit --rounds 2 --games 2 --depth 1";

#[test]
fn a_resume_knows_its_start_and_its_output_by_their_contents() {
    let desk = Desk::new();
    desk.text(SMALL, &["--output=start"]);
    desk.text(SMALL, &["--output=other", "--seed=2"]);
    let start = bytes(&desk, "start");
    desk.refused(SMALL, &["--from=start", "--output=./start", "--force"], &["being read"]);
    stop_after_a_round(&desk, &format!("{SMALL} --from start --output out"));

    desk.write("start", bytes(&desk, "other"));
    desk.refused(SMALL, &["--from=start", "--output=out"], &["out.checkpoint", "another run"]);
    desk.write("renamed", start);
    let (line, first) = (format!("{SMALL} --from renamed --output out"), bytes(&desk, "out"));
    desk.write("out", "precious");
    desk.refused(&line, &[], &["out: already exists"]);
    assert_eq!(desk.read("out"), "precious");
    desk.write("out", first);
    assert_eq!(desk.json_lines(&line)[0]["round"], 2);
}
