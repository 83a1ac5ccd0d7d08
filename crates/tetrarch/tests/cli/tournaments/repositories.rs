//! Entries that are git repositories.

use std::process::Command;

use super::*;

fn git(desk: &Desk, words: &str) {
    let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"];
    let mut command = Command::new("git");
    command.current_dir(desk.0.path().join("repo")).args(identity).args(words.split(' '));
    success(command.output().unwrap());
}

fn commit(desk: &Desk, source: &str) {
    desk.write("repo/bot.py", source);
    git(desk, "add bot.py");
    git(desk, "commit --quiet --message=next");
}

#[test]
fn the_tagged_commit_plays_and_a_missing_tag_or_repository_stops_nobody_else() {
    let desk = Desk::new();
    desk.write("repo/bot.py", "");
    git(&desk, "init --quiet");
    commit(&desk, &bot(0, "pass"));
    git(&desk, "tag --annotate --message=done final");
    commit(&desk, "raise SystemExit");
    desk.write("class.csv", "id,team,repository,tag\n1,a,repo,\n2,b,repo,later\n3,c,absent,\n");
    let keys = "game = 'othello'\ntime = '5s'\nroster = 'class.csv'\ntag = 'final'\n\
        [[players]]\nname = 'listed'\nrepository = 'repo'";
    let result = desk.hold(keys, &["greedy"]);
    assert!(["a", "listed"].iter().all(|name| line(&result, name)["faults"] == 0), "{result}");
    assert_eq!(why_broken(&result, "b"), "has no tag 'later' in repo");
    assert!(why_broken(&result, "c").contains("cannot be fetched from absent"), "{result}");
    let (again, notes) = desk.hold_with("");
    assert!(
        counts(&again) == [20, 0] && notes.contains("class.csv: row 3: b has no tag"),
        "{notes}"
    );

    commit(&desk, &bot(-1, "pass"));
    git(&desk, "tag later");
    let (late, _) = desk.hold_with("");
    assert_eq!((counts(&late), why_broken(&late, "b")), ([20, 8], ""));

    desk.write("t.toml", format!("{keys}\ntag = 'never'"));
    desk.refused("tournament t.toml", &[], &["line 5", "has no tag 'never'"]);
}
