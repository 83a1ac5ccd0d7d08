//! `match --db`, resuming, and `replay`.

use std::collections::BTreeSet;
use std::fs::Permissions;
use std::io::Read;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use rusqlite::Connection;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::bots::*;
use crate::harness::*;

struct Store {
    folder: TempDir,
    path: PathBuf,
}

impl Store {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { path: folder.path().join("games.db"), folder }
    }

    fn command(&self, line: &str, players: &[&str]) -> Command {
        let mut command = command(&format!("--json match othello {line}"), players);
        command.arg("--db").arg(&self.path);
        command
    }

    fn play(&self, line: &str, players: &[&str]) -> Value {
        parse_lines(&success(feed(self.command(line, players), ""))).pop().unwrap()
    }

    fn played_now(&self, line: &str, players: &[&str]) -> u64 {
        self.play(line, players)["played_now"].as_u64().unwrap()
    }

    fn count(&self) -> i64 {
        let count = |connection: Connection| {
            connection.query_one("SELECT count(*) FROM games", [], |row| row.get(0))
        };
        self.path
            .exists()
            .then(|| Connection::open(&self.path).and_then(count).ok())
            .flatten()
            .unwrap_or(0)
    }

    fn execute(&self, sql: &str) {
        Connection::open(&self.path).unwrap().execute_batch(sql).unwrap();
    }

    fn replay(&self, flags: &str) -> Vec<Value> {
        json_lines(&format!("replay othello {flags}"), &[path_text(&self.path)])
    }

    /// The seed and moves of each game, in no order.
    fn courses(&self) -> BTreeSet<String> {
        self.replay("")
            .iter()
            .map(|game| json!([game["seed"], game["moves"]]).to_string())
            .collect()
    }
}

fn score(result: &Value) -> Value {
    json!([result["games"], result["wins"], result["draws"], result["pairs"], result["faults"]])
}

#[test]
fn a_resume_goes_on_with_the_count_and_the_openings() {
    let (resumed, unbroken) = (Store::new(), Store::new());
    assert_eq!(resumed.played_now("greedy net-flips --games 7", &[]), 7);
    let result = resumed.play("greedy net-flips --games 30 --jobs 3", &[]);
    assert_eq!(result["played_now"], 23);
    assert_eq!(score(&result), score(&unbroken.play("greedy net-flips --games 30", &[])));
    assert_eq!((resumed.count(), resumed.courses()), (30, unbroken.courses()));
}

#[test]
fn a_game_is_known_by_what_defines_it() {
    let store = Store::new();
    let forwards = store.play("best:level=2,probcut=1 greedy --games 10 --depth 2", &[]);
    let backwards = store.play("Greedy BEST:probcut=1,Level=2,depth=2 --games 10 --depth 2", &[]);
    assert_eq!((&backwards["played_now"], &backwards["wins"]), (&json!(0), &forwards["losses"]));
    for change in ["--depth 3", "--depth 2 --seed 1", "--depth 2 --openings none"] {
        assert_eq!(
            store.played_now(&format!("best:level=2,probcut=1 greedy --games 10 {change}"), &[]),
            10
        );
    }
    assert_eq!(store.played_now("best:level=3,probcut=1 greedy --games 10 --depth 2", &[]), 10);

    for (openings, new) in [("f5d6\nf5f6\nf5f4", 6), ("F5 F4\r\nf5d6\r\n\r\nf5f6", 0)] {
        let output = feed(store.command("random greedy --games 6 --openings -", &[]), openings);
        assert_eq!(parse_lines(&success(output))[0]["played_now"], new);
    }
}

#[test]
fn twins_keep_both_games_of_each_pair() {
    let store = Store::new();
    assert_eq!([(); 2].map(|()| store.played_now("random random --games 10", &[])), [10, 0]);
    assert_eq!(store.count(), 10);
}

#[test]
fn only_a_changed_bot_plays_again() {
    let store = Store::new();
    let scripts = ["one", "two"].map(|name| store.folder.path().join(name).join("bot.py"));
    let source = std::fs::read_to_string(AWKWARD).unwrap();
    for script in &scripts {
        write(script.parent().unwrap(), "bot.py", &source);
    }
    let played = || {
        scripts.each_ref().map(|script| {
            let bot = shell_words::join(["python3", path_text(script), "ugi", "none", BINARY]);
            store.played_now("random --games 2 --depth 1", &[&format!("ugi:{bot}")])
        })
    };
    assert_eq!([played(), played()], [[2, 2], [0, 0]]);
    std::fs::write(&scripts[1], source + "# mended\n").unwrap();
    assert_eq!(played(), [0, 2]);
}

#[test]
fn new_weights_in_the_same_file_play_again() {
    let store = Store::new();
    let weights = store.folder.path().join("mine.weights");
    let player = format!("best:weights={}", weights.display());
    for (seed, new) in [(1, 2), (2, 2), (1, 0)] {
        text(
            &format!("train othello --rounds 1 --games 2 --depth 2 --force --seed {seed} --output"),
            &[path_text(&weights)],
        );
        assert_eq!(store.played_now("random --games 2 --depth 1", &[&player]), new);
    }
}

