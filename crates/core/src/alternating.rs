//! Any [`Game`] behind the [`Referee`] interface.

use std::marker::PhantomData;
use std::sync::Arc;

use rand::seq::IndexedRandom;
use serde_json::Value;

use crate::game::make_player;
use crate::history_state::action_of;
use crate::repertoire::REPERTOIRE;
use crate::{
    Action, Agent, Choice, Error, Evaluation, Forfeit, Game, History, Observation, Parameter,
    Player, PlayerSpec, Protocol, RandomAgent, Reason, Referee, Request, Resources, Result,
    Rulebook, Seed, Setup, Setups, Side, StopSignal, Turn, Variant, quoted, text,
};

/// The length of an opening in a variant that lists none.
const RANDOM_PLIES: usize = 4;

/// The [`Rulebook`] of a game with alternating turns: a variant, under one set of rules. Each side
/// has one seat, and its observation is the [`History`].
#[derive(Debug)]
pub struct Alternating<G> {
    rules: &'static str,
    variant: &'static Variant,
    game: PhantomData<fn() -> G>,
}

impl<G> Clone for Alternating<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G> Copy for Alternating<G> {}

impl<G: Game> Default for Alternating<G> {
    fn default() -> Self {
        Self { rules: G::RULES[0], variant: &G::VARIANTS[0], game: PhantomData }
    }
}

/// The place of `text` among `names`, whatever its case and punctuation.
fn find_name<G: Game>(kind: &str, names: &[&str], text: &str) -> Result<usize> {
    let plain = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
    names.iter().position(|name| plain(name) == plain(text)).ok_or_else(|| {
        let text = quoted(text);
        let names = names.join(", ");
        Error::input(format!("unknown {kind} {text}; {} has {names}", G::TITLE))
    })
}

impl<G: Game> Alternating<G> {
    /// The same, under the rules of that name.
    pub fn under_rules(self, name: &str) -> Result<Self> {
        Ok(Self { rules: G::RULES[find_name::<G>("rules", G::RULES, name)?], ..self })
    }

    /// The same, in the variant of that name.
    pub fn in_variant(self, name: &str) -> Result<Self> {
        let names: Vec<_> = G::VARIANTS.iter().map(|variant| variant.name).collect();
        Ok(Self { variant: &G::VARIANTS[find_name::<G>("variant", &names, name)?], ..self })
    }

