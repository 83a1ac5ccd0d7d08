//! What a site gives away.

use std::io::Read;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::*;

/// Every name and byte of the site, with its replays unpacked.
pub(super) fn published(desk: &Desk) -> String {
    let (site, mut all) = (desk.0.path().join("site"), String::new());
    for file in walkdir::WalkDir::new(&site) {
        let path = file.unwrap().into_path();
        all += &path.strip_prefix(&site).unwrap().to_string_lossy();
        if !path.is_file() {
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        if let Some(call) = text.strip_prefix("showReplay(\"") {
            let packed = BASE64_STANDARD.decode(call.split('"').next().unwrap()).unwrap();
            flate2::read::GzDecoder::new(&packed[..]).read_to_string(&mut all).unwrap();
        }
        all += &text;
    }
    all
}

const LATE: &str = "len(message['observation']['moves']) > 20";

fn say(fields: &str) -> String {
    format!("print(json.dumps({{'id': message['id'], {fields}}}), flush=True)")
}

/// Bots that give away a secret in every way that they can.
fn indiscreet() -> Desk {
    let desk = Desk::new();
    let notes = "{'score': 1.25, 'line': ['SECRET-line'], 'SECRET-key': 1, 'depth': 'SECRET-note'}";
    let answer = format!("'type': 'move', 'move': message['legal'][0], 'notes': {notes}");
    let logging = "print('SECRET-stdout'); print('SECRET-stderr', file=sys.stderr)";
    let complaint = say("'type': 'error', 'message': 'SECRET-error'");
    let nonsense = say("'type': 'move', 'move': 'SECRET-move'");
    desk.write("SECRET-folder/talks.py", bot(0, &format!("{logging}; {}; continue", say(&answer))));
    desk.write(
        "crashes/bot.py",
        bot(0, &format!("assert not {LATE}, 'SECRET-' + 'raised' # SECRET-source")),
    );
    desk.write("complains/bot.py", bot(0, &format!("if {LATE}: {complaint}; continue")));
    desk.write("cheats/bot.py", bot(0, &format!("if {LATE}: {nonsense}; continue")));
    desk.write("broken/bot.py", "SECRET_syntax(");
    desk.write("lacks/bot.py", "import SECRET_module");
    desk.write("SECRET-weights.toml", "reply = true");
    let mut entries = vec![format!("{0}={0}", "json:python3 SECRET-folder/talks.py")];
    for name in ["crashes", "complains", "cheats", "broken", "lacks"] {
        entries.push(format!("{name}=json:python3 {name}/bot.py"));
    }
    let entries: Vec<_> = entries.iter().map(String::as_str).collect();
    let keys = format!("{OTHELLO}notes = true\nformat = 'gauntlet'\n");
    let staff = "[[players]]\nspec = 'net-flips:weights=SECRET-weights.toml'\nstaff = true\n";
    desk.write("t.toml", keys + staff + &players(&entries));
    desk
}

#[test]
fn a_site_holds_no_text_of_a_bots_and_no_path_unless_logs_are_asked_for() {
    let desk = indiscreet();
    let terminal = desk.text("tournament t.toml --site site --csv marks.csv", &[]);
    let marks = desk.read("marks-faults.csv");
    for secret in ["SECRET-raised", "SECRET-error", "SECRET-move", "SECRET_module"] {
        assert!(terminal.contains(secret) && marks.contains(secret), "{secret}: {terminal}");
    }
    let assert_private = || {
        let all = published(&desk);
        for secret in ["SECRET", "Traceback", "python3", desk.0.path().to_str().unwrap()] {
            assert_eq!(all.find(secret).map(|at| all[at..].lines().next()), None);
        }
        for shown in ["player 2", "crashed", "failed its check", r#"{\"score\":1.25}"#] {
            assert!(all.contains(shown), "no {shown}");
        }
    };
    assert_private();

    desk.text("tournament t.toml --site site --publish-logs", &[]);
    let all = published(&desk);
    for kind in ["-stdout", "-stderr", "-source", "-raised", "-line", "-key", "-note", "_syntax"] {
        assert!(all.contains(&format!("SECRET{kind}")), "no SECRET{kind}");
    }
    desk.text("tournament t.toml --site site --csv site/marks.csv", &[]);
    assert_private();
}

#[test]
fn a_site_names_no_file_of_a_map_or_a_team() {
    let desk = Desk::new();
    let maze = ["%%%%%%%%%%", "%1 .  . 2%", "%3 .  . 4%", "%%%%%%%%%%"].join("\n");
    desk.write("SECRET-maps/SECRET.lay", maze);
    desk.write("SECRET-teams/myTeam.py", "def createTeam(*seats, **options):\n    SECRET_name\n");
    desk.write(
        "t.toml",
        "game = 'capture'\nmaps = ['SECRET-maps/SECRET.lay']\nmove_limit = 20\nnotes = true\n"
            .to_owned()
            + &players(&["SECRET-teams/myTeam.py", "attacker", "random"]),
    );
    assert!(desk.text("tournament t.toml --site site", &[]).contains("SECRET_name"));
    let all = published(&desk);
    assert!(!all.contains("SECRET") && all.contains(r#"\"path\":[["#));
}
