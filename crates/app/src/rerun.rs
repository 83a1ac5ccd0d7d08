//! Playing a recorded game again with other players, and finding where it departs.

use std::sync::Arc;

use tetrarch_arena::ScheduledGame;
use tetrarch_core::{
    Action, Agent, BySide, Forfeit, GameRecord, GameState, Limit, Options, PlayedMove, Reason,
    Referee, Result, Seed, Setup, Side, StopSignal, Turn,
};
use tetrarch_protocol::Entry;

use crate::GameEntry;

/// A game from a file starts from a position, and not from a named set-up.
struct RecordedStart(Arc<dyn GameState>);

impl Setup for RecordedStart {
    fn text(&self) -> &str {
        "recorded"
    }

    fn start(&self, _: Seed) -> Box<dyn Referee> {
        self.0.duplicate()
    }
}

/// Repeats one side's choices, whatever the other does, for as long as they are legal.
struct RecordedAgent {
    choices: Vec<String>,
    made: usize,
}

impl Agent for RecordedAgent {
    fn new_game(&mut self, _: Side, _: Seed, _: &StopSignal) -> Result<(), Forfeit> {
        self.made = 0;
        Ok(())
    }

    fn act(&mut self, turn: &Turn) -> Result<Action, Forfeit> {
        let name = self.choices.get(self.made);
        let name = name.ok_or_else(|| Reason::Resigned.because("has no more recorded moves"))?;
        self.made += 1;
        let unfit = |_| Reason::Resigned.because(format!("cannot play its recorded {name} here"));
        turn.observation.parse_listed_action(name).map_err(unfit)
    }
}

/// The first action in which two games differ.
pub struct Departure {
    /// Its turn, from 1, as a replay counts them.
    pub turn: usize,
    /// What was played now, and by whom.
    pub played: PlayedMove,
    /// What was played then, or `None` if that game had ended.
    pub recorded: Option<String>,
    /// The game before that turn.
    pub position: String,
}

/// A checked record, ready to be played again.
pub struct Rerun {
    /// The game under the record's rules.
    pub game: GameEntry,
    /// What was played.
    pub record: GameRecord,
    /// Where its players took over.
    pub setup: Arc<dyn Setup>,
    /// The moves of the record that belong to that set-up.
    opening: usize,
}

impl Rerun {
    /// `is_stored` tells that the record comes from a database.
    pub fn new(game: &GameEntry, record: GameRecord, is_stored: bool) -> Result<Self> {
        let game = game.with_rules(Some(&*record.rules).filter(|rules| !rules.is_empty()))?;
        let (setup, opening): (Arc<dyn Setup>, _) = if is_stored {
            let opening = record.moves.iter().take_while(|played| played.time.is_none()).count();
            (game.rulebook().parse_setup(&record.setup)?, opening)
        } else {
            (Arc::new(RecordedStart(game.start_of(&record)?.into())), 0)
        };
        Ok(Self { game, record, setup, opening })
    }

    /// The game with A on that side.
    pub fn scheduled(&self, side_of_a: Side) -> ScheduledGame {
        ScheduledGame { setup: Arc::clone(&self.setup), seed: self.record.seed, side_of_a }
    }

    /// The limits that its players had, where it tells them.
    pub fn limits(&self) -> BySide<Option<Limit>> {
        let limit = |text: &str| text.parse::<Options>().ok()?.limit().ok()?;
        BySide::from_fn(|side| limit(&self.record.limits[side]))
    }

    /// A player that repeats a side's moves.
    pub fn recorded_player(&self, side: Side) -> Result<Entry> {
        let mut state = self.game.start_of(&self.record)?;
        let mut choices = Vec::new();
        let mut skipped = 0..self.opening;
        self.game.replay(&self.record, &mut |after, turn| {
            for played in turn.iter().filter(|_| skipped.next().is_none()) {
                let is_asked = state.observe(played.seat).automatic_action().is_none();
                if is_asked && played.seat.side() == side {
                    choices.push(played.name.clone());
                }
            }
            state = after.duplicate();
            Ok(true)
        })?;
        let name = format!("recorded moves of {}", self.record.details.players[side]);
        let name = name.trim_end_matches(" of ");
        Ok(Entry::own(name, move || Box::new(RecordedAgent { choices: choices.clone(), made: 0 })))
    }

    /// `played` with the record's start and opening, so that the two count their moves alike.
    pub fn completed(&self, played: &GameRecord) -> GameRecord {
        let opening = self.record.moves[..self.opening].iter().cloned();
        let moves = opening.chain(played.moves.iter().cloned()).collect();
        GameRecord { start: self.record.start.clone(), moves, ..played.clone() }
    }

    /// Where a [completed](Self::completed) game first leaves the record, if it does.
    pub fn departure(&self, played: &GameRecord) -> Result<Option<Departure>> {
        let mut position = self.game.start_of(&self.record)?.position();
        let mut recorded = self.record.moves.iter().map(|it| &it.name);
        let (mut turn, mut departure) = (0, None);
        self.game.replay(played, &mut |after, actions| {
            turn += 1;
            let mut pairs = actions.iter().map(|played| (played, recorded.next()));
            let differing =
                pairs.find(|(now, then)| then.is_none_or(|it| !it.eq_ignore_ascii_case(&now.name)));
            let position = std::mem::replace(&mut position, after.position());
            departure = differing.map(|(played, recorded)| Departure {
                turn,
                played: played.clone(),
                recorded: recorded.cloned(),
                position,
            });
            Ok(departure.is_none())
        })?;
        Ok(departure)
    }
}
