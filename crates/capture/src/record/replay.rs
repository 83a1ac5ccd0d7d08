//! The file that the contest's `--record` writes.

use std::sync::Arc;

use tetrarch_core::{BySide, Error, GameRecord, PlayedMove, Result, Seat, Seed};

use super::pickle::{ObjectId, Pickle, PickleObject};
use crate::maze::Maze;
use crate::referee::CaptureReferee;
use crate::rules::{CaptureRules, MAX_MOVE_LIMIT};

/// Four times the size of the longest game's replay.
const MAX_MEGABYTES: usize = 8;
/// No action is longer, and a file could repeat one long text for every move.
const MAX_ACTION_CHARS: usize = 64;

fn lacks(what: &str) -> Error {
    Error::input(format!("damaged replay: it has no {what}"))
}

impl Pickle {
    fn items(&self, reference: ObjectId) -> Option<&[ObjectId]> {
        if let PickleObject::Items(items) = self.get(reference) { Some(items) } else { None }
    }

    fn text(&self, reference: ObjectId) -> Option<&str> {
        if let PickleObject::Text(text) = self.get(reference) { Some(text) } else { None }
    }

    fn rows(&self) -> Option<Vec<&str>> {
        let rows = self.find(self.find(self.root, &["layout"])?, &["layoutText", "layout_text"])?;
        self.items(rows)?.iter().map(|&row| self.text(row)).collect()
    }

    fn recorded_move(&self, pair: ObjectId) -> Option<PlayedMove> {
        let &[agent, action] = self.items(pair)? else { return None };
        let &PickleObject::Integer(agent @ 0..=3) = self.get(agent) else { return None };
        // A team that returned something else, such as None, forfeited with this move.
        let name =
            self.text(action).unwrap_or("no action").chars().take(MAX_ACTION_CHARS).collect();
        Some(PlayedMove::new(Seat(agent as u8), name))
    }
}

/// The file does not name its rules. Only Python 2, and so Berkeley's referee, writes it as text.
pub(super) fn read(bytes: &[u8], rules: Option<CaptureRules>) -> Result<GameRecord> {
    if bytes.len() > MAX_MEGABYTES << 20 {
        return Err(Error::input(format!("a replay has at most {MAX_MEGABYTES} MB")));
    }
    let pickle = Pickle::read(bytes)?;
    let entry = |names: &[&str]| pickle.find(pickle.root, names);
    let maze = Maze::from_rows(pickle.rows().ok_or_else(|| lacks("layout"))?);
    let maze = Arc::new(maze.map_err(|error| error.at("layout"))?);
    let move_limit = match entry(&["length"]).map(|length| pickle.get(length)) {
        Some(&PickleObject::Integer(length)) if (1..=MAX_MOVE_LIMIT.into()).contains(&length) => {
            length as u32
        }
        _ => return Err(lacks(&format!("length from 1 to {MAX_MOVE_LIMIT}"))),
    };
    let actions =
        entry(&["actions"]).and_then(|it| pickle.items(it)).ok_or_else(|| lacks("actions"))?;
    let moves = (1..=move_limit + 1).zip(actions).map(|(number, &pair)| {
        let damaged =
            || Error::input(format!("damaged replay: move {number} is no agent and action"));
        pickle.recorded_move(pair).ok_or_else(damaged)
    });
    let moves: Vec<_> = moves.collect::<Result<_>>()?;

    let name = |names| entry(names).and_then(|name| pickle.text(name)).map(str::to_owned);
    let players =
        name(&["redTeamName", "red_team_name"]).zip(name(&["blueTeamName", "blue_team_name"]));
    let starter = moves.first().map_or(0, |first| first.seat.0 % 2);
    let is_from_python_2 = bytes[0] != 0x80 && bytes.windows(9).any(|part| part == b"S'layout'");
    let rules = rules.unwrap_or(if is_from_python_2 {
        CaptureRules::BERKELEY
    } else {
        CaptureRules::MAINTAINED
    });
    let game =
        Arc::new(CaptureReferee::with_starter(maze, rules, starter, move_limit, Seed::default()));
    let mut record = GameRecord::new(game, &rules.to_string(), moves);
    record.details.players = BySide(players.map(Into::into).unwrap_or_default());
    record.may_end_illegally = true;
    Ok(record)
}
