//! The arena with a game unlike Othello: teams of two, simultaneous turns and hidden information.
//!
//! Each seat is dealt a bit that only it can see. All four then name a bit at once, three times
//! over. A seat scores for its side by naming its own.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tetrarch_arena::{Database, Match, Selection, Tally};
use tetrarch_core::{
    Action, Agent, Error, Forfeit, GameRecord, Limit, Observation, Outcome, PlayerSpec, Protocol,
    RandomAgent, Referee, Resources, Result, Rulebook, Score, Seat, Seed, Setup, Setups, Side,
    StopSignal, Turn,
};
use tetrarch_protocol::Entry;

const SEATS: [Seat; 4] = [Seat(0), Seat(1), Seat(2), Seat(3)];
const ROUNDS: usize = 3;

struct View {
    own_bit: u16,
    /// The actions of all earlier rounds.
    seen: usize,
}

impl Observation for View {
    fn action_count(&self) -> usize {
        2
    }

    fn action_name(&self, action: Action) -> String {
        action.0.to_string()
    }

    fn parse_action(&self, text: &str) -> Result<Action> {
        text.parse().ok().filter(|&bit| bit < 2).map(Action).ok_or_else(|| Error::input("no bit"))
    }

    fn to_json(&self) -> Value {
        json!({ "bit": self.own_bit, "seen": self.seen })
    }
}

struct Deal {
    bits: u64,
    lead: i32,
    view: View,
}

impl Deal {
    fn bit(&self, seat: Seat) -> u16 {
        (self.bits >> seat.0 & 1) as u16
    }
}

impl Referee for Deal {
    fn seats_to_act(&self) -> &'static [Seat] {
        if self.view.seen < ROUNDS * SEATS.len() { &SEATS } else { &[] }
    }

    fn observe(&mut self, seat: Seat) -> &dyn Observation {
        self.view.own_bit = self.bit(seat);
        &self.view
    }

    fn apply(&mut self, actions: &[Action]) {
        self.view.seen += actions.len();
        for (seat, action) in SEATS.into_iter().zip(actions) {
            self.lead += i32::from(action.0 == self.bit(seat)) * [1, -1][seat.side().index()];
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        let winner = (self.lead != 0).then_some(Side::BOTH[usize::from(self.lead < 0)]);
        self.seats_to_act()
            .is_empty()
            .then(|| Outcome { winner, score: Score::from_units(self.lead) })
    }

    fn position(&self) -> String {
        format!("{:04b}", self.bits & 15)
    }
}

struct Map(String);

impl Setup for Map {
    fn text(&self) -> &str {
        &self.0
    }

    fn start(&self, seed: Seed) -> Box<dyn Referee> {
        Box::new(Deal { bits: seed.0, lead: 0, view: View { own_bit: 0, seen: 0 } })
    }
}

/// Names its own bit, and writes down each seat that it played and how much it had seen.
struct Honest(Arc<Mutex<Vec<(u8, usize)>>>);

impl Agent for Honest {
    fn new_game(&mut self, _: Side, _: Seed, _: &StopSignal) -> Result<(), Forfeit> {
        Ok(())
    }

    fn act(&mut self, turn: &Turn) -> Result<Action, Forfeit> {
        let view: &View = (turn.observation as &dyn std::any::Any).downcast_ref().unwrap();
        self.0.lock().unwrap().push((turn.seat.0, view.seen));
        Ok(Action(view.own_bit))
    }
}

#[derive(Default)]
struct Bits(Arc<Mutex<Vec<(u8, usize)>>>);

impl Rulebook for Bits {
    fn game(&self) -> &'static str {
        "bits"
    }

    fn title(&self) -> &'static str {
        "Bits"
    }

    fn rules(&self) -> &str {
        "standard"
    }

    fn with_rules(&self, name: &str) -> Result<Box<dyn Rulebook>> {
        Err(Error::input(format!("no rules {name}")))
    }

    fn side_name(&self, side: Side) -> &'static str {
        ["Red", "Blue"][side.index()]
    }

    fn protocols(&self) -> &'static [Protocol] {
        &[Protocol::Json]
    }

    fn default_setups(&self) -> Result<Setups> {
        Ok(Setups::Generated(Arc::new(|seed| Arc::new(Map(seed.0.to_string())))))
    }

    fn parse_setup(&self, text: &str) -> Result<Arc<dyn Setup>> {
        Ok(Arc::new(Map(text.to_owned())))
    }

    fn parse_observation(&self, json: &Value) -> Result<Box<dyn Observation>> {
        Ok(Box::new(View { own_bit: (json["bit"] == 1).into(), seen: 0 }))
    }

    fn agent(&self, spec: &PlayerSpec, _: &Resources) -> Result<Box<dyn Agent>> {
        Ok(match spec.name() {
            "honest" => Box::new(Honest(Arc::clone(&self.0))),
            _ => Box::new(RandomAgent::default()),
        })
    }
}

