//! Python without our package: a file that only defines `choose_move`, and what needs the package.

use serde_json::json;

use crate::harness::{Desk, assert_refused, feed};

const FEWEST_REPLIES: &str = "
def choose_move(position, sign=1, name='x'):
    print('thinking')
    return min(position.legal_moves(), key=lambda it: sign * len(position.play(it).legal_moves()))
";
const NEAREST: &str = "
def choose_move(view):
    board = view.board
    goals = list(board.fruit if view.game == 'fruit' else board.food)
    if view.game == 'fruit' and board.me in goals:
        return 'T'
    if view.game == 'capture' and board.carrying:
        goals = [it for it in board.floor if board.is_home(it)]
    goal = min(goals, key=lambda it: board.distance(board.me, it))
    return min(view.legal_moves(), key=lambda it: board.distance(goal, board.after(board.me, it)))
";
const UNHURRIED: &str = "--margin 20s --startup 60s --jobs 1";

#[test]
fn a_function_plays_on_its_board_and_takes_options() {
    let desk = Desk::new();
    desk.write("mine.py", FEWEST_REPLIES);
    let wins = |spec| {
        let result = desk.json(&format!("match othello {spec} random --games 30 {UNHURRIED}"), &[]);
        assert_eq!(result["faults"]["a"], 0, "{result}");
        result["wins"].as_u64().unwrap()
    };
    assert!(wins("mine.py") > wins("mine.py:sign=-1,name=y"));
    desk.refused("match othello mine.py:sing=1 random", &[], &["no parameter sing"]);
    desk.refused("match othello mine.py:sign=x random", &[], &["sign", "no number"]);

    desk.write("maps/nearest.py", NEAREST);
    desk.write("maps/other.py", "");
    for game in ["fruit", "capture --move-limit 400"] {
        let result = desk.json(&format!("match {game} ./maps random --games 2 {UNHURRIED}"), &[]);
        assert_eq!(result["wins"], 2, "{result}");
    }
}

#[test]
fn its_mistakes_are_named() {
    let desk = Desk::new();
    for (body, reason, detail) in
        [("return 1 / 0", "crash", "line 2, in choose_move"), ("pass", "illegal", "returned None")]
    {
        desk.write("mine.py", format!("def choose_move(position):\n    {body}"));
        let output = desk.run(&format!("match loa mine.py random --games 2 {UNHURRIED}"));
        let shown = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(shown.contains(reason) && shown.contains(detail), "{shown}");
    }
    desk.write("mine.py", "def choose_move(position)\n");
    desk.refused("match loa mine.py random", &[], &["mine.py", "SyntaxError", "line 1"]);
    desk.write("mine.py", "import missing\ndef choose_move(position): pass");
    let shown = String::from_utf8(desk.run("match loa mine.py random").stderr).unwrap();
    assert!(shown.contains("No module named 'missing'") && !shown.contains("<host>"), "{shown}");
}

#[test]
fn a_bot_that_speaks_the_protocol_may_have_a_function_of_that_name() {
    let desk = Desk::new();
    desk.text("new-bot loa --output mine", &[]);
    desk.write("mine/talk.py", desk.read("mine/bot.py"));
    let bot = "import talk\ndef choose_move(turn): return talk.board_of(turn).legal_moves()[0]\n\
        talk.choose = choose_move\ntalk.main()";
    desk.write("mine/bot.py", bot);
    let result = desk.json(&format!("match loa ./mine best --depth 2 --games 2 {UNHURRIED}"), &[]);
    assert_eq!(result["fault_reasons"]["a"], json!([]));
    desk.refused("new-bot loa --kind function --language rust", &[], &["python only"]);
}

#[test]
fn features_in_python_say_that_they_need_the_package() {
    let desk = Desk::new();
    desk.write("mine.py", "def one(board, side): return 1");
    let mut command = desk.command("match loa classic:features=mine.py random", &[]);
    command.env("TETRARCH_PYTHON", "false");
    assert_refused(feed(command, ""), &["Python package", "pip install", "TETRARCH_PYTHON"]);
    desk.refused("eval loa --player classic:features=none.py", &[], &["none.py", "cannot be read"]);
}