#[test]
fn a_decided_test_resumes_to_the_same_end_and_plays_nothing() {
    let store = Store::new();
    let line = "best:level=3 best:level=2 --depth 9 --sprt 0,50";
    let (first, again) = (store.play(line, &[]), store.play(line, &[]));
    assert_eq!((score(&first), &first["sprt"]), (score(&again), &again["sprt"]));
    assert_eq!((&again["sprt"]["accepted"], &again["played_now"]), (&json!("H1"), &json!(0)));
}

#[test]
fn ctrl_c_in_a_long_move_saves_every_finished_game_and_leaves_no_process() {
    let (store, registry) = (Store::new(), Registry::new());
    let bot = registry.bot("ugi", "hang-later");
    let run =
        store.command("--jobs 1 --time 1h random", &[&bot]).stdout(Stdio::piped()).spawn().unwrap();
    registry.wait_for_a_hang();
    signal("-INT", run.id());
    let output = run.wait_with_output().unwrap();
    let result = parse_lines(&String::from_utf8_lossy(&output.stdout)).pop().unwrap();
    assert_eq!((output.status.code(), registry.states()), (Some(130), String::new()));
    assert_eq!((&result["games"], &result["faults"]["b"]), (&json!(store.count()), &json!(0)));
    assert!(store.count() >= 2);
}

#[test]
fn runs_that_are_killed_as_they_write_end_as_an_unbroken_one() {
    let (broken, unbroken) = (Store::new(), Store::new());
    let mut saved = 0;
    for _ in 0..4 {
        let mut run = broken.command("random greedy --games 1000000000", &[]).spawn().unwrap();
        wait_until("more games saved", || broken.count() > saved);
        run.kill().unwrap();
        run.wait().unwrap();
        saved = broken.count();
    }
    let line = format!("random greedy --games {}", saved + 5000);
    let result = broken.play(&line, &[]);
    assert_eq!(score(&result), score(&unbroken.play(&line, &[])));
    assert!(result["played_now"].as_i64() < Some(saved + 5000));
    assert!(broken.courses().is_superset(&unbroken.courses()));
}

#[test]
fn a_stored_game_is_printed_and_replayed_with_its_times_and_notes() {
    let store = Store::new();
    store.play("best greedy --games 2 --jobs 1 --depth 3 --notes", &[]);
    let game = store.replay("--id 2").pop().unwrap();
    let moves: Vec<_> =
        game["moves"].as_array().unwrap().iter().map(|step| step.as_str().unwrap()).collect();
    let end = json("best othello --moves", &[&moves.join(" ")]);
    assert_eq!((&end["position"], &end["move"]), (&game["position"], &Value::Null));
    assert_eq!((&game["result"], &game["reason"]), (&json!("white"), &json!("finished")));
    assert_eq!(game["players"]["white"]["limit"], "depth=3");
    // After ten moves of opening and one of Black's.
    assert_eq!(
        (&game["notes"][11]["depth"], &game["notes"][11]["line"][0]),
        (&json!(3), &json!(moves[11]))
    );
    assert!(game["seconds"][9].is_null() && game["seconds"][11].is_number());

    let printed = text("replay othello --id 2 --boards", &[path_text(&store.path)]);
    assert_eq!(printed.matches(" a  b  c ").count(), moves.len() - 10 + 1);
    assert!(printed.contains("result   White wins") && printed.contains("depth 3"), "{printed}");
    refused("replay othello --id 3", &[path_text(&store.path)], &["there is no game 3"]);
}

#[test]
fn a_fault_is_stored_with_its_log_and_text_stays_text() {
    let (store, registry) = (Store::new(), Registry::new());
    store.play("random greedy --games 2", &[]);
    let bot = registry.bot("ugi,version='); DROP TABLE games; --", "crash");
    let first = store.play("random --games 2 --depth 1", &[&bot]);
    assert_eq!(
        store.play("random --games 2 --depth 1", &[&bot])["fault_reasons"],
        first["fault_reasons"]
    );
    let faults = store.replay("--faults");
    assert_eq!((faults.len(), store.count()), (2, 4));
    for game in faults {
        let loser = &game["players"][if game["result"] == "black" { "white" } else { "black" }];
        assert_eq!(
            (&game["reason"], &game["score"], &loser["spec"]),
            (&json!("crash"), &Value::Null, &json!(bot))
        );
        assert!(loser["stderr"].as_str().unwrap().contains("last words"));
    }
}

