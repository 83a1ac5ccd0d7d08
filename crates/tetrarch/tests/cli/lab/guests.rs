//! Tuning and measuring other people's programs, through their options.

use serde_json::json;

use crate::bots::ours;
use crate::harness::Desk;

const TEAM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/teams/tunable.py");

#[test]
fn an_engines_option_is_tuned_and_its_file_loads() {
    for protocol in ["ugi", "json"] {
        let (desk, guest) = (Desk::new(), ours(&format!("{protocol},depth=4"), "best"));
        desk.write("ranges.toml", "level = { min = 1, max = 4, start = 1, step = 2 }");
        let result = desk.json("tune othello --ranges ranges.toml --games 80 --player", &[&guest]);
        assert!(result["parameters"]["level"]["tuned"].as_f64() >= Some(2.0), "{result}");
        assert_eq!((&result["gained"], &result["faults"]), (&json!(true), &json!(0)), "{result}");

        let best = |player: &str| {
            desk.json("best othello --moves f5d6 --player", &[player])["depth"].clone()
        };
        let level = result["parameters"]["level"]["tuned"].as_f64().unwrap();
        let by_hand = ours(&format!("{protocol},depth=4,option.level={level}"), "best");
        assert_eq!(best(result["player"].as_str().unwrap()), best(&by_hand));
        assert_ne!(best(&guest), best(&by_hand));
    }
}

#[test]
fn a_misspelt_option_of_an_engine_gets_the_name_that_it_announced() {
    let desk = Desk::new();
    desk.write("ranges.toml", "Treads = [1, 2]");
    desk.refused(
        "tune othello --ranges ranges.toml --player",
        &[&ours("ugi", "best")],
        &["Threads"],
    );
}

#[test]
fn a_teams_option_is_measured_and_tuned() {
    let (desk, flags) = (Desk::new(), "capture --ranges ranges.toml --move-limit 400 --time 10s");
    desk.write("ranges.toml", "effort = { min = 0, max = 1, start = 0.6, step = 0.4, off = 0 }");
    let variant = &desk.json(&format!("ablate {flags} --games 8 --player"), &[TEAM])["variants"][0];
    assert!(variant["wins"] == 0 && variant["losses"].as_u64() >= Some(4), "{variant}");

    let result = desk.json(&format!("tune {flags} --games 16 --check-games 2 --player"), &[TEAM]);
    assert!(result["parameters"]["effort"]["tuned"].as_f64() > Some(0.6), "{result}");
    let played = desk.json(
        "match capture --games 2 --move-limit 40 --time 10s random",
        &[result["player"].as_str().unwrap()],
    );
    assert_eq!(played["faults"], json!({ "a": 0, "b": 0 }));
}
