//! A bot that plays in a match plays in a tournament, and the other way round.

use super::*;

/// Each of the folder `entries` plays both, with no fault.
fn assert_all_play(desk: &Desk, game: &str, keys: &str, flags: &str) {
    let entries = desk.0.path().join("entries").read_dir().unwrap();
    let entries = Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
    for entry in &entries {
        let words = format!("match {game} {flags} --games 2 --margin 20s --startup 60s --db m.db");
        let play = || desk.json(&words, &[&format!("entries/{entry}"), "random"]);
        assert_eq!(play()["fault_reasons"]["a"], serde_json::json!([]), "{entry}");
        assert_eq!(play()["played_now"], 0, "{entry}");
    }
    desk.write(
        "t.toml",
        format!(
            "game = '{game}'\nsubmissions = 'entries'\nformat = 'gauntlet'\nmargin = '20s'\n{keys}\n\
            [[players]]\nspec = 'random'\nstaff = true"
        ),
    );
    let (result, notes) = desk.hold_with("");
    let finished = desk.count("SELECT count(*) FROM games WHERE reason = 'finished'");
    assert_eq!(finished, 2 * entries.len() as i64, "{result} {notes}");
}

#[test]
fn a_json_bot_or_a_function_is_found_in_a_file_a_folder_or_an_archive_in_every_game() {
    let source = bot(0, "pass");
    for (game, keys, flags) in [
        ("othello", "", ""),
        ("capture", "move_limit = 40", "--move-limit 40"),
        ("fruit", "maps = [1]", "--map 1"),
    ] {
        let desk = Desk::new();
        desk.text(&format!("new-bot {game} --output entries/new"), &[]);
        desk.text(&format!("new-bot {game} --kind function --output entries/function"), &[]);
        desk.write("entries/lone function.py", desk.read("entries/function/bot.py"));
        desk.write("entries/lone one.py", &source);
        desk.write("entries/packed.tar.gz", tarball(&[("./x/bot.py", source.as_bytes())]));
        assert_all_play(&desk, game, keys, flags);
    }
}

#[test]
fn a_team_is_found_however_deep_it_is_wrapped() {
    let desk = Desk::new();
    let team = "import helper\nfrom baselineTeam import createTeam";
    let files = [("code/myTeam.py", team.as_bytes()), ("code/helper.py", b""), ("bot.py", b"")];
    for (name, bytes) in files {
        desk.write(&format!("entries/deep/{name}"), bytes);
    }
    desk.write("entries/within/report.pdf", "");
    desk.write("entries/within/code.zip", archive(&files));
    desk.write("entries/twice.zip", archive(&[("inner.tgz", &tarball(&files))]));
    assert_all_play(&desk, "capture", "move_limit = 40", "--move-limit 40");

    desk.write("two.zip", archive(&[("a/myTeam.py", b""), ("b/myTeam.py", b"")]));
    desk.refused("match capture two.zip random", &[], &["two.zip", "in a and in b"]);
    desk.write("none/team.rar", "");
    desk.refused("match capture ./none random", &[], &["holds no myTeam.py", "team.rar"]);
}

#[test]
fn the_scripts_of_a_fruitbot_need_no_usual_name() {
    let desk = Desk::new();
    let main = b"function make_move() { return choose(); }";
    let files =
        [("bot/main.js", &main[..]), ("bot/policy.js", b"function choose() { return EAST; }")];
    for (name, bytes) in files {
        desk.write(&format!("entries/loose/{name}"), bytes);
    }
    desk.write("entries/packed.zip", archive(&files));
    assert_all_play(&desk, "fruit", "maps = [1]", "--map 1");
}

#[test]
fn a_fault_names_the_file_as_its_author_does() {
    let desk = Desk::new();
    desk.write("entries/alone/my_team.py", "import missing");
    desk.write(
        "t.toml",
        "game = 'capture'\nsubmissions = 'entries'\nmove_limit = 20\nmargin = '20s'\n\
        [[players]]\nspec = 'random'\n[[players]]\nspec = 'attacker'",
    );
    let (_, notes) = desk.hold_with("");
    assert!(notes.contains("in my_team.py, line 1"), "{notes}");
}
