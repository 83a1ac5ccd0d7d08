//! `analyze`, on one game and on a database.

use serde_json::{Value, json};

use super::{own_traces, unzip};
use crate::harness::{Desk, json, parse_lines};

/// Each death's move and agent. An agent that is eaten faces `Stop`, and is no longer scared.
fn plain_deaths(trace: &[Value]) -> Vec<Value> {
    let mut deaths = Vec::new();
    for (number, (before, after)) in (2..).zip(trace[1..].iter().zip(&trace[2..])) {
        for agent in 0..4 {
            let has_moved = after["agent"] == agent;
            let has_turned =
                before["facing"][agent] != "Stop" || has_moved && after["action"] != "Stop";
            let was_scared = before["scared"][agent].as_u64() > Some(has_moved.into());
            if after["facing"][agent] == "Stop"
                && (has_turned || was_scared && after["scared"][agent] == 0)
            {
                deaths.push(json!([number, agent]));
            }
        }
    }
    deaths
}

fn list<'a>(report: &'a Value, name: &str) -> &'a [Value] {
    report[name].as_array().unwrap()
}

#[test]
fn deaths_and_dots_equal_a_plain_count_of_the_contests_traces() {
    let mut all = 0;
    for path in own_traces() {
        let trace = parse_lines(&unzip(&path));
        let report = json("analyze capture --nodes 500", &[path.to_str().unwrap()]);
        let deaths = list(&report, "deaths");
        let mut found = Vec::from_iter(deaths.iter().map(|it| json!([it["move"], it["agent"]])));
        found.sort_by_key(|death| (death[0].as_u64(), death[1].as_u64()));
        assert_eq!(found, plain_deaths(&trace), "{}", path.display());
        for death in deaths.iter().filter(|death| !death["last_escape"].is_null()) {
            let escape = death["last_escape"].as_u64().unwrap();
            let played = &trace[escape as usize];
            assert!(Some(escape) <= death["move"].as_u64());
            assert!(played["agent"] == death["agent"] && played["action"] != death["escape"]);
        }
        let banked = list(&report, "banked").iter().map(|it| it["dots"].as_u64().unwrap());
        let returned =
            list(trace.last().unwrap(), "returned").iter().map(|it| it.as_u64().unwrap());
        assert_eq!(banked.sum::<u64>(), returned.sum::<u64>());
        all += deaths.len();
    }
    assert!(all > 20, "{all}");
}

fn desk_with_games() -> Desk {
    let desk = Desk::new();
    let line = "match capture attacker best:depth=1 --games 4 --map yard --move-limit 400 --seed 1";
    desk.text(line, &["--db", "games.db", "--rules", "kill=2"]);
    desk
}

#[test]
fn a_database_gets_one_summary_whatever_the_threads() {
    let desk = desk_with_games();
    let report = desk.json("analyze capture games.db --player ATTACK --threads 1", &[]);
    assert_eq!(report, desk.json("analyze capture games.db --player attacker --threads 3", &[]));
    let [player] = list(&report, "players") else { panic!("{report}") };
    assert_eq!((&player["name"], &player["games"]), (&json!("attacker"), &json!(4)));
    let costs = Vec::from_iter(list(player, "habits").iter().map(|it| it["cost"].as_f64()));
    assert!(costs.len() > 1 && costs.is_sorted_by(|left, right| left >= right), "{costs:?}");

    let own =
        |name| Vec::from_iter(list(&report, name).iter().filter(|it| it["player"] == "attacker"));
    assert!(
        !own("deaths").is_empty()
            && own("deaths").iter().all(|it| it["cost"].as_f64() >= Some(2.0))
    );
    let rows = list(&player["heat_maps"][0]["layers"][0], "counts").iter();
    let cells = rows.flat_map(|row| row.as_array().unwrap()).map(|it| it.as_u64().unwrap());
    assert_eq!(cells.sum::<u64>(), own("deaths").len() as u64);

    let of_game_2 = Vec::from_iter(list(&report, "raids").iter().filter(|it| it["game"] == 2));
    assert_eq!(json!(of_game_2), desk.json("analyze capture games.db --id 2", &[])["raids"]);
    let text = desk.text("analyze capture games.db", &[]);
    let worst = player["habits"][0]["title"].as_str().unwrap();
    assert!(
        text.contains(&format!(" 1. It {worst}: ")) && text.contains("== best:depth=1"),
        "{text}"
    );
}

#[test]
fn a_game_that_no_longer_fits_names_its_move_and_loses_no_other() {
    let desk = desk_with_games();
    let database = rusqlite::Connection::open(desk.0.path().join("games.db")).unwrap();
    let damage = "UPDATE games SET moves = json_set(moves, '$[6]', 'Up') WHERE id = 2";
    database.execute(damage, []).unwrap();
    let output = desk.run("analyze capture games.db --json");
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(errors.contains("games.db: game 2: move 7: illegal action"), "{errors}");
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let ids = Vec::from_iter(list(&report, "games").iter().map(|game| &game["id"]));
    assert_eq!((output.status.code(), json!(ids)), (Some(2), json!([1, 3, 4])));

    desk.refused("analyze capture games.db --id 2", &[], &["game 2: move 7"]);
    desk.refused("analyze capture games.db --player me", &[], &["'me'", "attacker, best:depth=1"]);
    desk.refused("analyze capture games.db --depth 3", &[], &["--depth does not apply"]);
    desk.refused("analyze capture games.db --html games.db --force", &[], &["games.db"]);
    desk.text("match capture random attacker --games 2 --move-limit 8 --db games.db", &[]);
    desk.refused("analyze capture games.db", &[], &["choose one with --player", "random"]);
}
