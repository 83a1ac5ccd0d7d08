//! `engine`: our players as guests.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::harness::*;

const ENDGAME: &str = "--OOOX----OOXXX--OOOOOXOOOOOOXXOOOXOOOXOOOOOOOOO--XOOOOO--OOOO-- X";

/// A conversation, in which a test can wait for an answer before it goes on.
struct Engine(Child, BufReader<ChildStdout>);

impl Engine {
    fn start(protocol: &str, flags: &str) -> Self {
        let mut command = command(&format!("engine othello --protocol {protocol} {flags}"), &[]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Self(child, output)
    }

    /// Sends lines, and returns those that come back, up to one that starts with `last`.
    fn ask(&mut self, lines: &str, last: &str) -> String {
        writeln!(self.0.stdin.as_mut().unwrap(), "{lines}").unwrap();
        let mut answer = String::new();
        loop {
            let start = answer.len();
            assert!(self.1.read_line(&mut answer).unwrap() > 0, "no {last} in: {answer}");
            if answer[start..].starts_with(last) {
                return answer;
            }
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

fn script(protocol: &str, lines: &str) -> String {
    success(feed(command(&format!("engine othello --depth 2 --protocol {protocol}"), &[]), lines))
}

fn ggf(position: &str, moves: &str) -> String {
    format!("set game (;GM[Othello]TI[15:00]TY[8]BO[8 {}]{moves};)", position.replace('X', "*"))
}

#[test]
fn ugi_answers_the_queries_that_let_engines_referee() {
    let query = |position: &str| {
        script(
            "ugi",
            &format!("position {position}\r\nquery p1turn\r\nquery gameover\r\nquery result\r\n"),
        )
        .replace("response ", "")
    };
    assert_eq!(query("startpos"), "true\nfalse\nnone\n");
    assert_eq!(query("startpos moves F5"), "false\nfalse\nnone\n");
    assert_eq!(query(&format!("fen {ONE_MOVE} moves c1")), "false\ntrue\np1win\n");
    let answer = script("ugi", &format!("position startpos moves {BLACK_MUST_PASS}\ngo depth 1"));
    assert!(answer.ends_with("\nbestmove pass\n"), "{answer}");
}

#[test]
fn ugi_is_ready_and_stops_in_mid_search() {
    let mut engine = Engine::start("ugi", "--player best:book=off");
    assert!(engine.ask("ugi", "ugiok").starts_with("id name Tetrarch"));
    for go in ["go infinite", "go movetime 3600000", "go p1time 99999999 p2time 99999999"] {
        engine.ask(&format!("position startpos\n{go}"), "info depth 3");
        assert!(!engine.ask("isready", "readyok").contains("bestmove"));
        assert_eq!(engine.ask("stop", "bestmove").lines().last().unwrap().split(' ').count(), 2);
    }
    // Even a solved position waits for `stop`.
    engine.ask(&format!("position fen {ONE_MOVE}\ngo infinite"), "info");
    assert!(!engine.ask("isready", "readyok").contains("bestmove"));
    assert!(engine.ask("stop", "bestmove").ends_with("bestmove c1\n"));
}

#[test]
fn ugi_scores_several_moves_and_survives_bad_lines() {
    let answer =
        script("ugi", "setoption name MultiPV value 2\nposition startpos moves f5\ngo depth 4");
    assert!(
        answer.contains("depth 4 multipv 2 score cp") && !answer.contains("multipv 3"),
        "{answer}"
    );
    let bad =
        "dance\nsetoption name Hash value 0\ngo depth x\nposition startpos moves a1\ngo\nisready";
    let answer = script("ugi", bad);
    assert_eq!(answer.matches("info string error").count(), 5, "{answer}");
    assert_eq!(answer.matches("bestmove none").count(), 2, "{answer}");
}

#[test]
fn the_end_of_the_input_ends_an_endless_search_and_an_endless_line_is_refused() {
    assert!(script("ugi", "go infinite\n").contains("bestmove"));
    assert_refused(feed(command("engine othello", &[]), "x".repeat(2 << 20)), &["a line is over"]);
    refused("engine othello --protocol uci", &[], &["unknown protocol 'uci'"]);
}

#[test]
fn nboard_go_does_not_play_and_a_last_pass_hands_the_turn_over() {
    let moves = "B[D3//0.1]W[c3/0.5]B[B3]W[B2]B[F5]W[A3]B[A1]W[C1]";
    let answers = |lines: String| -> Vec<String> {
        let answer = script("nboard", &format!("nboard 2\nset depth 3\n{lines}\n"));
        answer.lines().filter_map(|line| Some(line.strip_prefix("=== ")?[..2].to_owned())).collect()
    };
    assert_eq!(answers(format!("{}\ngo\ngo", ggf(START, moves))), ["PA", "PA"]);
    for lines in
        [ggf(START, &format!("{moves}B[PA]")), format!("{}\nmove pa/0/1", ggf(START, moves))]
    {
        assert!(["E3", "F6"].contains(&answers(lines + "\ngo")[0].as_str()));
    }
    assert_eq!(answers(format!("{}\ngo", ggf(START, "B[A1]"))), [""; 0]);
    assert_eq!(script("nboard", "learn\nsing\nping 7"), "learned\npong 7\n");
}

#[test]
fn nboard_hints_give_the_exact_score_of_each_of_the_best_moves() {
    let answer = script("nboard", &format!("set depth 14\n{}\nhint 3\n", ggf(ENDGAME, "")));
    let hints: Vec<Vec<_>> = answer
        .lines()
        .filter(|line| line.starts_with("search"))
        .map(|line| line.split(' ').collect())
        .collect();
    let last = &hints[hints.len() - 3..];
    for hint in last {
        let reply =
            json(&format!("solve othello --moves {} --position", &hint[1][..2]), &[ENDGAME]);
        assert_eq!(
            (hint[2].parse().ok(), hint[4]),
            (reply["score"].as_f64().map(|score| -score), "100%")
        );
    }
    assert_eq!(
        last[0][2].parse().ok(),
        json("solve othello --position", &[ENDGAME])["score"].as_f64()
    );
}

#[test]
fn nboard_analyzes_every_position_and_ping_stops_a_hint() {
    let answer = script("nboard", &format!("{}\nanalyze\n", ggf(START, "B[F5]W[D6]")));
    let plies: Vec<_> = answer
        .lines()
        .filter_map(|line| line.strip_prefix("analysis ")?.split(' ').next())
        .collect();
    assert_eq!(plies, ["2", "1", "0"]);

    let mut engine = Engine::start("nboard", "");
    for count in [1, 4] {
        engine.ask(&format!("set depth 60\nhint {count}"), "search");
        engine.ask("ping 1", "pong 1");
        assert_eq!(engine.ask("ping 2", "pong"), "pong 2\n");
    }
}

#[test]
fn nboard_analysis_is_of_blacks_lead_whoever_moves() {
    let solved = json("solve othello --position", &[ENDGAME]);
    let line = solved["pv"].as_array().unwrap().iter().zip(["B", "W"].into_iter().cycle());
    let moves: String =
        line.take(3).map(|(step, side)| format!("{side}[{}]", step.as_str().unwrap())).collect();
    let answer = script("nboard", &format!("set depth 14\n{}\nanalyze\n", ggf(ENDGAME, &moves)));
    let points = answer.lines().filter_map(|line| line.strip_prefix("analysis "));
    let leads: Vec<_> = points.map(|point| point.split(' ').nth(1)?.parse().ok()).collect();
    assert_ne!(solved["score"], 0);
    assert_eq!(leads, [solved["score"].as_f64(); 4]);
    assert!(answer.ends_with("status The scores are exact\n"), "{answer}");
}

#[test]
fn nboard_still_searches_in_overtime_and_after_it() {
    for seconds in [910, 2000] {
        let game = ggf(START, &format!("B[F5//{seconds}]W[D6]"));
        let command =
            command("engine othello --protocol nboard --time 1h --player best:book=off", &[]);
        let answer = success(feed(command, format!("set depth 6\n{game}\ngo\n")));
        assert!(answer.starts_with("set myname") && answer.contains(" 0 6\nnodestats"), "{answer}");
    }
}

#[test]
fn every_protocol_tells_a_selective_score_from_an_exact_one() {
    let problems = include_str!("../../../othello/bench/endgames.obf");
    let problem = problems.lines().find(|line| !line.starts_with(['#', '%'])).unwrap();
    let position = problem.split(';').next().unwrap();
    let ask = |protocol: &str, lines: String| {
        let line = format!("engine othello --threads 1 --nodes 400000 --protocol {protocol}");
        success(feed(command(&line, &[]), lines))
    };
    let ugi = ask("ugi", format!("position fen {position}\ngo\n"));
    assert!(ugi.contains(" certainty heuristic time "), "{ugi}");
    assert!(ugi.contains(" certainty selective confidence 73 time "), "{ugi}");
    let nboard = ask("nboard", format!("{}\nhint 1\n", ggf(position, "")));
    assert!(nboard.contains("@73%\n") && !nboard.contains("100%"), "{nboard}");
    let turn = json!({ "type": "turn", "id": 1, "observation": { "position": position } });
    let notes = &parse_lines(&ask("json", turn.to_string())).pop().unwrap()["notes"];
    assert_eq!((&notes["exact"], &notes["certainty"]), (&json!(false), &json!("selective")));
    assert!(notes["confidence"].is_u64(), "{notes}");

    assert!(
        script("ugi", &format!("position fen {ENDGAME}\ngo depth 14")).contains("certainty exact")
    );
    assert_eq!(gtp("tetrarch-hints")[0].matches(" ~").count(), 4);
}

#[cfg(target_os = "linux")]
#[test]
fn a_hosted_nboard_engine_is_believed_when_it_claims_a_solution() {
    let guest =
        format!("nboard:'{}' engine othello --protocol nboard", env!("CARGO_BIN_EXE_tetrarch"));
    for (depth, certainty) in [(2, "heuristic"), (14, "exact")] {
        let line = format!("best othello --depth {depth} --position");
        assert_eq!(json(&line, &[ENDGAME, "--player", &guest])["certainty"], certainty);
    }
}

fn gtp(lines: &str) -> Vec<String> {
    script("gtp", lines)
        .split_terminator("\n\n")
        .map(|answer| answer.trim_end().to_owned())
        .collect()
}

#[test]
fn gtp_frames_its_answers_and_knows_the_commands_that_it_lists() {
    let lines = "1 protocol_version\n# a comment\n\n2\tlist_games # why\nset_game Othello\nboardsize 9\n\
        5 dance\nknown_command undo\nundo\nplay B a1\nplay w f4\nfinal_score\nquit\nname";
    let answers = gtp(lines);
    assert_eq!(
        answers[..7],
        [
            "=1 2",
            "=2 Othello",
            "=",
            "? unacceptable size",
            "?5 unknown command",
            "= true",
            "? cannot undo"
        ]
    );
    assert!(answers[7].starts_with("? illegal move") && answers[8].starts_with("? illegal move"));
    assert!(answers[9].starts_with("? cannot score") && answers[10..] == ["="]);

    let listed = gtp("list_commands")[0][2..].replace("quit\n", "");
    let answers = gtp(&listed);
    assert!(answers.len() > 25 && answers.iter().all(|answer| !answer.contains("unknown command")));
}

#[test]
fn gtp_takes_passes_told_or_implied() {
    let plays = |moves: &str| -> String {
        let squares = moves.as_bytes().chunks(2).map(|square| str::from_utf8(square).unwrap());
        squares
            .zip(["b", "w"].into_iter().cycle())
            .map(|(square, side)| format!("play {side} {square}\n"))
            .collect()
    };
    let after = |moves, lines: &str| gtp(&(plays(moves) + lines)).split_off(moves.len() / 2);
    assert_eq!(
        after(BLACK_MUST_PASS, "play white e3\nundo\ngogui-rules_legal_moves"),
        ["=", "=", "= pass"]
    );
    assert_eq!(
        after(BLACK_MUST_PASS, "play black PASS\ngogui-rules_legal_moves"),
        ["=", "= e3 f6"]
    );
    assert_eq!(
        after(BLACK_MUST_PASS, "reg_genmove b\ngenmove b\ngogui-rules_side_to_move"),
        ["= pass", "= pass", "= white"]
    );
    assert_eq!(after(WIPE_OUT, "genmove w\nfinal_score"), ["= pass", "= B+64"]);
    // GoGui gets row 8 first.
    assert_eq!(after("d3", "gogui-rules_board")[0].lines().nth(5), Some(". . . X . . . ."));
    assert_eq!(after("f5", "tetrarch-hints")[0].split(' ').count(), 1 + 2 * 3);
}

#[test]
fn gtp_is_interrupted_as_gogui_does_it() {
    let mut engine = Engine::start("gtp", "--time 1h");
    assert_eq!(engine.ask("1 genmove black\n# interrupt", "=1").trim().len(), "=1 f5".len());
}

#[test]
fn json_reports_as_it_thinks_stops_when_told_and_explains_errors() {
    let turn = |id, position, limit: Value| json!({ "type": "turn", "id": id, "observation": { "position": position }, "limit": limit });
    let mut engine = Engine::start("json", "");
    let last = |answer: String| parse_lines(&answer).pop().unwrap();
    assert_eq!(last(engine.ask(r#"{"type":"hello","version":1}"#, "{"))["version"], 1);
    let info = last(engine.ask(&turn(1, START, json!({ "until_stop": true })).to_string(), "{"));
    assert_eq!((&info["type"], &info["id"]), (&json!("info"), &json!(1)));
    assert_eq!(last(engine.ask(r#"{"type":"stop"}"#, r#"{"type":"move""#))["id"], 1);
    let answer = last(
        engine.ask(&turn(2, ONE_MOVE, json!({ "depth": 2 })).to_string(), r#"{"type":"move""#),
    );
    assert_eq!((&answer["move"], &answer["notes"]["score"]), (&json!("c1"), &json!(64)));
    for (line, cause) in [
        ("{".to_owned(), "not JSON"),
        (r#"{"type":"hello","game":"chess"}"#.to_owned(), "only othello"),
        (turn(3, "XO", json!({})).to_string(), "observation: position"),
        (turn(4, START, json!({ "depth": -1 })).to_string(), "limit: depth"),
    ] {
        assert!(
            last(engine.ask(&line, "{"))["message"].as_str().unwrap().contains(cause),
            "{line}"
        );
    }
}
