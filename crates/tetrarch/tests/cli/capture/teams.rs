//! Python teams that were written for the contest.

use std::path::Path;

use serde_json::{Value, json};

use super::{TESTS, files_in, own_traces};
use crate::harness::*;

/// Nothing here tests a deadline unless it says so, however busy the machine is.
const SHORT: &str = "match capture --map yard --move-limit 200 --jobs 1 --margin 20s --startup 60s";

fn awkward(options: &str) -> String {
    format!("{TESTS}/teams/awkward.py:{options}")
}

fn assert_plays(team: &str, flags: &str) {
    let result = json(&format!("{SHORT} --games 2 {flags}"), &[team, "random"]);
    assert_eq!(result["fault_reasons"]["a"], json!([]));
}

/// The first fault of a team that forfeits both its games.
fn fault(team: &str, line: &str) -> Value {
    let result = json(&format!("{line} --games 2"), &[team, "attacker"]);
    assert_eq!((&result["losses"], &result["faults"]["a"]), (&json!(2), &json!(2)), "{result}");
    result["fault_reasons"]["a"][0].clone()
}

fn has(value: &Value, part: &str) -> bool {
    value.as_str().unwrap().contains(part)
}

fn versions() -> Vec<&'static str> {
    ["python=3"].into_iter().chain(python_2().map(|_| "python=2")).collect()
}

#[test]
fn the_interface_keeps_its_promises_and_its_rules_are_the_referees() {
    for rules in ["maintained", "berkeley"] {
        let traces = own_traces().into_iter().map(|path| path.to_str().unwrap().to_owned());
        let traces: Vec<_> =
            traces.filter(|it| it.contains("-berkeley-") == (rules == "berkeley")).collect();
        for version in versions() {
            let team = format!("{TESTS}/teams/checker.py:{version},traces={}", traces.join(";"));
            assert_plays(&team, &format!("--rules {rules}"));
        }
    }
}

#[test]
fn a_teams_own_moves_follow_the_courses_rules() {
    for rules in ["sight=3,kill=7,scared=9", "berkeley,sight=full,kill=7,drop=off"] {
        let folder = tempfile::tempdir().unwrap();
        let database = folder.path().join("games.db");
        let database = database.to_str().unwrap();
        json(
            &format!("match capture --games 4 --seed 1 --rules {rules} --db"),
            &[database, "attacker", "baseline"],
        );
        let mut kills = 0;
        let traces = [1, 2, 3, 4].map(|id| {
            let lines = json_lines(&format!("replay capture --id {id}"), &[database]);
            let pairs = lines[1..].windows(2);
            kills += pairs
                .filter(|it| {
                    it[0]["score"] != it[1]["score"] && it[0]["returned"] == it[1]["returned"]
                })
                .count();
            let text: Vec<_> = lines.iter().map(Value::to_string).collect();
            write(folder.path(), &format!("{id}.jsonl"), text.join("\n"))
        });
        assert!(kills > 0);
        assert_plays(
            &format!("{TESTS}/teams/checker.py:traces={}", traces.join(";")),
            &format!("--rules {rules}"),
        );
    }
}

#[test]
fn the_contests_other_modules_work() {
    for version in versions() {
        let team = format!("{TESTS}/teams/borrower.py:{version}");
        let line =
            "match capture --map RANDOM23 --move-limit 8 --games 2 --margin 20s --startup 60s";
        assert_eq!(json(line, &[&team, "random"])["fault_reasons"]["a"], json!([]));
    }
}

#[test]
fn a_team_runs_under_the_python_that_it_was_written_for() {
    let folder = tempfile::tempdir().unwrap();
    let team = |name: &str, start: &str| {
        write(folder.path(), name, format!("{start}\nfrom baselineTeam import createTeam"))
    };
    let new = team("new/myTeam.py", "assert 1 / 2");
    assert_plays(&format!("{new}:python2=absent-python"), "");
    refused(SHORT, &[&format!("{new}:python3=absent-python"), "random"], &["absent-python"]);

    write(folder.path(), "été/helper.py", "print 'once'\ngames = []");
    let old = team(
        "été/myTeam.py",
        "from helper import games\nassert 1 / 2 == len(games)\ngames.append(1)",
    );
    let mut without = command(SHORT, &[&old, "random"]);
    without.env("PATH", folder.path());
    assert_refused(feed(without, ""), &["needs Python 2.7", "conda create", "python2=PATH"]);
    refused(SHORT, &[&format!("{old}:python=3"), "random"], &["helper.py, line 1", "python=2"]);
    if python_2().is_some() {
        assert_plays(&format!("{old}:python3=absent-python"), "");
        let broken = team("été/broken.py", "# coding: utf-8\nraise KeyError, u'é'");
        refused(SHORT, &[&broken, "random"], &["in broken.py, line 2: KeyError"]);
    }
}

