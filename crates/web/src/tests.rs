//! Calls that need players which only these tests offer.

use std::sync::Arc;

use serde_json::{Value, json};
use tetrarch_capture::Capture;
use tetrarch_core::{Action, Agent, Forfeit, Seed, Side, StopSignal, Turn};
use tetrarch_othello::Othello;
use tetrarch_protocol::{Conditions, Entry};
use tokio::sync::mpsc;

use crate::call::Call;
use crate::{Hall, Offering};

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
fn ask(hall: &Arc<Hall>, name: &str, arguments: Value) -> Value {
    let (out, mut answers) = mpsc::channel(1);
    let call = Call::new(1, out);
    let worker = call.start(Arc::clone(hall), name.to_owned(), arguments).unwrap();
    let last = std::iter::from_fn(|| answers.blocking_recv()).find(|it| it.ends.is_some());
    worker.join().unwrap();
    serde_json::from_str(&last.expect("every call is answered").text).unwrap()
}

#[test]
fn a_match_of_players_that_repeat_themselves_stops_and_says_why() {
    let mut hall = Hall::new([Offering::on_maps::<Capture>()], Conditions::default());
    let rigid = Entry::own("rigid", || Box::new(FirstAction));
    hall.add_bot("capture", rigid, &StopSignal::default()).unwrap();
    let hall = Arc::new(hall);
    let plan = json!({
        "game": "capture", "board": "yard", "players": ["rigid", "rigid"], "games": 500, "seed": 1,
    });
    let shelf = json!({ "shelf": ask(&hall, "watch.plan", plan)["result"] });
    ask(&hall, "watch.run", shelf.clone());
    let listing = &ask(&hall, "watch.list", shelf)["result"];
    assert!(listing["total"].as_u64() < Some(30) && listing["planned"].is_null(), "{listing}");
    assert!(listing["notes"][0].as_str().unwrap().contains("stopped early"), "{listing}");
}

#[test]
fn a_panic_fails_one_call_and_leaves_nothing_held() {
    let mut hall = Hall::new([Offering::alternating::<Othello>()], Conditions::default());
    let faulty = Entry::own("faulty", || Box::new(Faulty));
    hall.add_bot("othello", faulty, &StopSignal::default()).unwrap();
    let hall = Arc::new(hall);
    let assert_fails = |name, arguments| {
        let answer = ask(&hall, name, arguments);
        assert!(answer["error"].as_str().unwrap().contains("a bug in a player"), "{answer}");
    };

    // On the call's own thread, while it holds the game.
    let terms = json!({
        "game": "othello", "opening": false, "is_second": true, "opponent": "faulty", "seed": 1,
    });
    let game = json!({ "id": ask(&hall, "play.start", terms)["result"] });
    assert_fails("play.follow", game.clone());
    assert_eq!(ask(&hall, "play.follow", game)["result"], json!({ "is_closed": true }));

    // On a match's worker, more often than there are places for matches.
    let plan = |player| {
        let plan =
            json!({ "game": "othello", "players": [player, "random"], "games": 2, "seed": 1 });
        json!({ "shelf": ask(&hall, "watch.plan", plan)["result"] })
    };
    let shelf = plan("faulty");
    for _ in 0..3 {
        assert_fails("watch.run", shelf.clone());
    }
    let shelf = plan("greedy");
    assert_eq!(ask(&hall, "watch.run", shelf.clone()), json!({ "id": 1, "result": null }));
    assert_eq!(ask(&hall, "watch.list", shelf)["result"]["total"], 2);
}
