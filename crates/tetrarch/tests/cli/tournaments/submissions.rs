//! A folder of submissions, some of them broken.

use super::*;

const CLASS: &str = "game = 'othello'\ntime = '5s'\nsubmissions = 'entries'\n";

#[test]
fn files_folders_and_archives_play_and_litter_changes_nothing() {
    let desk = Desk::new();
    desk.write("entries/Ada's bot.py", bot(0, "pass"));
    desk.write("entries/b/bot.py", format!("import helper\n{}", bot(-1, "open('notes', 'w')")));
    desk.write("entries/b/helper.py", "");
    let wrapped = bot(0, "assert open('data/x').read() == 'x'");
    let files =
        [("final/bot.py", wrapped.as_bytes()), ("final/data/x", b"x"), ("__MACOSX/._bot.py", b"")];
    desk.write("entries/c.ZIP", archive(&files));
    desk.write("entries/notes.txt", "");
    let result = desk.hold(CLASS, &[]);
    assert_eq!(counts(&result), [6, 6]);
    assert!(
        ["Ada's bot", "b", "c"].iter().all(|name| line(&result, name)["faults"] == 0),
        "{result}"
    );
    assert!(!desk.0.path().join("entries/b/notes").exists());

    desk.write("entries/b/__pycache__/helper.pyc", "");
    desk.write("entries/c.ZIP", archive(&[("bot.py", wrapped.as_bytes()), ("data/x", b"x")]));
    let output = desk.run("tournament t.toml --json");
    assert!(String::from_utf8_lossy(&output.stderr).contains("notes.txt is no bot"));
    assert_eq!(counts(&parse_lines(&success(output))[0]), [6, 0]);
}

#[test]
fn broken_entries_forfeit_with_their_reasons_and_between_two_neither_scores() {
    let desk = Desk::new();
    desk.write("entries/good.py", bot(0, "pass"));
    desk.write("entries/syntax.py", "def (");
    desk.write("entries/crash.py", bot(0, "1 / 0"));
    desk.write("entries/empty/readme.txt", "");
    let result = desk.hold(CLASS, &[]);
    for (name, cause) in
        [("syntax", "SyntaxError"), ("crash", "ZeroDivisionError"), ("empty", "no bot.py")]
    {
        assert!(why_broken(&result, name).contains(cause), "{result}");
        assert_eq!([&line(&result, name)["points"], &line(&result, name)["losses"]], [0.0, 6.0]);
    }
    assert_eq!((counts(&result), &line(&result, "good")["wins"]), ([12, 12], &6.into()));
    assert!(desk.text("replay othello t.db", &[]).contains("neither scores"));

    desk.write("entries/syntax.py", bot(-1, "pass"));
    let mended = desk.hold(CLASS, &[]);
    assert_eq!((counts(&mended), why_broken(&mended, "syntax")), ([12, 6], ""));
}

#[test]
fn a_check_is_remembered_by_content_until_a_recheck() {
    let desk = Desk::new();
    let [log, needed] = ["log", "needed"].map(|name| desk.0.path().join(name));
    desk.write(
        "entries/a.py",
        format!("open({log:?}, 'a').write('x')\nopen({needed:?})\n{}", bot(0, "pass")),
    );
    let keys = format!("{CLASS}sandbox = false");
    assert!(why_broken(&desk.hold(&keys, &["greedy"]), "a").contains("FileNotFoundError"));
    let starts = desk.read("log");
    desk.write("needed", "");
    std::fs::rename(desk.0.path().join("entries/a.py"), desk.0.path().join("entries/b.py"))
        .unwrap();
    assert!(!why_broken(&desk.hold(&keys, &["greedy", "random"]), "b").is_empty());
    assert_eq!(desk.read("log"), starts);
    let result = desk.json("tournament t.toml --recheck", &[]);
    assert_eq!((counts(&result), &line(&result, "b")["faults"]), ([6, 4], &0.into()));
}

#[test]
fn a_fault_in_play_loses_only_that_game() {
    let desk = Desk::new();
    let late_as_white = "assert len(message['observation']['moves']) not in range(21, 60, 2)";
    desk.write("entries/a.py", bot(0, late_as_white));
    let result = desk.hold(CLASS, &["greedy"]);
    assert_eq!((why_broken(&result, "a"), &line(&result, "a")["faults"]), ("", &1.into()));
    assert!(desk.text("tournament t.toml", &[]).contains("AssertionError"));
}