#[test]
fn a_failure_names_the_students_line_and_what_to_try() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "util.py", "import json\ndef read(text): return json.loads(text)");
    let team = write(folder.path(), "myTeam.py", "import util\n\nutil.read('{')");
    refused(SHORT, &[&team, "random"], &["exception in myTeam.py, line 3", "JSONDecodeError"]);
    let log = folder.path().join("log");
    refused(SHORT, &[&format!("{team}:log={}", log.display()), "random"], &[]);
    let log = std::fs::read_to_string(log).unwrap();
    assert!(
        log.contains("File \"myTeam.py\", line 3") && log.contains("File \"util.py\", line 2"),
        "{log}"
    );

    let playing = |line: &str| {
        let source = format!(
            "from captureAgents import CaptureAgent
class Mine(CaptureAgent):
    def chooseAction(self, state):
        {line}
        return 'Stop'
def createTeam(first, second, isRed): return [Mine(first), Mine(second)]"
        );
        write(folder.path(), "other/myTeam.py", source)
    };
    assert!(has(&fault(&playing("{1: 2}.keys()[0]"), SHORT)["detail"], "python=2"));
    let sighted = playing("x, y = state.getAgentPosition(self.getOpponents(state)[0])");
    assert!(has(&fault(&sighted, SHORT)["detail"], "sight=full"));
    assert_plays(&sighted, "--rules sight=full");
}

#[test]
fn every_spelling_works_and_can_derive_from_the_baseline() {
    let folder = tempfile::tempdir().unwrap();
    let snake = |imports: &str, check: &str| {
        format!(
            "{imports}
class Mine(ReflexCaptureAgent):
    def get_features(self, game_state, action):
        after = game_state.generate_successor(agent_index=self.index, action=action)
        assert isinstance(self, CaptureAgent) and not after.get_agent_state(self.index).num_returned < 0
        assert {check}
        return util.Counter(successor_score=len(self.get_food(after).as_list()))
def create_team(first_index, second_index, is_red):
    return [Mine(first_index), OffensiveReflexAgent(second_index)]"
        )
    };
    let late =
        "util.Stack().is_empty() and self.observation_history and self.distancer.get_distance";
    let early = "util.Stack().isEmpty() and self.observationHistory and self.distancer.getDistance";
    for (name, source) in [
        ("late/my_team.py", snake("import contest.util as util\nfrom contest.capture_agents import CaptureAgent\nfrom contest.baseline_team import *", late)),
        ("bare/my_team.py", snake("import util\nfrom capture_agents import CaptureAgent\nfrom contest.baseline_team import *", late)),
        ("early/myTeam.py", snake("from contest import util\nfrom contest.captureAgents import CaptureAgent\nfrom baselineTeam import *", early)),
        ("camel/myTeam.py", "\u{feff}import baselineTeam\r\nfrom capture import noisyDistance, SIGHT_RANGE\r\ncreateTeam = baselineTeam.createTeam".into()),
    ] {
        assert_plays(&write(folder.path(), name, source), "");
    }
    assert_plays("baseline:first=DefensiveReflexAgent", "");
}

#[test]
fn in_a_whole_checkout_our_referee_wins_and_its_own_helpers_and_data_are_found() {
    let folder = tempfile::tempdir().unwrap();
    let root = &folder.path().join("my team");
    for name in ["capture", "captureAgents", "game", "layout", "distanceCalculator"] {
        write(root, &format!("{name}.py"), "raise RuntimeError('not this one')");
    }
    write(root, "util.py", "WORD = 'Stop'");
    write(
        root,
        "baselineTeam.py",
        "from captureAgents import CaptureAgent\nclass Base(CaptureAgent): pass",
    );
    write(root, "helpers/count.py", "games = []");
    write(root, "word.txt", "Stop");
    let source = "import util, game, capture, layout, distanceCalculator
from baselineTeam import Base
from helpers.count import games
class Mine(Base):
    def chooseAction(self, gameState):
        assert open('word.txt').read() == util.WORD == game.WORD and len(games) == 1
        return util.WORD
def createTeam(first, second, isRed):
    games.append(first)
    return [Mine(first), Mine(second)]";
    let (file, before) = (write(root, "myTeam.py", source), files_in(root));
    assert_plays(&file, "");
    assert_plays(root.to_str().unwrap(), "");
    assert_eq!(files_in(root), before);
}

fn log_of(options: &str, folder: &Path) -> Vec<String> {
    let log = folder.join(options.replace(['=', ','], "-"));
    let team = awkward(&format!("{options},log={}", log.display()));
    assert_eq!(json(&format!("{SHORT} --games 4"), &[&team, "random"])["games"], 4);
    std::fs::read_to_string(log).unwrap().lines().map(String::from).collect()
}

#[test]
fn each_game_starts_afresh_unless_the_agents_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    let fresh = log_of("depth=3,Mixed=Case,option.keep=x", folder.path());
    assert_eq!(
        fresh,
        ["options 0 [('Mixed', 'Case'), ('depth', '3'), ('keep', 'x')]", "games 1 1"].repeat(4)
    );
    assert_eq!(log_of("keep=on", folder.path())[3..], ["games 2 1", "games 3 2", "games 4 2"]);
    let trained = log_of("numTraining=3", folder.path());
    assert_eq!(
        (trained[0].as_str(), trained.last().unwrap().as_str()),
        ("options 3 []", "games 10 5")
    );
}

