//! `match`, and through it the players' strength.

use serde_json::json;

use crate::harness::*;

fn score(line: &str) -> f64 {
    json(&format!("match othello {line}"), &[])["score"].as_f64().unwrap()
}

#[test]
fn the_result_depends_on_the_seed_and_not_on_the_jobs() {
    let play = |flags| {
        untimed(
            &format!("match othello best:level=2 best:level=3 --games 101 --depth 3 {flags}"),
            &[],
        )
    };
    let result = play("--jobs 1");
    assert_eq!(result, play("--jobs 3"));
    assert_ne!(result["elo_error"], play("--seed 1")["elo_error"]);
    let count = |key: &str| result[key].as_u64().unwrap();
    assert_eq!((count("games"), count("wins") + count("draws") + count("losses")), (101, 101));
    assert_eq!(result["faults"], json!({ "a": 0, "b": 0 }));
}

#[test]
fn sides_are_swapped_within_each_pair() {
    let result = json("match othello best best --games 20 --nodes 300", &[]);
    assert_eq!(
        (&result["score"], &result["elo"], &result["elo_error"]),
        (&json!(0.5), &json!(0.0), &json!(null))
    );
}

#[test]
fn best_beats_the_textbook_players() {
    for opponent in ["greedy", "net-flips", "random"] {
        assert!(score(&format!("best {opponent} --games 40 --nodes 2000")) > 0.95, "{opponent}");
    }
}

#[test]
fn each_level_beats_the_one_below() {
    for level in 2..=9 {
        let share = score(&format!(
            "best:level={level} best:level={} --games 100 --depth 60 --hash 1",
            level - 1
        ));
        assert!(share > 0.55, "level {level} scored {share}");
    }
    assert!(score("best:level=1 random --games 400 --depth 60") < 0.95);
}

#[test]
fn a_clock_is_accepted_and_cpu_time_is_counted_for_each_side() {
    let result = json("match othello best:depth=8 greedy --games 2 --clock 10m+1s", &[]);
    assert_eq!((&result["wins"], &result["elo"]), (&json!(2), &json!(null)));
    assert!(result["cpu_seconds"]["a"].as_f64() > result["cpu_seconds"]["b"].as_f64());
}

#[test]
fn openings_come_from_a_file() {
    let play = |openings: &str| {
        feed(
            command("match othello best random --depth 1 --games 2 --json --openings -", &[]),
            openings,
        )
    };
    // One move before a wipe-out, whoever has Black wins if it takes it, as `best` does.
    let result = parse_lines(&success(play(&format!("# a comment\r\n{}\r\n", &WIPE_OUT[..16]))))
        .pop()
        .unwrap();
    assert!(result["wins"].as_u64() >= Some(1));
    assert_refused(play("f5\nf5a1\n"), &["line 2", "move 2", "'a1' is illegal"]);
    assert_refused(
        play(&format!("{ONE_MOVE}\n{}", ONE_MOVE.replace('O', "X"))),
        &["game 2", "is over"],
    );
    assert_refused(play("\n"), &["no openings"]);
}

#[test]
fn a_file_of_other_bytes_is_no_list_of_openings() {
    let noise: Vec<u8> = (0..=255).cycle().skip(128).take(4000).collect();
    let output = feed(command("match othello best random --openings -", &[]), noise);
    assert_refused(output, &["standard input", "line 1", "no text"]);
}

#[test]
fn the_built_in_openings_are_many_and_balanced() {
    let openings: Vec<_> = include_str!("../../../othello/openings.txt").lines().skip(1).collect();
    assert_eq!(openings.iter().collect::<std::collections::HashSet<_>>().len(), 5000);
    for opening in openings.into_iter().step_by(250) {
        let score =
            json("best othello --depth 12 --threads 1 --moves", &[opening])["score"].as_f64();
        assert!(score.unwrap().abs() < 4.0, "{opening}");
    }
}

