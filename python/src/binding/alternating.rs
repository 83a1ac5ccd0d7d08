//! Games with alternating turns and nothing hidden.

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;
use tetrarch_core::{
    Alternating, Encoding, Error, Game, History, Observation, Referee, Request, Result, Rulebook,
    Seed, Setup, Setups, Solvable,
};
use tetrarch_files as files;
use tetrarch_files::Claim;
use tetrarch_records::{EndReason, Ending, Format, ReadItem, Reader, Record, Writer};

use super::{Codec, GameBinding, GameSettings, SolveLimits, claim_named, refuse};
use crate::drawing;
use crate::records::{Games, Losses, Original, RecordFields, Recorded};
use crate::state::{Stage, State};

pub(crate) struct AlternatingBinding<G>(Alternating<G>);

impl<G: Game> Stage for History<G> {
    fn referee(&self) -> &dyn Referee {
        self
    }

    fn referee_mut(&mut self) -> &mut dyn Referee {
        self
    }

    fn duplicate(&self) -> Box<dyn Stage> {
        Box::new(self.clone())
    }

    fn origin(&self) -> (String, Seed) {
        (self.start().to_string(), Seed::default())
    }

    fn play_text(&mut self, text: &str, _: bool) -> Result<Vec<String>> {
        let (_, moves) = G::play_moves(self.position(), text)?;
        moves.iter().for_each(|&step| self.play(step));
        Ok(moves.iter().map(ToString::to_string).collect())
    }

    fn svg(&self) -> String {
        drawing::board(&G::diagram(self.position(), self.last_move()), &self.position().to_string())
    }
}

fn history<G: Game>(state: &State) -> &History<G> {
    (&*state.stage as &dyn Any).downcast_ref().expect("this ground has made it")
}

impl<G: tetrarch_records::Recorded + Solvable + Encoding> AlternatingBinding<G> {
    pub fn make(settings: GameSettings) -> Result<Arc<dyn GameBinding>> {
        refuse(G::NAME, "move_limit", settings.move_limit.is_some())?;
        let game = Alternating::<G>::default();
        let game = settings.rules.map_or(Ok(game), |name| game.under_rules(name))?;
        Ok(Arc::new(Self(settings.variant.map_or(Ok(game), |name| game.in_variant(name))?)))
    }

    fn under(&self, rules: &str) -> Result<Arc<Self>> {
        Ok(Arc::new(Self(self.0.under_rules(rules)?)))
    }

    fn state(self: Arc<Self>, history: History<G>) -> State {
        let moves = Vec::from_iter(history.moves().iter().map(ToString::to_string)).join(" ");
        let start = Arc::new(History::<G>::new(history.start().clone(), &[]));
        State { binding: self, start, stage: Box::new(history), moves }
    }

    fn recorded(&self, record: Record<G>) -> Result<Recorded> {
        let details = record.details.clone();
        let ending = record.ending;
        let history = History::new(record.start().clone(), record.moves());
        let facts = RecordFields {
            id: record.id,
            players: details.players,
            date: details.date,
            event: details.event,
            result: ending.map(|ending| RecordFields::word(&self.0, ending.winner)),
            reason: ending.map(|ending| ending.manner.name().to_owned()),
        };
        let state = self.under(&record.rules)?.state(history);
        Ok(Recorded { state, facts, original: Some(Original(Arc::new(record))) })
    }

    /// What was read with a game and has no field in Python is written too, where it still holds.
    fn record(&self, Recorded { state, facts, original }: &Recorded) -> Result<Record<G>> {
        let history = history::<G>(state);
        let rules = state.binding.rulebook().rules();
        let mut record = Record::new(history.start().clone(), history.moves().to_vec(), rules);
        let manners = [EndReason::Resigned, EndReason::Time, EndReason::Stated];
        let manner = match facts.reason.as_deref() {
            None | Some("finished") => EndReason::Stated,
            Some(name) => {
                manners.into_iter().find(|it| it.name() == name).unwrap_or(EndReason::Forfeit)
            }
        };
        let mut stated = facts.winner(&self.0)?.map(|winner| Ending::new(winner, manner));
        if let Some(read) = original.as_ref().and_then(|it| it.0.downcast_ref::<Record<G>>()) {
            record.details = read.details.clone();
            if read.moves() == record.moves() {
                record.annotations = read.annotations.clone();
                let is_same = |it: &Ending| stated == Some(Ending { margin: None, ..*it });
                stated = read.ending.filter(is_same).or(stated);
            }
        }
        if record.ending.is_none() || manner != EndReason::Stated {
            record.ending = stated.or(record.ending);
        }
        let details = &mut record.details;
        details.players = facts.players.clone();
        details.date = facts.date.clone();
        details.event = facts.event.clone();
        Ok(record)
    }
}

