//! A knockout between the best entries.

use super::*;

const FIELD: [&str; 6] =
    ["a=best:depth=6", "b=best:depth=3", "c=best:depth=1", "d=greedy", "e=random", "f=net-flips"];

#[test]
fn the_best_meet_on_fresh_openings_and_the_standings_stay_those_of_the_rounds() {
    let desk = Desk::new();
    let keys = "game = 'othello'\ngames_per_pair = 4\ntie_breaks = 'score'";
    let league = desk.hold(keys, &FIELD);
    let cup = desk.hold(&format!("{keys}\nknockout = 3"), &FIELD);
    assert_eq!((counts(&cup), &cup["planned"]), ([68, 8], &68.into()));
    assert_eq!(cup["standings"], league["standings"]);

    let seeds = [0, 1, 2].map(|place| &league["standings"][place]["name"]);
    let [semi_final, last] = &cup["knockout"].as_array().unwrap()[..] else { panic!("{cup}") };
    let met = |tie: &Value, one: &Value, other: &Value| {
        [[one, other], [other, one]].contains(&[&tie["winner"], &tie["loser"]])
    };
    assert!(semi_final["round_of"] == 4 && met(semi_final, seeds[1], seeds[2]), "{cup}");
    assert!(last["round_of"] == 2 && met(last, seeds[0], &semi_final["winner"]), "{cup}");
    assert!(last["points"][0].as_f64() >= last["points"][1].as_f64());
    assert_eq!(cup["champion"], last["winner"]);
    assert_eq!(desk.count("SELECT count(DISTINCT setup) FROM games"), 6);

    let (again, _) = desk.hold_with("--site site");
    assert_eq!((counts(&again), &again["knockout"]), ([68, 0], &cup["knockout"]));
    assert!(desk.read("site/index.html").contains("wins the knockout"));
    assert_eq!(desk.0.path().join("site/games").read_dir().unwrap().count(), 68);
}
