//! What is played again, and what is not.

use super::*;

const THREE: [&str; 3] = ["a=greedy", "b=net-flips", "c=random"];

#[test]
fn a_rerun_a_reordering_and_a_renaming_play_nothing_and_a_newcomer_plays_its_own() {
    let desk = Desk::new();
    let first = desk.hold(OTHELLO, &THREE);
    assert_eq!(counts(&first), [6, 6]);
    let reordered = desk.hold(OTHELLO, &[THREE[2], THREE[0], THREE[1]]);
    assert_eq!((counts(&reordered), &reordered["standings"]), ([6, 0], &first["standings"]));
    let renamed = desk.hold(OTHELLO, &["z= Greedy", THREE[1], THREE[2]]);
    assert_eq!(counts(&renamed), [6, 0]);
    assert_eq!(line(&renamed, "z")["points"], line(&first, "a")["points"]);
    assert_eq!(counts(&desk.hold(OTHELLO, &[&THREE[..], &["d=best"]].concat())), [12, 6]);
    assert_eq!(desk.hold(OTHELLO, &THREE)["standings"], first["standings"]);
    assert_eq!(counts(&desk.hold(&format!("{OTHELLO}games_per_pair = 4"), &THREE)), [12, 6]);
    assert_eq!(desk.files(), ["t.db", "t.toml"]);
}

#[test]
fn another_seed_limit_opening_or_set_of_rules_is_another_game() {
    let desk = Desk::new();
    let changes = ["nodes = 9", "nodes = 8", "nodes = 9\nseed = 1", "nodes = 9\nopenings = 'none'"];
    for keys in changes.into_iter().chain(["nodes = 9\nvariant = 'scrambled-eggs'"]) {
        let result = desk.hold(&format!("game = 'loa'\n{keys}"), &["classic", "random"]);
        assert_eq!(counts(&result), [2, 2], "{keys}");
    }
    let desk = Desk::new();
    for rules in ["kit", "server"] {
        let keys = format!("game = 'fruit'\nrules = '{rules}'\nmaps = [3]\ndepth = 2");
        assert_eq!(counts(&desk.hold(&keys, &["paranoid", "random"])), [2, 2]);
    }
}

#[test]
fn a_changed_bot_module_or_file_of_weights_replays_only_its_own_games() {
    let desk = Desk::new();
    let entries = ["a=json:python3 a/bot.py", "b=json:python3 b/bot.py", "random"];
    desk.write("a/bot.py", bot(0, "open('a/moves.log', 'a').write(line)"));
    desk.write("a/weights.pkl", "");
    desk.write("b/bot.py", bot(-1, "pass"));
    assert_eq!(counts(&desk.hold(OTHELLO, &entries)), [6, 6]);
    assert_eq!(desk.count("SELECT count(*) FROM games WHERE reason = 'finished'"), 6);
    desk.text("tournament t.toml --csv marks.csv --site site", &[]);
    assert_eq!(counts(&desk.hold(OTHELLO, &entries)), [6, 0]);
    // Both run in the tournament's folder, and may read what lies there.
    for (file, played) in [("b/bot.py", 4), ("a/weights.pkl", 4), ("data.txt", 6)] {
        desk.write(file, bot(0, "pass") + "# changed");
        let output = desk.run("--json tournament t.toml");
        assert!(String::from_utf8_lossy(&output.stderr).contains(file), "{output:?}");
        assert_eq!(counts(&parse_lines(&success(output))[0]), [6, played], "{file}");
    }
    let desk = Desk::new();
    for (mobility, played) in [(1, 6), (1, 0), (2, 4)] {
        desk.write("w.toml", format!("mobility = {mobility}"));
        let entries = ["mine=classic:weights=w.toml", "classic", "random"];
        assert_eq!(counts(&desk.hold("game = 'loa'\ndepth = 1", &entries)), [6, played]);
    }
}

#[test]
fn twins_each_play_and_keep_their_games_when_another_comes_before_them() {
    let desk = Desk::new();
    let first = desk.hold(OTHELLO, &["m=random", "n=random", "greedy"]);
    assert_eq!((counts(&first), &line(&first, "n")["games"]), ([6, 6], &4.into()));
    assert_eq!(
        counts(&desk.hold(OTHELLO, &["a=random", "m=random", "n=random", "greedy"])),
        [12, 6]
    );
    assert_eq!(
        desk.hold(OTHELLO, &["n=random", "m=random", "greedy"])["standings"],
        first["standings"]
    );
}