fn play(
    rulebook: &Bits,
    players: [&str; 2],
    games: u64,
    database: Option<&std::path::Path>,
) -> Result<Tally> {
    let mut contest =
        Match::new(rulebook, players.map(|text| text.parse().unwrap()), rulebook.default_setups()?);
    (contest.games, contest.limit) = (games, Some(Limit::Depth(1)));
    contest.database = database.map(Into::into);
    let stop = StopSignal::default();
    contest.seat(&stop)?.play(&stop, |_| {})
}

#[test]
fn a_player_acts_for_its_own_seats_and_sees_nothing_of_the_same_turn() {
    let rulebook = Bits::default();
    assert_eq!(play(&rulebook, ["honest", "random"], 2, None).unwrap().losses, 0);
    let turns =
        |seats: [u8; 2]| [0, 4, 8].into_iter().flat_map(move |seen| seats.map(|seat| (seat, seen)));
    assert_eq!(*rulebook.0.lock().unwrap(), turns([0, 2]).chain(turns([1, 3])).collect::<Vec<_>>());
}

#[test]
fn each_pair_has_a_fresh_map_and_every_seats_action_is_stored() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bits.db");
    play(&Bits::default(), ["honest", "random"], 4, Some(&path)).unwrap();
    let mut maps = Vec::new();
    let visit = |_, game: GameRecord| {
        assert!(game.moves.iter().map(|step| step.seat).eq(SEATS.repeat(ROUNDS)));
        maps.push(game.setup);
        Ok(())
    };
    Database::open(&path, "bits").unwrap().for_each_game(Selection::All, visit).unwrap();
    assert!(maps[0] == maps[1] && maps[1] != maps[2] && maps[2] == maps[3]);
}

/// Panics on one move, in whichever job comes to it first.
struct Faulty(Arc<AtomicBool>);

impl Agent for Faulty {
    fn new_game(&mut self, _: Side, _: Seed, _: &StopSignal) -> Result<(), Forfeit> {
        Ok(())
    }

    fn act(&mut self, _: &Turn) -> Result<Action, Forfeit> {
        assert!(self.0.swap(true, Ordering::Relaxed), "a bug in a player");
        Ok(Action(0))
    }
}

#[test]
fn a_panic_in_one_job_ends_an_endless_match_and_reaches_its_caller() {
    let (rulebook, has_panicked) = (Bits::default(), Arc::new(AtomicBool::new(false)));
    let faulty = Entry::own("faulty", move || Box::new(Faulty(Arc::clone(&has_panicked))));
    let players = [faulty, "random".parse().unwrap()];
    let mut contest = Match::new(&rulebook, players, rulebook.default_setups().unwrap());
    (contest.games, contest.jobs) = (u64::MAX, 3);
    let stop = StopSignal::default();
    let play = || contest.seat(&stop)?.play(&stop, |_| {});
    let panic = catch_unwind(AssertUnwindSafe(play)).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"a bug in a player"));
}

#[cfg(unix)]
#[test]
fn a_guest_plays_it_by_json_alone() {
    let bot = r#"
import json, sys
for message in map(json.loads, sys.stdin):
    if message["type"] == "hello":
        print(json.dumps({"type": "ready", "version": 1}), flush=True)
    elif message["type"] == "turn":
        move = str(message["observation"]["bit"])
        print(json.dumps({"type": "move", "id": message["id"], "move": move}), flush=True)
"#;
    let tally = play(&Bits::default(), [&format!("json:python3 -c '{bot}'"), "honest"], 10, None);
    assert_eq!(tally.unwrap().draws, 10);
    let refusal = play(&Bits::default(), ["ugi:cat", "honest"], 2, None).unwrap_err();
    assert!(refusal.to_string().contains("ugi cannot express bits; use json"));
}
