//! Ctrl-C and closed pipes.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};

use crate::harness::*;

/// Starts work that would never end, and interrupts it once it has printed `ready`.
fn interrupt(line: &str, input: &str, closes_input: bool, ready: &str) -> String {
    let mut child =
        command(line, &[]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(input.as_bytes()).unwrap();
    let _open_input = child.stdin.take().filter(|_| !closes_input);
    let (mut output, mut printed) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    while !printed.contains(ready) {
        assert!(output.read_line(&mut printed).unwrap() > 0, "{printed}");
    }
    assert!(
        Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success()
    );
    output.read_to_string(&mut printed).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    printed
}

#[test]
fn ctrl_c_ends_a_solve_and_keeps_what_was_solved() {
    let problems = format!("{ONE_MOVE}\n{START}\n{START}\n");
    let printed = interrupt("solve othello - --threads 2", &problems, true, "+64");
    assert!(printed.contains("Solved 1 of 3"), "{printed}");
}

#[test]
fn ctrl_c_ends_a_game_with_its_transcript_whoever_is_to_move() {
    for side in ["black", "white"] {
        let printed = interrupt(
            &format!("play othello --moves f5 --player best:book=off --time 1h --side {side}"),
            "",
            false,
            " 8 ",
        );
        assert!(printed.ends_with("Transcript: f5\n"), "{printed}");
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = command("perft othello --depth 1", &[]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}
