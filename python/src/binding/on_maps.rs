//! Games on maps, which are recorded as traces.

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};
use tetrarch_core::{
    Encoding, Error, MapGame, Observation, Record, Referee, Replay, Result, Rulebook, Seat, Seed,
    Setup, Setups, Simultaneous, Spectacle, quoted,
};
use tetrarch_files as files;

use super::{Codec, GameBinding, GameSettings, SolveLimits, claim_named, refuse};
use crate::drawing;
use crate::records::{Games, Losses, RecordFields, Recorded};
use crate::state::{Stage, State};

const MAX_FILE_MEGABYTES: u64 = 64;
const TRACE_VERSION: u32 = 1;

type Solve = fn(&dyn Observation, SolveLimits) -> Value;

pub(crate) struct MapBinding<G> {
    game: G,
    solve: Option<Solve>,
}

/// A game, with the set-up and seed of its start unless it comes from a file.
struct MapStage(Box<dyn Spectacle>, Option<(Arc<str>, Seed)>);

impl MapStage {
    fn of(stage: &dyn Stage) -> Self {
        let Self(game, origin) = (stage as &dyn Any).downcast_ref().expect("this ground made it");
        Self(game.duplicate(), origin.clone())
    }

    /// Plays one turn, which for several seats is a letter from each.
    fn play_turn(&mut self, text: &str, is_recorded: bool) -> Result<String> {
        let seats = self.0.seats_to_act();
        let words = match seats.len() {
            0 => return Err(Error::input("the game is over")),
            1 => vec![text],
            _ => Vec::from_iter(text.split_inclusive(|_| true)),
        };
        if words.len() != seats.len() {
            let text = quoted(text);
            return Err(Error::input(format!(
                "{text} is no turn, which has a letter for each side"
            )));
        }
        let mut actions = Vec::new();
        let mut name = String::new();
        for (&seat, word) in seats.iter().zip(words) {
            let observation = self.0.observe(seat);
            let action = observation.parse_action(word)?;
            // A referee may let a bot's nonsense pass, but here it is a mistake.
            if usize::from(action.0) >= observation.action_count() && !is_recorded {
                return Err(Error::input(format!("{} is no action", quoted(word))));
            }
            name += &observation.action_name(action);
            actions.push(action);
        }
        self.0.apply(&actions);
        Ok(name)
    }
}

impl Stage for MapStage {
    fn referee(&self) -> &dyn Referee {
        &*self.0
    }

    fn referee_mut(&mut self) -> &mut dyn Referee {
        &mut *self.0
    }

    fn duplicate(&self) -> Box<dyn Stage> {
        Box::new(Self::of(self))
    }

    fn origin(&self) -> (String, Seed) {
        match &self.1 {
            Some((setup, seed)) => (setup.to_string(), *seed),
            None => (self.0.trace(self.0.header(), Vec::new())[0].to_string(), Seed::default()),
        }
    }

    fn play_text(&mut self, text: &str, is_recorded: bool) -> Result<Vec<String>> {
        let turns = text.split([' ', ',', '\t', '\r', '\n']).filter(|turn| !turn.is_empty());
        let play = |(number, turn)| {
            self.play_turn(turn, is_recorded).map_err(|it| it.at(format_args!("move {number}")))
        };
        (1..).zip(turns).map(play).collect()
    }

    fn svg(&self) -> String {
        drawing::map(&self.0.picture(None, None))
    }
}

fn solution<G: Simultaneous>(observation: &dyn Observation, effort: SolveLimits) -> Value {
    let solution = G::solve(observation, effort.limit, effort.resources, effort.stop);
    let mut notes = json!({ "bounds": solution.bounds, "nodes": solution.nodes });
    match solution.equilibrium {
        Ok(found) => {
            notes["line"] =
                found.strategies[0].first().map(|(name, _)| name.as_str()).into_iter().collect();
            (notes["exact"], notes["score"]) = (true.into(), found.value.into());
            [notes["strategy"], notes["opponent_strategy"]] =
                found.strategies.map(Value::from_iter);
        }
        Err(cause) => notes["unsolved"] = cause.into(),
    }
    notes
}

impl<G: MapGame + Encoding + Send + 'static> MapBinding<G> {
    fn new(settings: GameSettings, solve: Option<Solve>) -> Result<Arc<Self>> {
        refuse(G::NAME, "a variant", settings.variant.is_some())?;
        Ok(Arc::new(Self { game: G::configured(settings.rules, settings.move_limit)?, solve }))
    }

    pub fn make(settings: GameSettings) -> Result<Arc<dyn GameBinding>> {
        Ok(Self::new(settings, None)?)
    }

    pub fn make_solvable(settings: GameSettings) -> Result<Arc<dyn GameBinding>>
    where
        G: Simultaneous,
    {
        Ok(Self::new(settings, Some(solution::<G>))?)
    }

    fn under(&self, rules: Option<&str>) -> Result<Arc<Self>> {
        Self::new(GameSettings { rules, ..GameSettings::default() }, self.solve)
    }

    fn state(self: Arc<Self>, game: MapStage) -> State {
        State {
            binding: self,
            stage: game.duplicate(),
            start: Arc::new(game),
            moves: String::new(),
        }
    }

    fn recorded(&self, id: u64, record: Record) -> Result<Recorded> {
        let state =
            self.under(record.game.header()["rules"].as_str())?.state(MapStage(record.game, None));
        let replay = Replay {
            moves: &record.moves,
            may_end_illegally: record.may_end_illegally,
            seat_name: &|Seat(seat)| format!("seat {seat}"),
        };
        let (state, offender) = state.replayed(replay)?;
        let (winner, reason) = match offender {
            Some(seat) => (Some(Some(seat.side().other())), "illegal"),
            None => (state.stage.referee().outcome().map(|outcome| outcome.winner), "finished"),
        };
        let facts = RecordFields {
            id,
            players: record.players.unwrap_or_default(),
            result: winner.map(|winner| RecordFields::word(&self.game, winner)),
            reason: winner.map(|_| reason.to_owned()),
            ..RecordFields::default()
        };
        Ok(Recorded { state, facts, original: None })
    }
}

