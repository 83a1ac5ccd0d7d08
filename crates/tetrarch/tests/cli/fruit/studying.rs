//! `best`, `eval`, `solve`, `bench` and `train`.

use serde_json::json;

use crate::harness::*;

/// Neither player has a step that the other could not punish.
const GUESSING: &str = "2..../...3./....3/.13.. a=4,2 b=3,1 held=1,1,1/1,1,1";

#[test]
fn solve_gives_a_value_and_both_strategies() {
    let positions = ["1.... a=1,0 b=4,0", GUESSING, "@2 held=1,0/0,2", "123"].join("\n");
    let found = parse_lines(&success(feed(
        command("solve fruit - --json --nodes 3000000", &[]),
        positions,
    )));
    assert_eq!((&found[0]["value"], &found[0]["bounds"]), (&json!(1.0), &json!([1.0, 1.0])));
    assert_eq!(found[0]["strategy"], json!({ "W": 1.0 }));
    assert_eq!(found[1]["value"], 0.75);
    assert_eq!(
        found[1]["payoffs"]["WT"],
        json("solve fruit --moves WT --position", &[GUESSING])["value"]
    );
    for side in ["strategy", "opponent_strategy"] {
        assert_eq!(found[1][side].as_object().unwrap().len(), 2, "{}", found[1]);
    }
    assert_eq!((&found[2]["value"], &found[2]["move"]), (&json!(0.5), &json!(null)));
    assert_eq!((&found[3]["exact"], &found[3]["value"]), (&json!(false), &json!(null)));
    assert_refused(feed(command("solve fruit -", &[]), "1\n@9"), &["line 2", "'9' is no square"]);
}

#[test]
fn best_draws_its_move_from_its_strategy() {
    let ask = |seed: u32| {
        json(&format!("best fruit --depth 12 --threads 1 --seed {seed} --position"), &[GUESSING])
    };
    let answers: Vec<_> = (0..12).map(ask).collect();
    assert!(
        (answers[0]["score"].as_f64().unwrap() - 0.75).abs() < 0.001 && answers[0]["exact"] == true
    );
    assert!(
        answers.iter().all(|it| it["strategy"][it["move"].as_str().unwrap()].as_f64() > Some(0.0))
    );
    assert!(answers.iter().any(|it| it["move"] != answers[0]["move"]));
    assert_eq!(json("best fruit --position @1 --moves", &["EE TP"])["move"], json!(null));
}

#[test]
fn eval_shows_the_scorers_terms_under_its_options() {
    let position = "2...3 a=1,0 b=4,0 held=1,1,0.5/0,1,0.5";
    let found = json("eval fruit --player paranoid:distance=0,won=2 --position", &[position]);
    assert_eq!(found["score"], 2);
    assert_eq!(
        found["features"]["won"],
        json!({ "mover": 1.0, "opponent": 0.0, "weight": 2.0, "share": 2.0 })
    );
    assert_eq!(
        json("eval fruit --player paranoid --position @1 --moves", &["EE TP"])["score"],
        "+inf"
    );
    assert_eq!(json("eval fruit --map 9", &[])["score"], 0.5);
    assert!(json("eval fruit --position", &["1.... a=1,0 b=4,0"])["score"].as_f64() > Some(0.8));
    refused("eval fruit --player nearest", &[], &["no evaluation"]);
}

#[test]
fn bench_counts_the_same_on_the_fastest_and_the_portable_kernel() {
    let counts = |kernel| -> Vec<_> {
        json_lines("bench fruit --kernel", &[kernel])
            .iter()
            .map(|it| it["nodes"].as_u64().unwrap())
            .collect()
    };
    let fastest = counts("auto");
    assert!(fastest.len() == 5 && !fastest.contains(&0));
    assert_eq!(fastest, counts("portable"));
}

#[test]
fn training_from_nothing_learns_the_same_whatever_the_threads_and_kernel() {
    let folder = tempfile::tempdir().unwrap();
    let train = |name: &str, flags: &str| {
        let file = folder.path().join(name).to_str().unwrap().to_owned();
        json(&format!("train fruit --rounds 3 --games 1000 --depth 1 {flags} --output"), &[&file]);
        file
    };
    let (one, other) =
        (train("one", "--threads 1"), train("other", "--threads 2 --kernel portable"));
    assert!(std::fs::read(&one).unwrap() == std::fs::read(other).unwrap());
    let [trained, untrained] =
        [one, train("idle", "--rate 0")].map(|it| format!("best:weights={it},solving=0"));
    let result = json("match fruit --depth 1 --games 100", &[&trained, &untrained]);
    assert!(result["score"].as_f64() > Some(0.65), "{result}");
    refused(
        "best fruit --player",
        &[&format!("best:weights={}", write(folder.path(), "junk", "x"))],
        &["junk", "not TOML"],
    );
}
