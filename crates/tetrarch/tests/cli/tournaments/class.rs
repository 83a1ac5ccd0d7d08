//! A term's contest: a roster, downloads, marks, history and feedback.

use std::collections::BTreeMap;
use std::io::Read;
use std::time::{Duration, SystemTime};

use base64::Engine;

use super::*;

const CONTEST: &str = "game = 'capture'
seed = 3
submissions = 'entries'
roster = 'class.csv'
maps = ['yard']
move_limit = 200
margin = '20s'
points = [3, 1, 0]
tie_breaks = ['head-to-head', 'score']

[[players]]
name = 'Staff'
spec = 'random'
staff = true

[[marks]]
against = 'staff'
wins = '100%'
mark = 5

[[marks]]
above = 'Staff'
mark = 2.5
";
const ROSTER: &str = "\u{feff}Identifier;Full name;ID number;Group\r
Participant 11;Student A;001;=Alpha<b>\r
Participant 12;Student B;002;=Alpha<b>\r
Participant 13;Student C;003;Beta\r
Participant 14;Student D;004;Gamma\r
Participant 15;Student E;005;Delta\r
";
const FLAGS: &str = "--marks marks.csv --feedback feedback --site site";

/// The contest's template, which prints `word` and marks a cell in `colour` on every move.
fn team(desk: &Desk, word: &str, colour: &str) -> String {
    if !desk.0.path().join("template").exists() {
        desk.text("new-bot capture --language contest --output template", &[]);
    }
    let more = format!("print('{word}'); self.debugDraw([(1, 1)], [{colour}, 0, 0]); targets = ");
    desk.read("template/myTeam.py").replacen("targets = ", &more, 1)
}

fn class() -> Desk {
    let desk = Desk::new();
    desk.write("t.toml", CONTEST);
    desk.write("class.csv", ROSTER);
    let early = "entries/Student A_11_assignsubmission_file_myTeam.py";
    desk.write(early, "raise SystemExit");
    let file = std::fs::File::options().write(true).open(desk.0.path().join(early)).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
    let alpha = team(&desk, "alpha-secret", "0.111");
    let late = "entries/Student B_12_assignsubmission_file/final.zip";
    desk.write(late, archive(&[("myTeam.py", alpha.as_bytes())]));
    let beta = team(&desk, "beta-secret", "0.222").replace("LOAD = 3", "from helper import LOAD");
    desk.write("entries/cstudent_13_700_myTeam.py", "raise SystemExit");
    desk.write("entries/cstudent_LATE_13_702_myTeam-1.py", beta);
    desk.write("entries/cstudent_LATE_13_701_helper.py", "LOAD = 2");
    desk.write("entries/gamma/myTeam.py", "import helper");
    desk.write("entries/gamma/helper.py", "x = 1\nraise KeyError('gamma-secret')");
    desk.write("entries/stranger.py", "");
    desk
}

fn marks(desk: &Desk) -> BTreeMap<String, BTreeMap<String, String>> {
    let text = desk.read("marks.csv");
    let rows = csv::Reader::from_reader(text.as_bytes()).into_deserialize().map(Result::unwrap);
    rows.map(|row: BTreeMap<String, String>| (row["id"].clone(), row)).collect()
}

/// A replay's script as its JSON, and any other text as it is.
fn unpacked(text: &str) -> String {
    let Some(packed) = text.strip_prefix("showReplay(\"") else { return text.to_owned() };
    let bytes = base64::prelude::BASE64_STANDARD.decode(packed.trim_end_matches("\");\n")).unwrap();
    let mut json = String::new();
    flate2::read::GzDecoder::new(&bytes[..]).read_to_string(&mut json).unwrap();
    json
}

/// All the text in a team's feedback, but for the page of replays.
fn feedback(desk: &Desk, name: &str) -> String {
    let file = std::fs::File::open(desk.0.path().join("feedback").join(name)).unwrap();
    let mut bundle = zip::ZipArchive::new(file).unwrap();
    let texts = (0..bundle.len()).map(|index| {
        let mut member = bundle.by_index(index).unwrap();
        let mut bytes = Vec::new();
        member.read_to_end(&mut bytes).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        if member.name_raw() == b"replay.html" { String::new() } else { unpacked(&text) }
    });
    texts.collect()
}

