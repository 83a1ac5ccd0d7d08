//! `perft`, `best`, `solve`, `eval`, `bench` and `completions`.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tetrarch_core::{Game, Resources};
use tetrarch_loa::LinesOfAction;
use tetrarch_othello::Othello;

use crate::harness::*;

const MIDGAME: &str = "f5d6c3d3c4f4f6f3e6e7d7g6";
const ENDGAMES: &str = include_str!("../../../othello/bench/endgames.obf");

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn perft_gives_the_published_counts_on_every_kernel() {
    let leaves = [4, 12, 56, 244, 1396, 8200, 55_092, 390_216, 3_005_288, 24_571_284, 212_258_800];
    for kernel in kernels() {
        for (depth, leaves) in (1..).zip(leaves) {
            let counted = json(&format!("perft othello --depth {depth} --kernel {kernel}"), &[]);
            assert_eq!(counted["nodes"], leaves, "{kernel} at depth {depth}");
        }
    }
}

#[test]
fn a_score_says_whether_it_is_a_guess_or_a_proof() {
    let claim = |answer: Value| ["exact", "certainty", "confidence"].map(|key| answer[key].clone());
    let heuristic = [json!(false), json!("heuristic"), Value::Null];
    for line in ["best othello", "best othello --depth 3", "best fruit --map 1 --depth 1"] {
        assert_eq!(claim(json(line, &[])), heuristic, "{line}");
    }
    let exact = [json!(true), json!("exact"), Value::Null];
    assert_eq!(claim(json("best othello --position", &[ONE_MOVE])), exact);
    // Only the winner is proved, but that is all that was asked for.
    let proved = [json!(true), json!("proved"), Value::Null];
    assert_eq!(claim(json("solve othello --wld --position", &[ONE_MOVE])), proved);
    for line in ["best othello --depth 2 --multipv 2", "best fruit --map 1 --depth 1", "eval loa"] {
        assert!(text(line, &[]).contains("heuristic"), "{line}");
    }
}

#[test]
fn a_selective_pass_over_ffo_63_is_not_taken_for_its_solution() {
    let Some(path) = corpus("othello/problems/fforum-60-79.obf") else { return };
    let problems = std::fs::read_to_string(path).unwrap();
    let position = problems.lines().nth(3).unwrap().split(';').next().unwrap();
    let answer = text("best othello --threads 1 --nodes 8000000 --position", &[position]);
    assert!(answer.contains("-2 for White, selective 91%"), "{answer}");
}

#[test]
fn a_search_repeats_exactly_on_every_kernel() {
    for limit in ["--depth 11", "--nodes 30000"] {
        let line = format!("best othello --moves {MIDGAME} --threads 1 {limit} --kernel");
        let expected = untimed(&line, &["auto"]);
        assert_eq!(expected["pv"][0], expected["move"]);
        for kernel in kernels() {
            assert_eq!(untimed(&line, &[kernel]), expected, "{kernel}");
        }
    }
}

fn check_bench<G: Game>() {
    let counts = kernels().into_iter().map(|kernel| {
        let mut bench = command("bench --depth 12 --json", &[G::NAME]);
        bench.env("TETRARCH_KERNEL", kernel);
        let total = parse_lines(&success(feed(bench, ""))).pop().unwrap();
        assert_eq!(total["kernel"], kernel);
        total["nodes"].as_u64().unwrap()
    });
    assert_eq!(counts.collect::<BTreeSet<_>>().len(), 1);
    let total = parse_lines(&text("bench --json", &[G::NAME])).pop().unwrap();
    let best = G::player(&"best".parse().unwrap(), &Resources::default()).unwrap();
    let claimed: u64 =
        best.fingerprint().split([' ', ',']).find_map(|word| word.parse().ok()).unwrap();
    assert_eq!(total["nodes"], claimed, "if the search has changed, update BENCH_NODES");
}

#[test]
fn bench_names_its_kernel_and_counts_the_same_nodes_on_each() {
    check_bench::<Othello>();
    check_bench::<LinesOfAction>();
}

#[test]
fn limits_are_honoured_in_the_midgame_and_the_endgame() {
    let endgame = ENDGAMES.lines().last().unwrap();
    for place in [["--moves", MIDGAME], ["--position", endgame]] {
        assert_eq!(json("best othello --depth 8 --threads 3", &place)["depth"], 8);
        assert_eq!(json("best othello --depth 8 --player best:depth=2", &place)["depth"], 2);
        assert!(json("best othello --time 20ms", &place)["move"].is_string());
        for nodes in [1, 300, 5000, 100_000] {
            let choice = json(&format!("best othello --nodes {nodes} --threads 1"), &place);
            assert!(choice["move"].is_string());
            assert!(number(&choice["nodes"]) < f64::from(nodes) * 1.1 + 200.0, "{nodes}: {choice}");
        }
    }
}