#[test]
fn a_moved_folder_plays_nothing_from_wherever_it_is_run() {
    let desk = Desk::new();
    desk.write("one/bots/a.py", bot(0, "pass"));
    desk.write(
        "one/t.toml",
        OTHELLO.to_owned() + &players(&["a=json:python3 bots/a.py", "greedy"]),
    );
    let first = desk.json("tournament one/t.toml", &[]);
    assert_eq!((counts(&first), &line(&first, "a")["faults"]), ([2, 2], &0.into()));
    std::fs::rename(desk.0.path().join("one"), desk.0.path().join("two")).unwrap();
    assert_eq!(counts(&desk.json("tournament two/t.toml", &[])), [2, 0]);
}

#[test]
fn results_do_not_depend_on_the_number_of_jobs_in_any_game() {
    for (game, entries) in [
        ("'othello'", ["best", "greedy", "random"]),
        ("'loa'", ["best", "classic", "random"]),
        ("'capture'\nmove_limit = 200", ["best", "attacker", "random"]),
        ("'fruit'", ["best", "paranoid", "random"]),
    ] {
        let games = ["1", "3"].map(|jobs| {
            let (desk, name) = (Desk::new(), game.split('\'').nth(1).unwrap());
            let keys = format!("game = {game}\nseed = 0\nnodes = 40\ngames_per_pair = 4\n");
            desk.write("t.toml", keys + &players(&entries));
            let result = desk.json("tournament t.toml --jobs", &[jobs]);
            assert_eq!(desk.json_lines(&format!("replay {name} t.db")).len(), 12);
            (result, desk.count("SELECT sum(course % 1000003) FROM games"))
        });
        assert_eq!(games[0], games[1], "{game}");
    }
}

#[test]
fn a_tournament_of_version_1_opens_and_resumes() {
    let desk = Desk::new();
    let database = rusqlite::Connection::open(desk.0.path().join("t.db")).unwrap();
    database.execute_batch(include_str!("../../stored/tournament-1.sql")).unwrap();
    desk.write("t.toml", include_str!("../../stored/tournament-1.toml"));
    desk.write("entries/ada.py", "raise SystemExit(3)\n");
    let result = desk.json("tournament t.toml", &[]);
    assert_eq!(counts(&result), [6, 0]);
    assert!(why_broken(&result, "ada").contains("status: 3"), "{result}");
}

#[test]
fn a_changed_submission_is_named_with_its_file() {
    let desk = Desk::new();
    desk.write("entries/ada/bot.py", bot(0, "pass"));
    desk.write("entries/ada/lib/table.txt", "1");
    desk.hold(&format!("{OTHELLO}submissions = 'entries'"), &["greedy"]);
    desk.write("entries/ada/lib/table.txt", "2");
    let notes = String::from_utf8(desk.run("tournament t.toml").stderr).unwrap();
    assert!(notes.contains("ada: lib/table.txt has changed"), "{notes}");
}

#[test]
fn a_listed_bot_that_is_saved_during_a_run_ends_it_and_plays_again() {
    let desk = Desk::new();
    let edits = "len(message['observation']['moves']) < 30 or os.path.exists('.edited') \
        or (open('.edited', 'w'), open('a/table', 'w').write('2'))";
    desk.write("a/bot.py", bot(0, edits));
    desk.write("a/table", "1");
    desk.write("t.toml", OTHELLO.to_owned() + &players(&["a=json:python3 a/bot.py", "greedy"]));
    let output = desk.run("tournament t.toml --jobs 1");
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && error.contains("a/table changed during"), "{error}");
    assert_eq!(counts(&desk.json("tournament t.toml", &[])), [2, 2]);
}

#[test]
fn a_listed_bot_among_the_submissions_is_still_known_by_its_files() {
    let desk = Desk::new();
    let keys = format!("{OTHELLO}submissions = 'entries'");
    for (place, played) in [(0, 2), (0, 0), (-1, 2)] {
        desk.write("entries/.staff/bot.py", bot(place, "pass"));
        let result = desk.hold(&keys, &["a=json:python3 entries/.staff/bot.py", "greedy"]);
        assert_eq!(counts(&result), [2, played]);
    }
}