#[test]
fn every_student_has_a_mark_and_every_team_its_own_feedback_alone() {
    let desk = class();
    let (result, notes) = desk.hold_with(FLAGS);
    for note in [
        "stranger.py matches nobody",
        "in place of Student A_11_assignsubmission_file_myTeam.py",
        "in place of cstudent_13_700_myTeam.py",
        "Delta has handed in nothing",
    ] {
        assert!(notes.contains(note), "no {note:?} in {notes}");
    }
    assert!(why_broken(&result, "Gamma").contains("helper.py, line 2"), "{result}");
    let alpha = line(&result, "=Alpha<b>");
    let [wins, draws] = ["wins", "draws"].map(|key| alpha[key].as_f64().unwrap());
    assert!(alpha["faults"] == 0 && alpha["points"] == 3.0 * wins + draws, "{result}");

    let marks = marks(&desk);
    let column = |name: &str| Vec::from_iter(marks.values().map(|row| row[name].as_str()));
    assert_eq!(column("id"), ["001", "002", "003", "004", "005"]);
    assert_eq!(column("team"), ["'=Alpha<b>", "'=Alpha<b>", "Beta", "Gamma", "Delta"]);
    assert_eq!(column("mark"), ["7.5", "7.5", "7.5", "0", "0"]);
    assert_eq!(column("wins 100% against Staff")[2..4], ["yes: 2 of 2", "no: 0 of 2"]);
    assert_eq!([column("status")[0], column("status")[4]], ["played", "handed in nothing"]);

    let secrets = [&["alpha-secret", "0.111"][..], &["beta-secret", "0.222"], &["gamma-secret"]];
    for (owner, id) in ["001", "003", "004"].into_iter().enumerate() {
        let text = feedback(&desk, &marks[id]["feedback"]);
        for (team, secrets) in secrets.iter().enumerate() {
            assert!(secrets.iter().all(|it| text.contains(it) == (team == owner)), "{id} {team}");
        }
        assert_eq!(text.contains("Traceback"), id == "004");
    }
    for file in walkdir::WalkDir::new(desk.0.path().join("site")).into_iter().flatten() {
        let text = unpacked(&std::fs::read_to_string(file.path()).unwrap_or_default());
        let private = secrets.concat().into_iter().chain(["Student ", "=Alpha<b>"]);
        let is_script = file.path().extension().is_some_and(|it| it == "js" || it == "csv");
        for secret in private.filter(|it| !(is_script && it.starts_with('='))) {
            assert!(!text.contains(secret), "{secret} in {}", file.path().display());
        }
    }
}

#[test]
fn a_late_entry_changes_the_marks_and_the_site_keeps_the_earlier_standings() {
    let desk = class();
    desk.hold_with(FLAGS);
    assert_eq!(counts(&desk.hold_with(FLAGS).0), [20, 0]);
    desk.write("entries/005_2026-10-02T09:00:00Z.py", team(&desk, "late", "0"));
    assert_eq!(counts(&desk.hold_with(FLAGS).0), [20, 8]);
    assert_eq!(marks(&desk)["005"]["mark"], "7.5");

    assert_eq!(desk.count("SELECT count(*) FROM runs"), 2);
    let index = desk.read("site/index.html");
    assert!(index.contains("runs/1.html") && index.contains("3 for a win"), "{index}");
    let delta = |run: &str| {
        let page = desk.read(&format!("site/runs/{run}.html"));
        let after = page.split_once(">Delta<").unwrap().1;
        after.split(['<', '>']).find_map(|it| it.parse::<f64>().ok()).unwrap()
    };
    assert!(delta("1") == 0.0 && delta("2") >= 12.0);
    let page = marks(&desk)["003"]["feedback"].replace(".zip", ".html");
    assert!(desk.read(&format!("site/entries/{page}")).contains("Elo against run"));

    desk.write("marks.csv", "edited");
    desk.refused("tournament t.toml --marks marks.csv", &[], &["marks.csv", "--force"]);
}

#[test]
fn a_mistake_in_the_roster_or_the_marks_is_named_before_any_game() {
    let desk = class();
    for (flags, cause) in [("--marks site/m.csv", "private"), ("--feedback site/a/b", "private")] {
        desk.refused(&format!("tournament t.toml --site site {flags}"), &[], &[cause]);
    }
    for (from, to, causes) in [
        ("against = 'staff'", "against = 'staf'", ["line 17", "did you mean Staff"]),
        ("'100%'", "'most'", ["line 18", "60%"]),
        ("[3, 1, 0]", "[0, 1, 3]", ["line 8", "a win, a draw and a loss"]),
        ("'score']", "'luck']", ["line 9", "head-to-head"]),
        ("seed = 3", "format = 'swiss'", ["line 16", "use above"]),
    ] {
        desk.write("t.toml", CONTEST.replace(from, to));
        desk.refused("tournament t.toml", &[], &causes);
    }
    desk.write("t.toml", CONTEST);
    for (from, to, causes) in [
        (";003;", ";002;", ["class.csv: row 4", "'002' is repeated"]),
        (";Group", ";Section", ["class.csv", "team_column"]),
        ("Delta", "staff", ["class.csv: row 6", "duplicate name"]),
    ] {
        desk.write("class.csv", ROSTER.replace(from, to));
        desk.refused("tournament t.toml", &[], &causes);
    }
    assert!(!desk.0.path().join("t.db").exists());
}

#[test]
fn maps_come_from_folders_archives_and_the_seed_and_a_courses_rules_are_stored() {
    let desk = Desk::new();
    let maze = |dots: &str| format!("%%%%%%%%%%\n%1{dots}2%\n%3......4%\n%%%%%%%%%%\n");
    desk.write("mazes/a.lay", maze("......"));
    desk.write("mazes/notes.txt", "no maze");
    desk.write("more.zip", archive(&[("x/b.lay", maze(" .... ").as_bytes())]));
    let keys = "game = 'capture'\nmaps = ['mazes', 'more.zip']\nrandom_maps = 2\nmove_limit = 60\n\
        rules = 'kill=3, sight=full'";
    assert_eq!(counts(&desk.hold(keys, &["attacker", "random"])), [8, 8]);
    assert_eq!(counts(&desk.hold(keys, &["attacker", "random"])), [8, 0]);
    let stored =
        "SELECT count(DISTINCT setup) FROM games WHERE rules = 'maintained,sight=full,kill=3'";
    assert_eq!(desk.count(stored), 4);
    desk.text("replay capture t.db", &[]);

    desk.write("more.zip", archive(&[("x/b.lay", b"%%\n%")]));
    desk.refused("tournament t.toml", &[], &["line 3: maps", "more.zip/x/b.lay"]);
}
