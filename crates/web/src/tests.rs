//! Calls that need players which only these tests offer.

use std::sync::Arc;

use serde_json::{Value, json};
use tetrarch_app::GameEntry;
use tetrarch_capture::Capture;
use tetrarch_core::{Action, Agent, Forfeit, Seed, Side, StopSignal, Turn};
use tetrarch_othello::Othello;
use tetrarch_protocol::{Conditions, Entry};
use tokio::sync::mpsc;

use crate::app::AppState;
use crate::call::Call;

struct Faulty;

impl Agent for Faulty {
    fn new_game(&mut self, _: Side, _: Seed, _: &StopSignal) -> Result<(), Forfeit> {
        Ok(())
    }

    fn act(&mut self, _: &Turn) -> Result<Action, Forfeit> {
        panic!("a bug in a player")
    }
}

struct FirstAction;

impl Agent for FirstAction {
    fn new_game(&mut self, _: Side, _: Seed, _: &StopSignal) -> Result<(), Forfeit> {
        Ok(())
    }

    fn act(&mut self, _: &Turn) -> Result<Action, Forfeit> {
        Ok(Action(0))
    }
}

/// Makes a call as a tab's socket does, and returns its last answer.
fn ask(app: &Arc<AppState>, name: &str, arguments: Value) -> Value {
    let (out, mut answers) = mpsc::channel(1);
    let call = Call::new(1, out);
    let worker = call.start(Arc::clone(app), name.to_owned(), arguments).unwrap();
    let last = std::iter::from_fn(|| answers.blocking_recv()).find(|it| it.ends.is_some());
    worker.join().unwrap();
    serde_json::from_str(&last.expect("every call is answered").text).unwrap()
}

#[test]
fn a_match_of_players_that_repeat_themselves_stops_and_says_why() {
    let mut app = AppState::new(&[GameEntry::on_maps::<Capture>()], Conditions::default());
    let rigid = Entry::own("rigid", || Box::new(FirstAction));
    app.add_bot("capture", rigid, &StopSignal::default()).unwrap();
    let app = Arc::new(app);
    let plan = json!({
        "game": "capture", "board": "yard", "players": ["rigid", "rigid"], "games": 500, "seed": 1,
    });
    let collection = json!({ "collection": ask(&app, "watch.plan", plan)["result"] });
    ask(&app, "watch.run", collection.clone());
    let listing = &ask(&app, "watch.list", collection)["result"];
    assert!(listing["total"].as_u64() < Some(30) && listing["planned"].is_null(), "{listing}");
    assert!(listing["notes"][0].as_str().unwrap().contains("stopped early"), "{listing}");
}

#[test]
fn a_panic_fails_one_call_and_leaves_nothing_held() {
    let mut app = AppState::new(&[GameEntry::new::<Othello>()], Conditions::default());
    let faulty = Entry::own("faulty", || Box::new(Faulty));
    app.add_bot("othello", faulty, &StopSignal::default()).unwrap();
    let app = Arc::new(app);
    let assert_fails = |name, arguments| {
        let answer = ask(&app, name, arguments);
        assert!(answer["error"].as_str().unwrap().contains("a bug in a player"), "{answer}");
    };

    // On the call's own thread, while it holds the game.
    let settings = json!({
        "game": "othello", "opening": false, "is_second": true, "opponent": "faulty", "seed": 1,
    });
    let game = json!({ "id": ask(&app, "play.start", settings)["result"] });
    assert_fails("play.follow", game.clone());
    assert_eq!(ask(&app, "play.follow", game)["result"], json!({ "is_closed": true }));

    // On a match's worker, more often than there are places for matches.
    let plan = |player| {
        let plan =
            json!({ "game": "othello", "players": [player, "random"], "games": 2, "seed": 1 });
        json!({ "collection": ask(&app, "watch.plan", plan)["result"] })
    };
    let collection = plan("faulty");
    for _ in 0..3 {
        assert_fails("watch.run", collection.clone());
    }
    let collection = plan("greedy");
    assert_eq!(ask(&app, "watch.run", collection.clone()), json!({ "id": 1, "result": null }));
    assert_eq!(ask(&app, "watch.list", collection)["result"]["total"], 2);
}
