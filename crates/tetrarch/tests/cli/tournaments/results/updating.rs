//! Which files a later run replaces and removes.

use std::fs;

use super::privacy::published;
use super::*;

const THREE: [&str; 3] = ["greedy", "net-flips", "random"];

fn list(desk: &Desk, entries: &[&str]) {
    desk.write("t.toml", OTHELLO.to_owned() + &players(entries));
}

/// The file of the site whose name begins so.
fn find(desk: &Desk, folder: &str, start: &str) -> Option<String> {
    let entries = desk.0.path().join(folder).read_dir().unwrap();
    let mut names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.find(|name| name.starts_with(start)).map(|name| format!("{folder}/{name}"))
}

#[test]
fn sheets_are_replaced_until_they_are_edited() {
    let (desk, line) = (Desk::new(), "tournament t.toml --csv marks.csv");
    list(&desk, &THREE[..2]);
    desk.text(line, &[]);
    // The sheets now lag behind the database.
    desk.hold(OTHELLO, &THREE);
    desk.text(line, &[]);
    assert!(desk.read("marks.csv").contains("random"));

    // As the first release left them.
    fs::remove_file(desk.0.path().join(".tetrarch-marks.csv.manifest")).unwrap();
    list(&desk, &THREE[..2]);
    desk.text(line, &[]);
    assert!(!desk.read("marks.csv").contains("random"));

    for name in ["marks.csv", "marks-cross.csv", "marks-faults.csv"] {
        let edited = desk.read(name) + "late,1\n";
        desk.write(name, &edited);
        desk.refused(line, &[], &[name, "--force"]);
        assert_eq!(desk.read(name), edited);
        desk.text(line, &["--force"]);
        assert!(!desk.read(name).contains("late"));
    }
}

#[test]
fn a_site_loses_only_files_that_are_as_we_wrote_them() {
    let (desk, line) = (Desk::new(), "tournament t.toml --site site");
    list(&desk, &["greedy", "net-flips", "random", "best"]);
    desk.text(line, &[]);
    let [greedy, random] = ["greedy", "random"].map(|it| find(&desk, "site/entries", it).unwrap());
    let mine = [
        "site/logs/server-20261229.txt",
        "site/entries/prizes-20261229.html",
        "site/games/1-00000000.js",
        "site/index.partial",
        &random,
    ];
    for name in mine {
        desk.write(name, "mine");
    }
    list(&desk, &THREE[..2]);
    for flags in [&[][..], &["--force"]] {
        desk.text(line, flags);
        assert_eq!(mine.map(|name| desk.read(name)), ["mine"; 5]);
    }
    assert_eq!(find(&desk, "site/entries", "best"), None);
    assert_eq!(desk.0.path().join("site/games").read_dir().unwrap().count(), 3);

    for name in ["site/index.html", "site/standings.csv", &greedy] {
        let edited = desk.read(name) + "mine";
        desk.write(name, &edited);
        let output = desk.run(line);
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && error.contains(name), "{error}");
        assert_eq!(desk.read(name), edited);
        desk.text(line, &["--force"]);
        assert!(!desk.read(name).ends_with("mine"));
    }
}

#[test]
fn a_site_of_version_1_gives_up_its_logs_and_nothing_is_lost() {
    let desk = Desk::new();
    let stored = Cursor::new(include_bytes!("../../../stored/site-1.zip"));
    zip::ZipArchive::new(stored).unwrap().extract(desk.0.path()).unwrap();
    assert!(published(&desk).contains("SECRET"));
    desk.write("site/logs/server-20261229.txt", "mine");
    let edited = desk.read("site/standings.csv") + "late,1\n";
    desk.write("site/standings.csv", &edited);

    list(&desk, &THREE);
    for _ in 0..2 {
        desk.text("tournament t.toml --site site", &[]);
    }
    let all = published(&desk);
    assert!(!all.contains("SECRET") && all.contains("net-flips"));
    assert_eq!(desk.read("site/logs/server-20261229.txt"), "mine");
    let backup = find(&desk, ".", ".tetrarch-old-site-").unwrap();
    assert_eq!(desk.read(&format!("{backup}/standings.csv")), edited);
}

#[test]
fn files_that_are_named_like_the_database_are_left_alone() {
    let desk = Desk::new();
    let mine = ["t.db-work/notes.txt", "t.db-lock"];
    for name in mine {
        desk.write(name, "mine");
    }
    desk.hold(OTHELLO, &THREE);
    assert_eq!(mine.map(|name| desk.read(name)), ["mine"; 2]);
    assert_eq!(desk.files(), ["t.db", "t.db-lock", "t.db-work", "t.toml"]);
}

#[test]
fn a_run_that_plays_nothing_leaves_no_site() {
    let desk = Desk::new();
    list(&desk, &THREE);
    desk.text("tournament t.toml --site web/site --csv marks.csv --dry-run", &[]);
    list(&desk, &["greedy", "nobody"]);
    desk.refused("tournament t.toml --site web/site --csv marks.csv", &[], &["nobody"]);
    assert_eq!(desk.files(), ["t.toml"]);
}

#[test]
fn two_tournaments_cannot_write_one_site_or_sheet() {
    let desk = Desk::new();
    desk.write(
        "slow.toml",
        "game = 'othello'\ntime = '1h'\n".to_owned() + &players(&["best", "greedy"]),
    );
    list(&desk, &THREE);
    let mut slow = desk.command("tournament slow.toml --jobs 1 --site site --csv m.csv", &[]);
    let mut slow = slow.spawn().unwrap();
    crate::bots::wait_until("its database", || desk.0.path().join("slow.db").exists());
    let refusals = ["--site site", "--csv m.csv --force"]
        .map(|flags| desk.run(&format!("tournament t.toml {flags}")));
    slow.kill().and_then(|()| slow.wait()).unwrap();
    for output in refusals {
        assert_refused(output, &["another run"]);
    }
    desk.text("tournament t.toml --site site --csv m.csv", &[]);
}
