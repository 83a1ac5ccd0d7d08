//! The kit's own games, and the searches of the original of `paranoid`.

use serde_json::{Value, json};

use crate::harness::*;

fn read(file: &str) -> Option<Vec<Value>> {
    Some(parse_lines(&std::fs::read_to_string(corpus(file)?).unwrap()))
}

fn turns(trace: &Value) -> impl Iterator<Item = &str> {
    trace["turns"].as_array().unwrap().iter().map(|turn| turn["m"].as_str().unwrap())
}

#[test]
fn every_trace_follows_from_its_boards_number_and_its_actions() {
    let Some(traces) = read("fruit/traces.jsonl") else { return };
    let bare = |trace: &Value| {
        let turns: Vec<_> = turns(trace).map(|letters| json!({ "m": letters })).collect();
        format!("{}\n", json!({ "board_number": trace["board_number"], "turns": turns }))
    };
    let output =
        feed(command("replay fruit - --json", &[]), traces.iter().map(bare).collect::<String>());
    assert_eq!(traces.len(), 60);
    assert_eq!(parse_lines(&success(output)), traces);
}

#[test]
fn paranoid_gives_every_vectors_move_value_and_count() {
    let Some((traces, vectors)) =
        read("fruit/traces.jsonl").zip(read("fruit/baseline-vectors.jsonl"))
    else {
        return;
    };
    assert_eq!(vectors.len(), 120);
    for vector in vectors {
        let (board, depth) = (&vector["board_number"], &vector["depth"]);
        let trace = traces.iter().find(|trace| trace["board_number"] == *board).unwrap();
        let moves: String =
            turns(trace).take(vector["after_turns"].as_u64().unwrap() as usize).collect();
        let found = json(
            &format!("best fruit --player paranoid --map {board} --depth {depth} --moves"),
            &[&moves],
        );
        assert_eq!(
            (&found["move"], &found["nodes"]),
            (&vector["move"], &vector["evals"]),
            "{vector}"
        );
        match found["score"].as_f64().zip(vector["value"].as_f64()) {
            Some((score, value)) => assert!((score - value).abs() < 1e-12, "{vector}"),
            None => assert_eq!(found["score"], vector["value"]),
        }
    }
}
