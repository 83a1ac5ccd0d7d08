//! `train`.

use std::fs;
use std::io::{BufRead, BufReader};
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