    /// The variant.
    pub fn variant(self) -> &'static Variant {
        self.variant
    }

    /// The variant's start.
    pub fn start(self) -> G::Position {
        self.parse_position(self.variant.start).expect("a game can read its own starts")
    }

    /// Reads a position, to be played on under these rules.
    pub fn parse_position(self, text: &str) -> Result<G::Position> {
        G::parse_position(text).map(|position| G::under_rules(position, self.rules))
    }

    /// A few random moves that do not end the game.
    fn random_opening(self, seed: Seed) -> Arc<dyn Setup> {
        let mut history = History::<G>::new(self.start(), &[]);
        let mut random = seed.random();
        for _ in 0..RANDOM_PLIES {
            let mut steps = history.legal_moves().to_vec();
            steps.retain(|&step| G::outcome(&G::play(history.position(), step)).is_none());
            if let Some(&step) = steps.choose(&mut random) {
                history.play(step);
            }
        }
        self.parse_setup(&G::transcript(history.moves())).expect("a game can read its own moves")
    }

    /// Reads an opening: moves from the variant's start, or a position.
    pub fn parse_opening(self, text: &str) -> Result<History<G>> {
        let not_moves = match History::parse(self.start(), text) {
            Ok(history) => return Ok(history),
            Err(error) => error,
        };
        let first_move = G::split_moves(text).into_iter().next().unwrap_or_default();
        if G::parse_legal_move(&self.start(), first_move).is_ok() {
            return Err(not_moves);
        }
        // Problem files give answers after a semicolon or a tab.
        let before = |mark| self.parse_position(text.split(mark).next().unwrap_or_default());
        let position = before(';').or_else(|error| before('\t').or(Err(error)));
        position.map(|position| History::new(position, &[])).map_err(|not_position| {
            Error::input(format!("neither moves ({not_moves}) nor a position ({not_position})"))
        })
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
        self.rules
    }

    fn with_rules(&self, name: &str) -> Result<Box<dyn Rulebook>> {
        Ok(Box::new(self.under_rules(name)?))
    }

    fn side_name(&self, side: Side) -> &'static str {
        G::SIDES[side.index()].name
    }

    fn protocols(&self) -> &'static [Protocol] {
        G::PROTOCOLS
    }

    fn default_setups(&self) -> Result<Setups> {
        if self.variant.openings.is_empty() {
            let game = *self;
            return Ok(Setups::Generated(Arc::new(move |seed| game.random_opening(seed))));
        }
        let lines = text::content_lines(self.variant.openings);
        lines.map(|(_, line)| self.parse_setup(line)).collect::<Result<_>>().map(Setups::Listed)
    }

    fn parse_setup(&self, text: &str) -> Result<Arc<dyn Setup>> {
        let history = self.parse_opening(text)?;
        if history.legal_moves().is_empty() {
            return Err(Error::input("the game is over, so this is no opening"));
        }
        // One text must mean one set-up. So moves are always from the standard start, and a last
        // pass, which a transcript may leave out, is dropped.
        let history = match history.moves() {
            _ if history.unusual_start().is_some() => {
                History::new(self.parse_position(&history.position().to_string())?, &[])
            }
            [earlier @ .., last] if Some(*last) == G::PASS => {
                History::new(history.start().clone(), earlier)
            }
            _ => history,
        };
        let text = history.unusual_start().unwrap_or_else(|| G::transcript(history.moves()));
        Ok(Arc::new(Opening { text, history }))
    }

    fn parse_observation(&self, json: &Value) -> Result<Box<dyn Observation>> {
        let position = |key: &str| {
            let text = json[key].as_str().ok_or_else(|| Error::input("expected a string"));
            text.and_then(|text| self.parse_position(text)).map_err(|error| error.at(key))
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
        let has_repertoire = spec.repertoire.is_some() || spec.options().get(REPERTOIRE).is_some();
        Ok(match spec.name() {
            "random" if !has_repertoire => Box::new(RandomAgent::default()),
            _ => Box::new(PlayerAgent::<G>(player)),
        })
    }

    fn parameters(&self, spec: &PlayerSpec) -> Result<Vec<Parameter>> {
        make_player::<G>(spec, &Resources::default()).map(|(_, parameters)| parameters)
    }

    fn adjustable_player(&self) -> &'static str {
        G::ADJUSTABLE_PLAYER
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

struct PlayerAgent<G: Game>(Box<dyn Player<G>>);

impl<G: Game> Agent for PlayerAgent<G> {
    fn fingerprint(&self) -> String {
        self.0.fingerprint()
    }

    fn new_game(&mut self, _: Side, seed: Seed, _: &StopSignal) -> Result<(), Forfeit> {
        self.0.new_game(seed);
        Ok(())
    }

    fn act(&mut self, turn: &Turn) -> Result<Action, Forfeit> {
        let history = History::<G>::of(turn.observation);
        let note = |choice: &Choice<G::Move>| {
            if let Some(hear) = turn.on_notes {
                hear(choice.notes());
            }
        };
        let request = Request::new(*turn.limit, turn.stop).reporting(&note);
        let choice = self.0.choose(history.position(), &request);
        note(&choice);
        let action = choice.best_move().and_then(|step| action_of(history, step));
        action.ok_or_else(|| Reason::Illegal.because("chose no legal move"))
    }

    fn evaluate(&mut self, observation: &dyn Observation) -> Option<Evaluation> {
        self.0.evaluate(History::<G>::of(observation).position())
    }

    fn settings_file(&self) -> Option<String> {
        self.0.settings_file()
    }
}
