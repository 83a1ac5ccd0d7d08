//! Tuning built-in players.

use serde_json::json;

use crate::harness::Desk;

const BAD_START: &str = "tune loa --player classic:piece_square=-0.07,density=-2 --depth 1";

#[test]
fn fitting_mends_bad_weights_and_the_player_loads_them() {
    let desk = Desk::new();
    let result = desk.json(BAD_START, &["--games=600"]);
    assert_eq!((&result["method"], &result["gained"]), (&json!("fit"), &json!(true)), "{result}");
    assert_eq!(
        desk.files(),
        ["csv", "html", "toml"].map(|kind| format!("loa-classic-tuned.{kind}"))
    );
    let loaded = desk.json("eval loa --player", &[result["player"].as_str().unwrap()]);
    assert_eq!(loaded["features"]["density"]["weight"], result["parameters"]["density"]["tuned"]);
    assert!(
        result["parameters"]["table_8x8_a1"].is_object()
            && result["parameters"]["table_6x6_a1"].is_null()
    );
    assert!(
        desk.read("loa-classic-tuned.csv")
            .starts_with("parameter,start,tuned\npiece_square,-0.07,")
    );
    assert!(desk.read("loa-classic-tuned.html").contains("table_8x8, tuned"));
}

#[test]
fn matches_tune_what_is_no_weight() {
    let result = Desk::new()
        .json("tune capture --player attacker:alert=off --parameters alert --games 1000", &[]);
    assert_eq!(result["method"], "spsa");
    assert_eq!(result["parameters"], json!({ "alert": { "start": 0.0, "tuned": 1.0 } }));
    assert_eq!(result["gained"], true, "{result}");
}

#[test]
fn it_says_so_when_nothing_is_gained() {
    let text = Desk::new().text("tune othello --player net-flips --games 200", &[]);
    assert!(text.contains("No gain was shown"), "{text}");
}

#[test]
fn the_check_plays_each_unseen_opening_once_with_each_side() {
    let desk = Desk::new();
    let openings: Vec<_> =
        include_str!("../../../../loa/openings/8x8.txt").lines().skip(1).take(330).collect();
    desk.write("openings.txt", openings.join("\n"));
    let check = &desk.json(BAD_START, &["--games=1200", "--openings=openings.txt"])["check"];
    assert_eq!((&check["games"], &check["repeats"]), (&json!(220), &json!(0)));
}

#[test]
fn a_time_budget_ends_with_a_check() {
    let result = Desk::new().json("tune fruit --player paranoid --depth 2 --budget 1s", &[]);
    assert!(
        result["games"].as_u64() > Some(0) && result["check"]["games"].as_u64() > Some(0),
        "{result}"
    );
}

#[test]
fn no_file_is_replaced_unasked() {
    for kind in ["toml", "csv", "html", "checkpoint"] {
        let (desk, name) = (Desk::new(), format!("mine.{kind}"));
        desk.write(&name, "precious");
        desk.refused(BAD_START, &["--games=4", "--output=mine.toml"], &[&name, "--force"]);
        assert_eq!((desk.files(), desk.read(&name)), (vec![name.clone()], "precious".to_owned()));
        desk.text(BAD_START, &["--games=4", "--output=mine.toml", "--force"]);
        assert!(desk.read("mine.toml").contains("density = "));
    }
}

#[test]
fn its_own_start_is_replaced_only_by_weights_that_have_beaten_it() {
    let desk = Desk::new();
    let start = "piece_square = -0.07\ndensity = -2\n";
    desk.write("mine.toml", start);
    let line = "tune loa --player classic:weights=mine.toml --depth 1 --output ./mine.toml";
    desk.refused(line, &["--games=4"], &["mine.toml", "--force"]);

    let result = desk.json(line, &["--games=4", "--check-games=2", "--force"]);
    assert_eq!((&result["gained"], desk.read("mine.toml").as_str()), (&json!(false), start));
    assert_eq!(result["weights"], "./mine.rejected.toml");
    assert_eq!(result["player"], "classic:weights=./mine.rejected.toml");
    assert!(desk.read("mine.rejected.toml").contains("density = "));

    let result = desk.json(line, &["--games=600", "--force"]);
    assert_eq!((&result["gained"], &result["weights"]), (&json!(true), &json!("./mine.toml")));
    assert!(desk.read("mine.toml").contains("tuned by fit in 600 games"));
}

#[test]
fn its_ranges_and_its_network_are_never_replaced() {
    let desk = Desk::new();
    desk.write("ranges.toml", "area = [0, 3]");
    desk.text("train fruit --rounds 1 --games 2 --depth 1 --output net", &[]);
    for line in [
        "tune loa --player classic --ranges ranges.toml --output ranges.toml",
        "tune fruit --player best:weights=net --output net",
    ] {
        desk.refused(line, &["--games=4", "--force"], &["being read"]);
    }
    assert_eq!(desk.files(), ["net", "ranges.toml"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_killed_run_resumes_to_the_same_weights_but_only_with_the_same_settings() {
    use std::process::Stdio;

    use crate::bots::{signal, wait_until};

    for method in ["fit", "spsa"] {
        let line = format!("{BAD_START} --method {method} --games 3000 --output mine.toml");
        let (whole, broken) = (Desk::new(), Desk::new());
        whole.text(&line, &["--check-games=2", "--jobs=2"]);
        // The check is endless, so that each signal finds the process alive.
        for (name, file) in [("-INT", "mine.checkpoint"), ("-KILL", "mine.toml")] {
            let mut command = broken.command(&line, &["--check-games=1000000000", "--jobs=1"]);
            let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            wait_until(file, || broken.0.path().join(file).exists());
            signal(name, child.id());
            assert!(!child.wait().unwrap().success());
        }
        broken.refused(&line, &["--seed=1"], &["mine.checkpoint", "seed 0, and not 1"]);
        assert!(broken.text(&line, &["--check-games=2"]).contains("Resuming after 3,000 games"));
        assert_eq!(broken.read("mine.toml"), whole.read("mine.toml"));
        assert_eq!(broken.files(), whole.files());
    }
}