#[test]
fn a_sequential_test_plays_until_it_has_decided_either_way() {
    let test =
        |players: &str, flags| untimed(&format!("match othello {players} --depth 9 {flags}"), &[]);
    let passed = test("best:level=3 best:level=2", "--sprt 0,5 --jobs 1");
    assert_eq!(passed, test("best:level=3 best:level=2", "--sprt 0,5 --jobs 3"));
    assert_eq!(passed["sprt"]["accepted"], "H1");
    assert!(passed["games"].as_u64() > Some(100) && passed["sprt"]["llr"].as_f64() > Some(2.944));
    let failed = test("best:level=2 best:level=3", "--sprt -5,5 --sprt-model normalized");
    assert!(failed["verdict"].as_str().unwrap().starts_with("The test failed"), "{failed}");
    assert_eq!(test("greedy net-flips", "--sprt --games 4")["sprt"]["accepted"], json!(null));
    refused("match othello best best --sprt 5,0", &[], &["--sprt", "the lower first"]);
}

#[test]
fn players_that_never_vary_stop_early_with_the_result_of_one_round() {
    let desk = Desk::new();
    let openings = include_str!("../../../othello/openings.txt").lines().skip(1).take(20);
    desk.write("twenty.txt", Vec::from_iter(openings).join("\n"));
    // These two meet no equal moves, between which the seed would choose.
    let line = "match othello best:depth=3 best:depth=2 --openings twenty.txt";
    let once = desk.json(line, &["--games=40"]);
    assert_eq!((&once["stopped"], &once["effective_games"]), (&json!(null), &json!(40)));

    let often = desk.json(line, &["--games=10000", "--jobs=3"]);
    assert_eq!((&often["games"], &often["repeats"]), (&json!(60), &json!(20)));
    assert!(often["effective_games"].as_u64() <= Some(40), "{often}");
    let [verdict, stopped] = ["verdict", "stopped"].map(|key| often[key].as_str().unwrap());
    assert!(stopped.contains("repeat their games"), "{stopped}");
    let text = desk.text(line, &["--games=10000", "--html=report.html"]);
    for report in [text, desk.read("report.html")] {
        assert!(report.contains(verdict) && report.contains(stopped), "{report}");
    }

    let test = desk.json(line, &["--sprt"]);
    assert_eq!((&test["games"], &test["sprt"]["accepted"]), (&json!(60), &json!(null)));
}

#[test]
fn one_opening_gives_a_verdict_only_on_players_that_vary() {
    let desk = Desk::new();
    desk.write("one.txt", "f5d6c3d3c4");
    let play =
        |players| desk.json(&format!("match othello {players} --games 60 --openings one.txt"), &[]);
    let rigid = play("best:depth=5 best:depth=2");
    assert_eq!((&rigid["stronger"], &rigid["elo_error"]), (&json!(null), &json!(null)));
    assert_eq!(rigid["verdict"], "No verdict: only 2 of the games were different.");
    let varied = play("best:level=3,depth=2 random");
    assert_eq!((&varied["stronger"], &varied["effective_games"]), (&json!("a"), &json!(60)));
    assert!(varied["verdict"].as_str().unwrap().contains("holds for the one opening"), "{varied}");
}

#[test]
fn a_sweep_and_a_dead_heat_are_reported_in_words() {
    for (players, words) in
        [("best:depth=4 random", "unbounded"), ("greedy greedy", "every pair was split")]
    {
        let report = text(&format!("match othello {players} --games 20 --sprt 0,1"), &[])
            + &text(&format!("match othello {players} --games 20"), &[]);
        assert!(
            report.contains(words) && !report.contains("NaN") && !report.contains("inf"),
            "{report}"
        );
    }
}

#[test]
fn a_clock_may_have_an_increment_alone() {
    // The margin keeps a busy machine from losing on time.
    let result = json("match othello best random --games 2 --clock 0s+0.05s --margin 10m", &[]);
    assert_eq!((&result["games"], &result["faults"]), (&json!(2), &json!({ "a": 0, "b": 0 })));
    refused("match othello best random --clock 0s+0s", &[], &["a time or an increment"]);
}
