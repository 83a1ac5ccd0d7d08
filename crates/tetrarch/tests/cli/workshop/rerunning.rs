//! `match --from`.

use serde_json::json;

use super::{PATIENT, desk_with_team, write_team};
use crate::harness::*;

#[test]
fn every_game_is_played_again_move_for_move_against_the_rival_or_its_record() {
    for (game, a, b, flags) in [
        ("othello", "best:level=3", "random", "--depth 3"),
        ("loa", "random", "classic", "--depth 2 --rules olympiad"),
        ("capture", "attacker", "best:level=3", "--move-limit 200 --rules sight=2"),
        ("fruit", "mcts", "random", "--nodes 100"),
    ] {
        let desk = Desk::new();
        desk.json(&format!("match {game} {a} {b} --games 4 --seed 5 --db g.db {flags}"), &[]);
        for id in 1..=4 {
            for rival in [b, "recorded", ""] {
                let again =
                    desk.json(&format!("match {game} {a} {rival} --from g.db --id {id}"), &[]);
                assert_eq!(
                    (&again["same"], &again["departure"]),
                    (&json!(true), &json!(null)),
                    "{again}"
                );
                assert_eq!(again["result"], again["recorded_result"]);
            }
        }
    }
}

#[test]
fn a_changed_team_is_told_where_it_departs() {
    let wander = "import random; random.shuffle(state.getLegalActions(self.index))";
    let desk = desk_with_team(&[wander]);
    desk.json(
        &format!("match capture team.py attacker --move-limit 100 --games 2 --db g.db {PATIENT}"),
        &[],
    );
    let line = format!("match capture ./team.py --from g.db --id 2 {PATIENT}");
    assert_eq!(desk.json(&line, &[])["same"], true);

    write_team(&desk, &[wander, "if turn == 3 and self.index == 3: return 'Stop'"]);
    let again = desk.json(&format!("{line} --db again.db"), &[]);
    let departure = &again["departure"];
    assert_eq!((&departure["seat"], &departure["player"]), (&json!(3), &json!("A")), "{again}");
    let index = departure["move"].as_u64().unwrap() as usize - 1;
    assert!(
        (8..12).contains(&index)
            && again["moves"][index] == "Stop"
            && departure["recorded"] != "Stop"
    );
    assert!(desk.text(&line, &[]).contains(&format!("first departs at move {}", index + 1)));
    assert_eq!(desk.json("replay capture again.db --check", &[])["games"], 1);
}

#[test]
fn a_game_from_a_file_is_played_again() {
    let desk = Desk::new();
    desk.write("game.txt", WIPE_OUT);
    let again = desk.json("match othello best --depth 2 --from game.txt --side white", &[]);
    assert_eq!(again["departure"]["player"], "A");
    assert_eq!(again["departure"]["move"].as_u64().unwrap() % 2, 0);
    desk.refused("match othello best --from game.txt", &[], &["--side black", "--side white"]);
}

#[test]
fn a_stored_game_that_no_longer_fits_names_the_move() {
    let desk = Desk::new();
    desk.json("match capture attacker random --move-limit 400 --games 4 --db g.db", &[]);
    let database = rusqlite::Connection::open(desk.0.path().join("g.db")).unwrap();
    let other_maze = "UPDATE games SET setup = (SELECT setup FROM games WHERE setup != games_1.setup) \
        FROM (SELECT setup FROM games WHERE id = 1) AS games_1 WHERE id = 1";
    assert_eq!(database.execute(other_maze, []), Ok(1));
    desk.refused("match capture attacker --from g.db --id 1", &[], &["g.db", "game 1", "move "]);
    desk.refused("match capture attacker --from g.db --id 9", &[], &["no game 9"]);
    desk.refused("match capture attacker --from g.db", &[], &["--id"]);
    desk.refused("match capture attacker --from g.db --id 2 --map yard", &[], &["--map"]);
}
