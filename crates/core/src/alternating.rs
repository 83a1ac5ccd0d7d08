//! Any [`Game`] behind the [`Referee`] interface.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::{
    Action, Agent, Choice, Error, Forfeit, Game, History, Observation, OpenGame, Outcome, Player,
    PlayerSpec, Protocol, RandomAgent, Reason, Referee, Request, Resources, Result, Rulebook, Seat,
    Seed, Setup, Setups, Side, StopSignal, Turn, files,
};

/// The [`Rulebook`] of a game with alternating turns. Each side has one seat, and its observation
/// is the [`History`].
#[derive(Debug)]
pub struct Alternating<G>(PhantomData<fn() -> G>);

impl<G> Default for Alternating<G> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<G: Game> Rulebook for Alternating<G> {
    fn game(&self) -> &'static str {
        G::NAME
    }

    fn title(&self) -> &'static str {
        G::TITLE
    }

    fn rules(&self) -> &str {
        "standard"
    }

    fn side_name(&self, side: Side) -> &'static str {
        G::SIDES[side.index()].name
    }

    fn protocols(&self) -> &'static [Protocol] {
        G::PROTOCOLS
    }

    fn default_setups(&self) -> Result<Setups> {
        let setups = files::content_lines(G::OPENINGS).map(|(_, line)| self.parse_setup(line));
        setups.collect::<Result<_>>().map(Setups::Listed)
    }

    fn parse_setup(&self, text: &str) -> Result<Arc<dyn Setup>> {
        let history = History::<G>::parse_opening(text)?;
        if history.legal_moves().is_empty() {
            return Err(Error::input("the game is over, so this is no opening"));
        }
        let text = match history.moves() {
            [] => history.unusual_start().unwrap_or_default(),
            moves => G::transcript(moves),
        };
        // A transcript leaves out a last pass, and one text must mean one set-up.
        let history = match history.moves() {
            [earlier @ .., last] if *last == G::PASS => History::new(G::start(), earlier),
            _ => history,
        };
        Ok(Arc::new(Opening { text, history }))
    }

    fn parse_observation(&self, json: &Value) -> Result<Box<dyn Observation>> {
        let position = |key: &str| {
            let text = json[key].as_str().ok_or_else(|| Error::input("expected a string"));
            text.and_then(G::parse_position).map_err(|error| error.at(key))
        };
        let history = match json["moves"].as_array().filter(|_| json["start"].is_string()) {
            Some(moves) => {
                let moves: Vec<_> = moves.iter().map(|step| step.as_str().unwrap_or("?")).collect();
                History::<G>::parse(position("start")?, &moves.join(" "))?
            }
            None => History::new(position("position")?, &[]),
        };
        Ok(Box::new(history))
    }

    fn agent(&self, spec: &PlayerSpec, resources: &Resources) -> Result<Box<dyn Agent>> {
        let player = G::player(spec, resources)?;
        Ok(match spec.name() {
            "random" => Box::new(RandomAgent::default()),
            _ => Box::new(Seated::<G>(player)),
        })
    }
}

struct Opening<G: Game> {
    text: String,
    history: History<G>,
}

impl<G: Game> Setup for Opening<G> {
    fn text(&self) -> &str {
        &self.text
    }

    fn is_played_from_start(&self) -> bool {
        self.history.unusual_start().is_none()
    }

    fn start(&self, _: Seed) -> Box<dyn Referee> {
        Box::new(self.history.clone())
    }
}

impl<G: Game> Referee for History<G> {
    fn seats_to_act(&self) -> &'static [Seat] {
        let count = usize::from(!self.legal_moves().is_empty());
        &[Seat(0), Seat(1)][self.mover().index()..][..count]
    }

    fn observe(&mut self, _: Seat) -> &dyn Observation {
        self
    }

    fn apply(&mut self, actions: &[Action]) {
        self.play(self.legal_moves()[usize::from(actions[0].0)]);
    }

    fn outcome(&self) -> Option<Outcome> {
        G::outcome(self.position())
    }

    fn position(&self) -> String {
        self.position().to_string()
    }
}

fn action_of<G: Game>(history: &History<G>, step: G::Move) -> Option<Action> {
    history.legal_moves().iter().position(|&legal| legal == step).map(|index| Action(index as u16))
}

impl<G: Game> Observation for History<G> {
    fn action_count(&self) -> usize {
        self.legal_moves().len()
    }

    fn action_name(&self, action: Action) -> String {
        self.legal_moves()[usize::from(action.0)].to_string()
    }

    fn parse_action(&self, text: &str) -> Result<Action> {
        let step = G::parse_legal_move(self.position(), text)?;
        Ok(action_of(self, step).expect("a legal move is in the list"))
    }

    fn automatic_action(&self) -> Option<Action> {
        self.must_pass().then_some(Action(0))
    }

    fn to_json(&self) -> Value {
        json!({
            "position": self.position().to_string(),
            "start": self.start().to_string(),
            "moves": self.moves().iter().map(ToString::to_string).collect::<Vec<_>>(),
        })
    }

    fn open_game(&self) -> Option<OpenGame> {
        let moves = self.moves().iter().enumerate();
        Some(OpenGame {
            start: self.unusual_start(),
            moves: moves.map(|(ply, step)| (self.mover_at(ply), step.to_string())).collect(),
            position: self.position().to_string(),
        })
    }
}

struct Seated<G: Game>(Box<dyn Player<G>>);

impl<G: Game> Agent for Seated<G> {
    fn edition(&self) -> String {
        self.0.edition()
    }

    fn new_game(&mut self, _: Side, seed: Seed, _: &StopSignal) -> Result<(), Forfeit> {
        self.0.new_game(seed);
        Ok(())
    }

    fn act(&mut self, turn: &Turn) -> Result<Action, Forfeit> {
        let observation: &dyn Any = turn.observation;
        let history: &History<G> = observation.downcast_ref().expect("one rulebook made both");
        let note = |choice: &Choice<G::Move>| {
            turn.on_notes.inspect(|hear| hear(choice.notes()));
        };
        let request = Request::new(*turn.limit, turn.stop).reporting(&note);
        let choice = self.0.choose(history.position(), &request);
        note(&choice);
        let action = choice.best_move().and_then(|step| action_of(history, step));
        action.ok_or_else(|| Reason::Illegal.because("chose no legal move"))
    }
}