impl<G: tetrarch_records::Recorded + Solvable + Encoding> GameBinding for AlternatingBinding<G> {
    fn rulebook(&self) -> &dyn Rulebook {
        &self.0
    }

    fn codec(&self) -> Codec {
        Codec::of::<G>()
    }

    fn start(self: Arc<Self>, position: Option<&str>, map: Option<&str>, _: Seed) -> Result<State> {
        refuse(G::NAME, "a map", map.is_some())?;
        let start = position.map_or(Ok(self.0.start()), |text| self.0.parse_position(text))?;
        Ok(self.state(History::new(start, &[])))
    }

    fn stored(&self, rules: &str, setup: &str, _: Seed) -> Result<State> {
        let game = Alternating::<G>::default().under_rules(rules)?;
        Ok(Arc::new(Self(game)).state(game.parse_opening(setup)?))
    }

    fn behind(self: Arc<Self>, observation: &dyn Observation) -> Option<State> {
        Some(self.state(History::of(observation).clone()))
    }

    fn usual_starts(self: Arc<Self>) -> Result<Setups> {
        Ok(Setups::Listed(vec![self.0.parse_setup("")?]))
    }

    fn map(&self, _: &str) -> Result<Arc<dyn Setup>> {
        Err(Error::input(format!("{} has openings, and no maps", G::NAME)))
    }

    fn solve(&self, state: &State, effort: SolveLimits) -> Result<Value> {
        let request = Request::new(effort.limit, effort.stop);
        let mut solver = G::solver(effort.player, effort.resources)?;
        Ok(solver.solve(history::<G>(state).position(), &request).notes().into())
    }

    fn read(self: Arc<Self>, path: &Path, rules: Option<&str>) -> Result<Games> {
        let mut reader = Reader::<G>::new(files::open(path)?, Some(path));
        if let Some(name) = rules {
            reader = reader.under_rules(name)?;
        }
        if self.0.variant() != &G::VARIANTS[0] {
            reader = reader.in_variant(self.0.variant().name)?;
        }
        Ok(Box::new(reader.map(move |found| match found {
            ReadItem::Game(record) => self.recorded(record).map(Ok),
            ReadItem::Note(note) => Ok(Err(note)),
            ReadItem::Damaged(_, error) | ReadItem::Unsupported(_, error) => Err(error),
        })))
    }

    fn write(&self, path: &Path, format: Option<&str>, games: &[Recorded]) -> Result<Losses> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let mut writer = Writer::new(Format::named::<G>(format.unwrap_or(&extension))?);
        let output = claim_named(path)?;
        let mut companions = Vec::new();
        for (extension, _) in writer.companions() {
            let mut companion = Claim::in_place(&path.with_extension(extension))?;
            // Beside a file that is replaced they are part of it. Alone, they are another's.
            if path.exists() {
                companion.allow_any();
            } else if companion.is_in_the_way() {
                let cause = "already exists, and would be replaced too; choose another name";
                return Err(Error::input(cause).at(companion.path().display()));
            }
            companions.push(companion);
        }
        let mut file = output.begin()?;
        file.write(&writer.header())?;
        for (number, game) in (1..).zip(games) {
            let bytes = self.record(game).and_then(|record| writer.add(&record));
            file.write(&bytes.map_err(|error| error.at(format_args!("game {number}")))?)?;
        }
        for (companion, (_, bytes)) in companions.iter().zip(writer.companions()) {
            companion.write(&bytes)?;
        }
        output.finish(file, &writer.header())?;
        Ok(writer.lost().chain(writer.unread()).map(|(what, games)| (what.into(), games)).collect())
    }
}