#[test]
fn an_archive_that_escapes_or_is_too_large_is_broken_and_harms_nobody() {
    let (desk, good) = (Desk::new(), bot(0, "pass"));
    let outside = desk.0.path().join("escaped");
    desk.write(
        "entries/up.zip",
        archive(&[("bot.py", good.as_bytes()), ("../../../escaped", b"")]),
    );
    desk.write("entries/root.zip", archive(&[(outside.to_str().unwrap(), b"")]));
    desk.write(
        "entries/large.zip",
        archive(&[("bot.py", good.as_bytes()), ("x", &vec![0; 65 << 20])]),
    );
    desk.write("entries/cut.zip", &archive(&[("bot.py", good.as_bytes())])[..40]);
    desk.write("entries/tar.tgz", tarball(&[("bot.py", good.as_bytes()), ("../escaped", b"")]));
    desk.write("entries/swollen/inner.tar.gz", tarball(&[("bot.py", &vec![b' '; 65 << 20])]));
    let result = desk.hold(CLASS, &["greedy"]);
    for (name, cause) in [
        ("up", "escape"),
        ("root", "escape"),
        ("large", "64 MB"),
        ("cut", "no zip"),
        ("tar", "escape"),
        ("swollen", "inner.tar.gz, which unpacks to more than 64 MB"),
    ] {
        assert!(why_broken(&result, name).contains(cause), "{result}");
    }
    assert_eq!((outside.exists(), &line(&result, "greedy")["wins"]), (false, &12.into()));
    desk.write("t.toml", OTHELLO.to_owned() + &players(&["greedy", "up=entries/up.zip"]));
    desk.refused("tournament t.toml", &[], &["up.zip", "escape"]);
}

#[test]
fn the_contests_bots_play_as_they_are_handed_in() {
    for (game, file, keys) in
        [("capture", "myTeam.py", "move_limit = 40"), ("fruit", "mybot.js", "maps = [1]")]
    {
        let desk = Desk::new();
        desk.text(&format!("new-bot {game} --language contest --output entries/folder"), &[]);
        let source = desk.read(&format!("entries/folder/{file}"));
        desk.write(&format!("entries/lone_{file}"), source.clone() + "\n");
        desk.write("entries/packed.zip", archive(&[(&format!("a/b/{file}"), source.as_bytes())]));
        let result = desk.hold(&format!("game = '{game}'\nsubmissions = 'entries'\n{keys}"), &[]);
        assert_eq!(counts(&result), [6, 6]);
        assert_eq!(
            desk.count("SELECT count(*) FROM games WHERE reason = 'finished'"),
            6,
            "{result}"
        );
    }
}

#[test]
fn links_environments_and_litter_are_left_out_with_a_note_and_change_no_identity() {
    let desk = Desk::new();
    let source = bot(0, "assert sorted(os.listdir('.')) == ['bot.py', 'data']");
    let clean = [("bot.py", source.as_bytes()), ("data", b"x")];
    desk.write("entries/a.zip", archive(&clean));
    assert_eq!(line(&desk.hold(CLASS, &["greedy"]), "a")["faults"], 0);
    std::fs::remove_file(desk.0.path().join("entries/a.zip")).unwrap();

    let library = vec![0; 65 << 20];
    let extras: [(&str, &[u8]); 5] = [
        ("env/lib/large.so", &library),
        ("env/bin/python", b"->/usr/bin/python3"),
        ("env/pyvenv.cfg", b""),
        ("secret", b"->../../t.toml"),
        ("__pycache__/bot.pyc", b""),
    ];
    desk.write("entries/a.tar.gz", tarball(&[&clean[..], &extras].concat()));
    let (packed, notes) = desk.hold_with("");
    let note = "a: left out 1 virtual environment (env), 1 link (secret), 1 cache (__pycache__)";
    assert!(counts(&packed) == [2, 0] && notes.contains(note), "{packed} {notes}");

    std::fs::remove_file(desk.0.path().join("entries/a.tar.gz")).unwrap();
    for (name, bytes) in clean.into_iter().chain(extras) {
        let name = format!("entries/a/{name}");
        desk.write(&name, bytes);
        if let Some(target) = bytes.strip_prefix(b"->") {
            let path = desk.0.path().join(name);
            std::fs::remove_file(&path).unwrap();
            std::os::unix::fs::symlink(str::from_utf8(target).unwrap(), path).unwrap();
        }
    }
    let (loose, notes) = desk.hold_with("");
    assert!(counts(&loose) == [2, 0] && notes.contains(note), "{loose} {notes}");
}
