//! `rate`, and the baselines.

use super::{PATIENT, desk_with_team};
use crate::harness::*;

#[test]
fn a_level_is_rated_as_itself() {
    for (game, level) in [("othello", 1), ("othello", 4), ("loa", 3), ("capture", 5), ("fruit", 2)]
    {
        let result = json(&format!("rate {game} best:level={level}"), &[]);
        assert_eq!(result["level"], level, "{result}");
        assert!(result["rating_error"].as_f64().unwrap() <= 60.0, "{result}");
        assert!(
            result["verdict"].as_str().unwrap().contains(&format!("as level {level}")),
            "{result}"
        );
    }
}

#[test]
fn a_rating_is_told_in_words_and_does_not_depend_on_the_jobs() {
    let [one, two] = [1, 2].map(|jobs| text(&format!("rate othello random --jobs {jobs}"), &[]));
    assert!(one.contains("weaker than level 1") && one.contains("level with random"), "{one}");
    assert_eq!(one, two);
}

#[test]
fn a_bot_that_only_fails_has_no_rating() {
    let output = desk_with_team(&["1 / 0"]).run(&format!("rate capture team.py {PATIENT}"));
    let shown = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && output.stdout.is_empty());
    assert!(shown.contains("ZeroDivisionError") && shown.contains("has no rating"), "{shown}");
}

#[test]
fn mcts_beats_random_in_every_game_in_which_all_is_seen() {
    // A random playout of Lines of Action is long.
    for (game, nodes, games) in [("othello", 200, 10), ("loa", 50, 4), ("fruit", 100, 6)] {
        let result =
            json(&format!("match {game} mcts random --nodes {nodes} --games {games}"), &[]);
        assert!(result["score"].as_f64().unwrap() >= 0.75, "{result}");
    }
}