#[test]
fn a_file_that_is_not_our_database_is_refused_and_left_alone() {
    let check = |prepare: &dyn Fn(&Store), cause| {
        let store = Store::new();
        prepare(&store);
        let before = std::fs::read(&store.path).unwrap();
        assert_refused(feed(store.command("random random", &[]), ""), &["games.db", cause]);
        // Any other file is read as records.
        if before.starts_with(b"SQLite") {
            refused("replay othello --id 1", &[path_text(&store.path)], &["games.db", cause]);
        }
        assert_eq!(std::fs::read(&store.path).unwrap(), before);
    };
    let altered =
        |sql| move |store: &Store| (store.play("random random", &[]), store.execute(sql)).1;
    check(&|store| std::fs::write(&store.path, "my notes").unwrap(), "not a Tetrarch database");
    check(&|store| std::fs::write(&store.path, "x").unwrap(), "not a Tetrarch database");
    check(&|store| store.execute("CREATE TABLE theirs (x)"), "not a Tetrarch database");
    check(&altered("PRAGMA user_version = 2"), "version 2");
    check(&altered("UPDATE about SET game = 'chess'"), "'chess'");
    check(&altered("UPDATE games SET result = 'both'"), "damaged");
    refused("match othello random random --db no/such/folder.db", &[], &["cannot be opened"]);
    refused("replay othello missing.db", &[], &["missing.db", "cannot be read"]);
}

#[test]
fn a_damaged_game_is_named_and_the_others_are_still_listed() {
    let store = Store::new();
    store.play("random greedy --games 3", &[]);
    store.execute("UPDATE games SET moves = json_replace(moves, '$[0]', 'd4') WHERE id = 2");
    let output = feed(command("replay othello", &[path_text(&store.path)]), "");
    assert_eq!(
        (output.status.code(), String::from_utf8_lossy(&output.stdout).lines().count()),
        (Some(2), 2)
    );
    assert!(
        String::from_utf8_lossy(&output.stderr)
            .contains("game 2: move 11: illegal action of Black: 'd4'")
    );
}

#[test]
fn a_database_of_version_1_opens_and_resumes() {
    let store = Store::new();
    store.execute(include_str!("../stored/games-1.sql"));
    assert_eq!(store.replay("").len(), 2);
    let output = feed(store.command("greedy net-flips --games 2 --openings -", &[]), "f5d6");
    assert_eq!(parse_lines(&success(output))[0]["played_now"], 0);
}

/// The binary, held to files' permissions even if we are root.
fn without_privileges(line: &str, database: &Path) -> Output {
    let is_root = std::fs::metadata("/proc/self").unwrap().uid() == 0;
    let mut command = Command::new("setpriv");
    command.args(is_root.then_some("--bounding-set=-dac_override,-fowner"));
    command.arg(BINARY).args(line.split_whitespace()).arg(database);
    feed(command, "")
}

fn set_mode(path: &Path, mode: u32) {
    std::fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

#[test]
fn a_finished_database_is_one_file_that_needs_no_right_to_write() {
    for journal in ["", "PRAGMA journal_mode = WAL"] {
        for (folder_mode, file_mode) in [(0o555, 0o644), (0o755, 0o444)] {
            let store = Store::new();
            store.play("random greedy --games 3", &[]);
            store.execute(journal);
            set_mode(store.folder.path(), folder_mode);
            set_mode(&store.path, file_mode);
            let listed = success(without_privileges("replay othello", &store.path));
            assert_eq!(listed.lines().count(), 3);
            assert_eq!(store.folder.path().read_dir().unwrap().count(), 1, "{journal}");
            set_mode(store.folder.path(), 0o755);
        }
    }
}

#[test]
fn a_write_ahead_log_is_taken_off_with_the_files_that_another_reader_has_left() {
    let store = Store::new();
    store.play("random greedy --games 2", &[]);
    store.execute("PRAGMA journal_mode = WAL");
    for (name, size) in [("games.db-wal", 0), ("games.db-shm", 32_768)] {
        set_mode(write(store.folder.path(), name, vec![0; size]).as_ref(), 0o444);
    }
    success(without_privileges("match othello random greedy --games 4 --db", &store.path));
    assert_eq!((store.count(), store.folder.path().read_dir().unwrap().count()), (4, 1));
    let connection = Connection::open(&store.path).unwrap();
    let mode: String = connection.query_one("PRAGMA journal_mode", [], |row| row.get(0)).unwrap();
    assert_eq!(mode, "delete");
}

#[test]
fn the_games_in_a_killed_runs_write_ahead_log_are_kept() {
    let (source, store) = (Store::new(), Store::new());
    source.play("random greedy --games 3", &[]);
    let killed = Connection::open(&source.path).unwrap();
    killed.execute_batch("PRAGMA journal_mode = WAL; DELETE FROM games WHERE id = 3").unwrap();
    for name in ["games.db", "games.db-wal"] {
        std::fs::copy(source.folder.path().join(name), store.folder.path().join(name)).unwrap();
    }
    assert_eq!((store.replay("").len(), store.folder.path().read_dir().unwrap().count()), (2, 1));
}

#[test]
fn a_reader_whose_output_is_not_taken_holds_up_no_match() {
    let store = Store::new();
    store.play("random greedy --games 2000", &[]);
    let mut reader = command("--json replay othello", &[path_text(&store.path)]);
    let mut reader = reader.stdout(Stdio::piped()).spawn().unwrap();
    reader.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    assert_eq!(store.played_now("random greedy --games 2002", &[]), 2);
    reader.kill().and_then(|()| reader.wait()).unwrap();
}
