//! Bad input gets one line that names the cause, and exit status 2.

use std::fs;

use crate::harness::*;

#[test]
fn positions() {
    for command in ["best", "solve", "eval", "play"] {
        let line = format!("{command} othello --position");
        refused(&line, &[&START[1..]], &["--position", "63 squares"]);
        refused(&line, &[&START.replacen('O', "Q", 1)], &["unknown character 'Q' on d4"]);
        refused(&line, &[&START[..64]], &["side to move"]);
    }
}

#[test]
fn moves() {
    let line = "best othello --moves";
    refused(line, &["f5d6a1"], &["move 3", "'a1' is illegal", "Black", "c3 c4 c5 c6 c7"]);
    refused(line, &["f5 z9"], &["move 2", "'z9' is no move", "f4 d6 f6"]);
    refused(line, &["f5pass"], &["move 2", "'pass' is illegal"]);
    refused(line, &[&format!("{WIPE_OUT}a1")], &["move 10", "the game is over"]);
}

#[test]
fn limits() {
    for (flags, cause) in [
        ("--depth 0", "from 1 to 100"),
        ("--depth -1", "from 1 to 100"),
        ("--depth 1000", "from 1 to 100"),
        ("--nodes 0", "node limit"),
        ("--nodes 99999999999999999999999", "node limit"),
        ("--time 0ms", "from 1ms"),
        ("--time 900years", "7 days"),
        ("--time 5", "unit"),
        ("--time -1s", "no time"),
        ("--time 1s --depth 3", "cannot be used with"),
        ("--threads 0", "--threads"),
        ("--threads 100000", "--threads"),
        ("--hash 0", "--hash"),
        ("--hash 99999999", "--hash"),
    ] {
        refused(&format!("best othello {flags}"), &[], &[cause]);
    }
    refused("perft othello --depth 0", &[], &["from 1 to 20"]);
    refused("perft othello --depth 99", &[], &["from 1 to 20"]);
    refused("match othello best best --games 0", &[], &["--games"]);
    refused("match othello best best --clock 0s+0s", &[], &["--clock"]);
}

#[test]
fn names_and_options() {
    for (spec, cause) in [
        ("clever", "unknown player 'clever'; Othello has best, greedy"),
        ("best:levle=3", "unknown option 'levle'"),
        ("best:level=11", "from 1 to 10"),
        ("best:probcut=nan", "probcut"),
        ("greedy:level=3", "unknown option 'level'"),
        ("best:depth=0", "depth"),
    ] {
        refused("best othello --player", &[spec], &[cause]);
        refused("match othello random", &[spec], &[cause]);
    }
    refused("best chess", &[], &["chess", "othello"]);
    refused("best othello --dept 3", &[], &["--dept", "did you mean --depth"]);
    refused("best othello --kernel sse", &[], &["no kernel 'sse'", "portable"]);
    refused("play othello --side red", &[], &["black or white"]);
    refused("eval othello --player random", &[], &["no evaluation"]);
    refused("solve othello --player greedy", &[], &["only the player best"]);
}

#[test]
fn weights_files() {
    let good =
        fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../othello/weights/othello.safetensors"))
            .unwrap();
    let mut changed = good.clone();
    changed[100_000] ^= 1;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my.weights");
    let spec = format!("best:weights={}", path.display());
    refused("eval othello --player", &[&spec], &["my.weights", "cannot be read"]);
    for (bytes, cause) in
        [(&changed[..], "damaged"), (&good[..999], "damaged"), (b"", "not a Tetrarch")]
    {
        fs::write(&path, bytes).unwrap();
        refused("eval othello --player", &[&spec], &["my.weights", cause]);
    }
    fs::write(&path, good).unwrap();
    assert_eq!(json("eval othello --player", &[&spec]), json("eval othello", &[]));
}

#[test]
fn problem_files_are_checked_whole_before_any_is_solved() {
    for (second_line, cause) in [
        (&START[2..], "62 squares"),
        (&format!("{START}; A1:+2"), "'A1' is illegal"),
        (&format!("{START}; F5:+99"), "from -64 to 64"),
        (&format!("{START}; F5"), "a move and its score"),
    ] {
        let output =
            feed(command("solve othello -", &[]), format!("{ONE_MOVE}\n\n{second_line}\n"));
        assert_refused(output, &["standard input: line 3", cause]);
    }
    assert_refused(feed(command("solve othello -", &[]), "% nothing\n"), &["no positions"]);
    refused("solve othello missing.obf", &[], &["missing.obf", "cannot be read"]);
    refused("solve othello some.obf --moves f5", &[], &["cannot be used with"]);
}