#[test]
fn a_finished_game_a_forced_pass_and_a_single_move_are_ordinary() {
    for line in ["best othello --depth 60", "solve othello"] {
        let over = json(line, &["--moves", WIPE_OUT]);
        assert_eq!(
            (&over["move"], &over["score"], &over["pv"]),
            (&Value::Null, &json!(-64), &json!([]))
        );
        let single = json(line, &["--position", ONE_MOVE]);
        assert_eq!((&single["move"], &single["score"]), (&json!("c1"), &json!(64)));
    }
    for player in ["best", "best:level=1", "greedy", "net-flips", "random"] {
        let line = format!("best othello --depth 4 --player {player} --moves");
        assert_eq!(json(&line, &[BLACK_MUST_PASS])["move"], "pass");
        assert_eq!(json(&line, &[WIPE_OUT])["score"], -64);
    }
    let [stuck, passed] = ["", "pass"]
        .map(|pass| json("eval othello --moves", &[&format!("{BLACK_MUST_PASS}{pass}")]));
    assert_eq!(number(&stuck["score"]), -number(&passed["score"]));
    let [implied, written] = ["e3", "PAe3"]
        .map(|rest| json("eval othello --moves", &[&format!("{BLACK_MUST_PASS}{rest}")]));
    assert_eq!(implied, written);
}

#[test]
fn empty_squares_go_to_the_winner() {
    let far_apart = |black: usize| format!("{:-<56}OOOO---- X", "X".repeat(black));
    assert_eq!(json("solve othello --position", &[&far_apart(5)])["score"], 56);
    assert_eq!(json("solve othello --position", &[&far_apart(4)])["score"], 0);
    assert_eq!(json("solve othello --position", &[&far_apart(3)])["score"], -58);
}

#[test]
fn the_textbook_players_count_flips() {
    // Black's e1 flips two, and White's a1 then flips four. Black's c8 flips one, and White's a1
    // then flips one.
    let position = format!("{:-<56}XO------ X", "-XOO-O");
    let ask = |player: &str, position: &str| {
        let choice = json(&format!("best othello --player {player} --position"), &[position]);
        format!("{} {}", choice["move"].as_str().unwrap(), choice["score"])
    };
    assert_eq!(ask("greedy", &position), "e1 2");
    assert_eq!(ask("net-flips", &position), "c8 0");
    // Nothing is subtracted when the opponent has no reply.
    assert_eq!(ask("net-flips", ONE_MOVE), "c1 1");
}

#[test]
fn ties_are_broken_by_the_seed() {
    for player in ["greedy", "net-flips", "random", "best:level=1", "best:level=10"] {
        let first_move = |seed| {
            json(&format!("best othello --depth 2 --player {player} --seed {seed}"), &[])["move"]
                .to_string()
        };
        assert_eq!((0..40).map(first_move).collect::<BTreeSet<_>>().len(), 4, "{player}");
        assert_eq!(first_move(7), first_move(7));
    }
}

#[test]
fn solve_reads_files_as_they_are_saved_and_says_where_they_differ() {
    let clean = format!("{ONE_MOVE}; C1:+64;\n{ONE_MOVE}; C1:+62;\n{ONE_MOVE}\n");
    let messy = format!("\u{feff}% title\r\n\r\n  {}", clean.to_lowercase().replace('\n', " \r\n"));
    let wide: Vec<_> = messy.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [clean.clone().into_bytes(), messy.into_bytes(), wide] {
        let output = feed(command("solve othello - --json", &[]), file);
        assert!(String::from_utf8_lossy(&output.stderr).contains("in problem 2"));
        let verdicts: Vec<_> = parse_lines(&success(output))
            .iter()
            .map(|line| (line["score"].clone(), line["differs"].clone()))
            .collect();
        assert_eq!(
            verdicts,
            [false.into(), true.into(), Value::Null].map(|differs| (json!(64), differs))
        );
    }
    assert!(
        success(feed(command("solve othello -", &[]), clean))
            .contains("DIFFERS: the file gives +62")
    );
}

#[test]
fn an_unfinished_solve_gives_no_score() {
    let answer = json("solve othello --nodes 1000", &[]);
    assert_eq!((&answer["score"], &answer["exact"]), (&Value::Null, &json!(false)));
    assert!(answer["estimate"].is_number());
}

#[test]
fn the_features_add_up_to_the_score() {
    for player in ["best", "greedy", "net-flips"] {
        let evaluation = json(&format!("eval othello --moves {MIDGAME} --player {player}"), &[]);
        let terms = evaluation["features"].as_object().unwrap().values();
        let sum: f64 = terms
            .map(|term| {
                number(&term["weight"]) * (number(&term["mover"]) - number(&term["opponent"]))
            })
            .sum();
        assert_eq!(sum, number(&evaluation["score"]));
    }
    let discs = &json("eval othello --moves f5", &[])["features"]["discs"];
    assert_eq!((number(&discs["mover"]), number(&discs["opponent"])), (1.0, 4.0));
}

#[test]
fn completions_know_the_commands_and_the_games() {
    for shell in ["bash", "zsh"] {
        let script = text("completions", &[shell]);
        assert!(script.contains("solve") && script.contains("othello"), "{shell}");
    }
}
