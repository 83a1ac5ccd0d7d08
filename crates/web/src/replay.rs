//! A recorded game from anywhere, and the replay that the page shows of it.

use serde_json::{Map, Value, json};
use tetrarch_arena::GameRecord;
use tetrarch_core::{
    Error, Forfeit, Outcome, Reason, RecordedMove, Replay, Result, Seat, Side, Staged,
};

use crate::adapter::{GameAdapter, GameProfile};

const MAX_REPLAY_MEGABYTES: usize = 64;

/// How a game ended.
#[derive(Clone)]
pub(crate) struct Conclusion {
    pub outcome: Outcome,
    pub forfeit: Option<Reason>,
    pub text: String,
}

impl Conclusion {
    pub fn by_rules(profile: &GameProfile, stage: &dyn Staged) -> Option<Self> {
        Some(Self { outcome: stage.outcome()?, forfeit: None, text: profile.ending(stage)? })
    }

    pub fn by_forfeit(profile: &GameProfile, loser: Side, forfeit: &Forfeit) -> Self {
        let [winner, name] = [loser.other(), loser].map(|side| profile.sides[side.index()]);
        let text = format!("{winner} wins: {name} {}", forfeit.detail);
        Self { outcome: Outcome::won_by(loser.other()), forfeit: Some(forfeit.reason), text }
    }
}

/// Arrays hold the first side, then the second.
pub(crate) struct GameReplay {
    /// The game before the moves.
    pub stage: Box<dyn Staged>,
    pub rules: String,
    pub moves: Vec<RecordedMove>,
    pub may_end_illegally: bool,
    /// Empty where they are not known.
    pub players: [String; 2],
    pub facts: Vec<(&'static str, String)>,
    /// What the record says, where the moves need not tell.
    pub conclusion: Option<Conclusion>,
    pub logs: [String; 2],
}

/// The moves from the start, for the study. Only games that can be studied have them.
pub(crate) fn line(profile: &GameProfile, stage: &mut dyn Staged, rules: &str) -> Option<Value> {
    let game = profile.study.as_ref().and_then(|_| stage.observe(Seat(0)).open_game())?;
    let moves = Vec::from_iter(game.moves.into_iter().map(|(_, name)| name));
    Some(json!({ "rules": rules, "start": game.start, "moves": moves }))
}

impl GameReplay {
    pub fn new(stage: Box<dyn Staged>, rules: &str, moves: Vec<RecordedMove>) -> Self {
        let rules = rules.to_owned();
        Self {
            stage,
            rules,
            moves,
            may_end_illegally: false,
            players: Default::default(),
            facts: Default::default(),
            conclusion: None,
            logs: Default::default(),
        }
    }

    pub fn stored(adapter: &dyn GameAdapter, game: GameRecord) -> Result<Self> {
        let stage = adapter.stage(&game.rules, &game.setup, game.referee_seed())?;
        let mut script = Self::new(stage, &game.rules, game.recorded_moves());
        let result = &game.result;
        let sides = adapter.profile().sides;
        script.conclusion =
            result.forfeit_text(|side| sides[side.index()]).map(|text| Conclusion {
                outcome: result.winner.map_or(Outcome::DRAW, Outcome::won_by),
                forfeit: result.forfeit.as_ref().map(|fault| fault.forfeit.reason),
                text,
            });
        script.logs =
            [0, 1].map(|side| [&*game.stdout[side], &game.errors[side]].join("\n").trim().into());
        let [first, second] = &game.limits;
        let [shown, other] = [first, second].map(|it| if it.is_empty() { "the usual" } else { it });
        let limits = if first == second { first.clone() } else { format!("{shown} and {other}") };
        script.facts =
            vec![("Limit", limits), ("Seed", game.seed.0.to_string()), ("Date", game.date)];
        script.players = game.players;
        Ok(script)
    }

    /// Plays the moves, and calls `on_turn` after each turn. Returns how the game ended, if it has.
    pub fn perform(
        &mut self,
        profile: &GameProfile,
        mut on_turn: impl FnMut(&mut dyn Staged, &[(Seat, &RecordedMove)]) -> Result<bool>,
    ) -> Result<Option<Conclusion>> {
        let replay = Replay {
            moves: &self.moves,
            may_end_illegally: self.may_end_illegally,
            seat_name: &|seat| profile.seat_name(seat),
        };
        let replayed = replay.play(&mut *self.stage, |stage, _, turn| on_turn(stage, turn))?;
        let forfeit = replayed.forfeit.map(|(seat, error)| {
            let forfeit = Reason::Illegal.because(format!("made an illegal move: {error}"));
            Conclusion::by_forfeit(profile, seat.side(), &forfeit)
        });
        Ok(self
            .conclusion
            .clone()
            .or(forfeit)
            .or_else(|| Conclusion::by_rules(profile, &*self.stage)))
    }

    /// The whole game for the page. Each turn holds only what it changed of the scene.
    pub fn replay(mut self, profile: &GameProfile) -> Result<Value> {
        let scenery = self.stage.scenery();
        let first = self.stage.scene(None);
        let mut last = first.clone();
        let mut turns = Vec::new();
        let mut bytes = 0;
        let conclusion = self.perform(profile, |stage, moves| {
            let scene = stage.scene(None);
            let is_changed = |(key, value): &(&String, &Value)| last[key] != **value;
            let changes = scene.as_object().into_iter().flatten().filter(is_changed);
            let changes: Map<_, _> = changes.map(|(key, value)| (key.clone(), value.clone())).collect();
            let step = |(seat, step): &(Seat, &RecordedMove)| {
                json!({ "seat": seat.0, "name": step.name, "notes": step.notes })
            };
            // Text takes a tenth of the memory that a tree of values would.
            let turn = json!({ "changes": changes, "moves": Vec::from_iter(moves.iter().map(step)) }).to_string();
            last = scene;
            bytes += turn.len();
            turns.push(turn);
            let too_long = || Error::input(format!("the page shows replays of up to {MAX_REPLAY_MEGABYTES} MB"));
            (bytes <= MAX_REPLAY_MEGABYTES << 20).then_some(true).ok_or_else(too_long)
        })?;
        self.facts.retain(|(_, value)| !value.is_empty());
        Ok(json!({
            "profile": profile,
            "players": self.players,
            "facts": self.facts,
            "ending": conclusion.map(|conclusion| conclusion.text),
            "logs": self.logs,
            "line": line(profile, &mut *self.stage, &self.rules),
            "scenery": scenery,
            "scene": first,
            "turns": turns,
        }))
    }
}