fn trace(state: &State) -> Result<Vec<Value>> {
    let mut game = MapStage::of(&*state.start);
    let mut turns = Vec::new();
    let mut header = game.0.header();
    header["version"] = TRACE_VERSION.into();
    for turn in state.moves.split_whitespace() {
        game.play_turn(turn, true)?;
        turns.push(game.0.last_turn());
    }
    Ok(game.0.trace(header, turns))
}

impl<G: MapGame + Encoding + Send + 'static> GameBinding for MapBinding<G> {
    fn rulebook(&self) -> &dyn Rulebook {
        &self.game
    }

    fn codec(&self) -> Codec {
        Codec::of::<G>()
    }

    fn start(
        self: Arc<Self>,
        position: Option<&str>,
        map: Option<&str>,
        seed: Seed,
    ) -> Result<State> {
        let setup: Arc<str> = match (position, map) {
            (Some(_), Some(_)) => return Err(Error::input("give a position or a map, not both")),
            // A position that is over is no set-up, but can still be shown.
            (Some(text), None) => {
                self.game.parse_setup(text).map_or(text.into(), |it| it.text().into())
            }
            (None, Some(name)) => self.game.map(name)?.text().into(),
            (None, None) => self.game.any_map(seed)?.text().into(),
        };
        let game = self.game.spectacle(&setup, seed)?;
        Ok(self.state(MapStage(game, Some((setup, seed)))))
    }

    fn restore(self: Arc<Self>, origin: &str, seed: Seed) -> Result<State> {
        let trace = origin.starts_with('{').then(|| G::read_records(origin.as_bytes(), None));
        match trace.transpose()?.and_then(|mut records| records.next()) {
            Some(record) => Ok(self.state(MapStage(record?.game, None))),
            None => self.start(Some(origin), None, seed),
        }
    }

    fn stored(&self, rules: &str, setup: &str, seed: Seed) -> Result<State> {
        self.under(Some(rules))?.start(Some(setup), None, seed)
    }

    fn behind(self: Arc<Self>, observation: &dyn Observation) -> Option<State> {
        let json = (!G::HAS_TEAMS).then(|| observation.to_json())?;
        self.start(Some(json["position"].as_str()?), None, Seed::default()).ok()
    }

    fn usual_starts(self: Arc<Self>) -> Result<Setups> {
        let any = move |seed| self.game.any_map(seed).expect("a game can make its own maps");
        Ok(Setups::Generated(Arc::new(any)))
    }

    fn map(&self, name: &str) -> Result<Arc<dyn Setup>> {
        self.game.map(name)
    }

    fn solve(&self, state: &State, effort: SolveLimits) -> Result<Value> {
        let solve = self.solve.ok_or_else(|| Error::input(format!("{} has no solver", G::NAME)))?;
        Ok(solve(state.stage.duplicate().referee_mut().observe(Seat(0)), effort))
    }

    fn read(self: Arc<Self>, path: &Path, rules: Option<&str>) -> Result<Games> {
        let bytes = files::unpacked(files::read(path, MAX_FILE_MEGABYTES)?, MAX_FILE_MEGABYTES);
        let records = bytes.and_then(|bytes| G::read_records(&bytes, rules));
        let read = move |(id, record): (u64, Result<Record>)| {
            let recorded = record.and_then(|record| self.recorded(id, record));
            recorded.map(Ok).map_err(|error| error.at(format_args!("game {id}")))
        };
        Ok(Box::new((1..).zip(records.map_err(|error| error.at(path.display()))?).map(read)))
    }

    fn write(&self, path: &Path, format: Option<&str>, games: &[Recorded]) -> Result<Losses> {
        refuse(G::NAME, "a format other than trace", format.is_some_and(|it| it != "trace"))?;
        let traces = games.iter().map(|game| trace(&game.state)).collect::<Result<Vec<_>>>()?;
        if traces.len() > 1 && G::HAS_TEAMS {
            return Err(Error::input(format!("a trace of {} holds one game", G::NAME)));
        }
        let text: String = traces.iter().flatten().map(|line| format!("{line}\n")).collect();
        claim_named(path)?.write(text.as_bytes())?;
        let mut losses = Losses::new();
        for RecordFields { players, date, event, reason, .. } in
            games.iter().map(|game| &game.facts)
        {
            let forfeit = reason.as_deref().filter(|it| *it != "finished").unwrap_or_default();
            let given = [
                ("names", &*players.concat()),
                ("dates", date),
                ("events", event),
                ("forfeits", forfeit),
            ];
            for (what, _) in given.into_iter().filter(|(_, text)| !text.is_empty()) {
                *losses.entry(what.to_owned()).or_default() += 1;
            }
        }
        Ok(losses)
    }
}