#[test]
fn prints_go_to_the_log_and_drawings_to_the_replay() {
    let folder = tempfile::tempdir().unwrap();
    let database = folder.path().join("games.db");
    let database = database.to_str().unwrap();
    json(&format!("{SHORT} --games 1 --db"), &[database, &awkward("habit=draws"), "random"]);
    let trace = json_lines("replay capture --id 1", &[database]);
    assert!(
        trace[0]["reason"] == "finished" && has(&trace[0]["players"]["red"]["stderr"], "North")
    );
    let notes = &trace.iter().find(|line| line["agent"] == 0).unwrap()["notes"];
    assert_eq!(
        *notes,
        json!({ "drawing": [[4, 3, 1.0, 0.0, 0.5]], "beliefs": [[], [[10, 1, 0.25]]] })
    );
}

#[test]
fn an_exception_anywhere_forfeits_and_shows_its_traceback() {
    for (habit, cause) in [
        ("divides", "ZeroDivisionError"),
        ("exits", "SystemExit"),
        ("refuses", "no team today"),
        ("fails-at-set-up", "'set-up'"),
        ("fails-at-the-end", "'final'"),
    ] {
        let fault = fault(&awkward(&format!("habit={habit}")), SHORT);
        assert!(fault["reason"] == "crash" && has(&fault["detail"], "awkward.py, line"), "{fault}");
        assert!(has(&fault["stderr"], "Traceback") && has(&fault["stderr"], cause), "{fault}");
    }
    for (habit, cause) in [("forgets", "chose None"), ("shouts", "chose 'STOP'")] {
        let fault = fault(&awkward(&format!("habit={habit}")), SHORT);
        assert!(fault["reason"] == "illegal" && has(&fault["detail"], cause), "{fault}");
    }
}

#[test]
fn a_third_slow_move_forfeits_unless_the_clocks_are_off() {
    let line = "match capture --move-limit 12 --time 10ms --margin 0s --startup 60s";
    let slow = fault(&awkward("habit=dawdles"), line);
    assert!(slow["reason"] == "time" && has(&slow["detail"], "3 moves"), "{slow}");
    let result =
        json(&format!("{line} --games 1"), &[&awkward("habit=dawdles,clocks=off"), "attacker"]);
    assert_eq!(result["faults"]["a"], 0);
}

#[test]
fn the_alarm_forfeits_unless_it_is_swallowed() {
    let line = "match capture --move-limit 4 --jobs 2 --margin 1s --startup 60s";
    let hung = fault(&awkward("habit=hangs"), line);
    assert!(hung["reason"] == "time" && has(&hung["detail"], "awkward.py, line"), "{hung}");
    let result = json(&format!("{line} --games 1"), &[&awkward("habit=swallows"), "attacker"]);
    assert_eq!(result["faults"]["a"], 0);
}

#[test]
fn a_team_that_cannot_be_loaded_refuses_the_match_and_says_why() {
    let folder = tempfile::tempdir().unwrap();
    for (source, causes) in [
        ("x = 1\nprint 'hello'", ["Python 2", "line 2"]),
        ("x = 10L", ["Python 2", "line 1"]),
        ("import Queue", ["Python 2", "Queue"]),
        ("from pacai.core import distance", ["not supported", "will not help"]),
        ("\nimport absent_module", ["needs the module absent_module", "python=PATH"]),
        ("def createTeam(:", ["SyntaxError", "myTeam.py, line 1"]),
        ("x = 1", ["is no team", "createTeam"]),
    ] {
        let team = write(folder.path(), "myTeam.py", source) + ":python=3";
        refused(SHORT, &["random", &team], &causes);
    }
    refused(SHORT, &["random", "baseline:colour=red"], &["options", "colour"]);
    refused(SHORT, &["random", "baseline:python=absent-python"], &["absent-python", "not found"]);
    refused(SHORT, &["random", "absent/myTeam.py"], &["absent/myTeam.py", "cannot be read"]);
}

#[test]
fn a_changed_module_beside_the_team_makes_it_a_new_player() {
    let folder = tempfile::tempdir().unwrap();
    let team = write(folder.path(), "myTeam.py", "from baselineTeam import createTeam");
    let database = folder.path().join("games.db");
    let played = || {
        json(&format!("{SHORT} --games 2 --db"), &[database.to_str().unwrap(), &team, "random"])["played_now"].clone()
    };
    assert_eq!([played(), played()], [2, 0]);
    write(folder.path(), "helper.py", "x = 1");
    assert_eq!(played(), 2);
}

#[test]
fn new_bots_of_both_kinds_play() {
    let folder = tempfile::tempdir().unwrap();
    for language in ["contest", "python"] {
        let output = folder.path().to_str().unwrap();
        let spec =
            json("new-bot capture --language", &[language, "--output", output])["spec"].clone();
        let result = json(&format!("{SHORT} --games 2"), &[spec.as_str().unwrap(), "random"]);
        assert!(
            result["faults"]["a"] == 0 && (language == "python" || result["wins"] == 2),
            "{result}"
        );
    }
}
