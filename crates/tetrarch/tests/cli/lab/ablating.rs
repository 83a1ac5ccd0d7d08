//! Measuring built-in players' features.

use serde_json::Value;

use crate::harness::Desk;

fn column<'a>(result: &'a Value, key: &str) -> Vec<&'a Value> {
    result["variants"].as_array().unwrap().iter().map(|variant| &variant[key]).collect()
}

#[test]
fn a_variants_result_is_that_of_the_same_match() {
    let desk = Desk::new();
    let variant =
        &desk.json("ablate othello --player net-flips --games 400 --seed 3", &[])["variants"][0];
    let played = desk.json("match othello net-flips:reply=off net-flips --games 400 --seed 3", &[]);
    for key in ["wins", "draws", "losses", "elo", "elo_error"] {
        assert_eq!(variant[key], played[key], "{key}");
    }
    assert_eq!(variant["worth"].as_f64().unwrap(), -played["elo"].as_f64().unwrap());
}

#[test]
fn features_and_variations_are_ranked_in_every_report() {
    let desk = Desk::new();
    let result = desk.json("ablate loa --player classic --depth 1 --games 40 --output worth", &[]);
    let count =
        |change: &str| column(&result, "change").into_iter().filter(|it| *it == change).count();
    assert_eq!((count("off"), count("on")), (6, 9));
    assert!(
        column(&result, "worth").iter().filter_map(|it| it.as_f64()).is_sorted_by(|a, b| a >= b)
    );
    let csv = desk.read("worth.csv");
    let names: Vec<_> = csv.lines().skip(1).map(|line| line.split(',').next().unwrap()).collect();
    assert_eq!(column(&result, "parameter"), names);
    assert_eq!(desk.read("worth.html").matches("<svg").count(), 4);
    desk.refused("ablate loa --player classic --output worth.html", &[], &["worth.csv", "--force"]);
}

#[test]
fn a_feature_alone_is_the_player_with_only_that() {
    let desk = Desk::new();
    let result = desk.json("ablate loa --player classic --only --depth 1 --games 40", &[]);
    let at = column(&result, "parameter").iter().position(|name| *name == "density").unwrap();
    let played = desk.json("match loa classic:only=density classic --depth 1 --games 40", &[]);
    assert_eq!((column(&result, "wins").len(), column(&result, "wins")[at]), (6, &played["wins"]));
}

#[test]
fn a_sweep_keeps_its_order_and_is_measured_from_the_player() {
    let line = "ablate capture --player attacker --sweep load=9,5,1 --opponent attacker:alert=off --games 100";
    let result = Desk::new().json(line, &[]);
    assert_eq!(column(&result, "value"), ["9", "5", "1"]);
    assert_eq!(column(&result, "elo")[1], 0.0);
}

#[test]
fn a_time_budget_gives_every_variant_the_same_games() {
    let result = Desk::new().json(
        "ablate fruit --player paranoid --parameters distance,sh* --depth 2 --budget 1s",
        &[],
    );
    assert!(matches!(column(&result, "games")[..], [one, other] if one == other), "{result}");
}
