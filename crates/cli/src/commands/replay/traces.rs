//! Games that are written as traces.

use serde::Serialize;
use serde_json::Value;
use tetrarch_app::{GameEntry, Replay};
use tetrarch_core::{Drawing, GameRecord, GameState, PlayedMove, Result, Side, to_json};
use tetrarch_report::{OrderedMap, sanitize};

use super::stored::{self, StoredPlayerJson, StoredResultJson, row};
use crate::board;
use crate::console::{self, Console, json_line};
use crate::picture::Screen;
use crate::printing::{notes_text, set_off};

/// Which pictures of a game are drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Showing {
    End,
    EveryTurn,
    /// Every turn, in one place on a terminal.
    Live,
}

/// What a stored game adds to the header of its trace.
#[derive(Serialize)]
struct StoredHeaderJson<'a> {
    id: u64,
    map: &'a str,
    seed: u64,
}

/// What follows that, and is kept when the trace is read again.
#[derive(Serialize)]
struct PlayersHeaderJson<'a> {
    players: OrderedMap<StoredPlayerJson<'a>>,
    #[serde(flatten)]
    result: StoredResultJson<'a>,
}

fn map_name(record: &GameRecord) -> &str {
    record.setup.split(' ').next().unwrap_or_default()
}

fn verdict(game: &GameEntry, record: &GameRecord) -> String {
    record.result.text(game.profile().sides).unwrap_or("unfinished".to_owned())
}

fn add_fields(header: &mut Value, fields: &impl Serialize) {
    for (key, value) in to_json(fields).as_object().into_iter().flatten() {
        header[key] = value.clone();
    }
}

fn header(game: &GameEntry, record: &GameRecord, is_stored: bool) -> Result<Value> {
    let is_contests = record.may_end_illegally;
    let has_names = record.details.players.iter().any(|name| !name.is_empty());
    let has_players = !is_contests && (has_names || record.result.forfeit.is_some());
    if !is_stored && !has_players {
        return Ok(game.start_of(record)?.trace_header());
    }
    let sides = game.profile().sides;
    let mut header = game.trace_header(record)?;
    if is_stored {
        let stored = StoredHeaderJson { id: record.id, map: map_name(record), seed: record.seed.0 };
        add_fields(&mut header, &stored);
    }
    let players = stored::players_json(record, sides);
    add_fields(
        &mut header,
        &PlayersHeaderJson { players, result: stored::result_json(record, sides) },
    );
    Ok(header)
}

fn trace(game: &GameEntry, record: &GameRecord, is_stored: bool) -> Result<String> {
    // A trace has no place for the illegal action that ended a contest's game.
    if let (true, Some(fault), Some(last)) =
        (record.may_end_illegally, record.result.fault(), record.moves.last())
    {
        console::notify(&format!(
            "note: {} {}",
            game.profile().seat_name(last.seat),
            fault.forfeit.detail
        ));
    }
    Ok(game.trace(record, header(game, record, is_stored)?)?.iter().map(json_line).collect())
}

/// Its lines in a list.
pub(super) fn listed(
    game: &GameEntry,
    record: &GameRecord,
    is_stored: bool,
    console: &Console,
) -> Result<String> {
    let id = record.id;
    let verdict = verdict(game, record);
    let [first, second] = &record.details.players.0;
    let line = match (console.json, is_stored) {
        (true, true) => return Ok(json_line(&header(game, record, true)?)),
        (true, false) => return trace(game, record, false),
        (false, true) => {
            format!("{id:>5}  {first}  v  {second}  on {}:  {verdict}", map_name(record))
        }
        (false, false) => format!("{id:>5}  {:>4} moves  {verdict}", game.check(record)?.turns),
    };
    Ok(sanitize(&line) + "\n")
}

pub(super) fn show(
    game: &GameEntry,
    record: &GameRecord,
    is_stored: bool,
    showing: Showing,
    console: &Console,
) -> Result<()> {
    if console.json {
        return console.print(trace(game, record, is_stored)?);
    }
    let sides = game.profile().sides;
    let replay = draw(game, record, showing, console)?;
    let mut lines = Vec::new();
    if is_stored {
        let GameRecord { id, rules, seed, .. } = record;
        lines.push(row(
            "game",
            &format!("{id}, on {}, {rules} rules, seed {}", map_name(record), seed.0),
        ));
        lines.extend(stored::player_rows(record, sides));
    } else {
        lines.push(row("rules", &record.rules));
        let named = Side::BOTH.into_iter().filter(|&side| !record.details.players[side].is_empty());
        lines.extend(named.map(|side| row(sides[side], &record.details.players[side])));
    }
    lines.push(row("moves", &replay.turns.to_string()));
    lines.push(row("result", &verdict(game, record)));
    lines.extend(stored::failure_rows(game, record));
    lines.extend(stored::log_lines(game, record, showing == Showing::EveryTurn));
    console.say(lines.join("\n"))
}

fn turn_drawing(
    game: &GameEntry,
    state: &dyn GameState,
    number: usize,
    turn: &[PlayedMove],
) -> Drawing {
    let noted = turn.iter().find_map(|played| Some((played.seat, played.notes.as_ref()?)));
    let mut drawing = state.drawing(None, noted);
    // The longer lists are in the picture.
    let is_short = |(_, note): &(_, &Value)| {
        note.as_array().is_none_or(|it| it.iter().all(Value::is_number) && !it.is_empty())
    };
    if let Drawing::Map(picture) = &mut drawing {
        picture.captions.extend(turn.iter().map(|played| {
            let notes = notes_text(played.notes.iter().flatten().filter(is_short));
            format!(
                "Move {number}: {}, {}{notes}",
                game.profile().seat_name(played.seat),
                played.name
            )
        }));
    }
    drawing
}

fn draw(
    game: &GameEntry,
    record: &GameRecord,
    showing: Showing,
    console: &Console,
) -> Result<Replay> {
    let profile = game.profile();
    let legend = profile.maps.map_or("", |maps| maps.legend);
    let print = |drawing: &Drawing| {
        console
            .say(format_args!("{}\n", board::draw(profile, drawing, Default::default(), console)))
    };
    if showing == Showing::End {
        let replay = game.check(record)?;
        return print(&replay.state.drawing(None, None)).map(|()| replay);
    }
    let mut screen = Screen::new(console);
    let mut number = 0;
    let replay = game.replay(record, &mut |state, turn| {
        number += 1;
        let indices = (number - 1) * turn.len()..number * turn.len();
        let logs = Vec::from_iter(indices.filter_map(|index| record.printed_on(index)));
        match turn_drawing(game, state, number, turn) {
            Drawing::Map(mut picture) if showing == Showing::Live && screen.is_live() => {
                picture.captions.extend(legend.lines().map(String::from));
                screen.show(&picture)?;
                std::thread::sleep(profile.pace);
                Ok(!console.stop().is_raised())
            }
            mut drawing => {
                if let Drawing::Map(picture) = &mut drawing {
                    picture.captions.extend(logs.iter().flat_map(|log| set_off(log)));
                }
                print(&drawing).map(|()| true)
            }
        }
    })?;
    if showing == Showing::EveryTurn {
        console.say(legend)?;
    }
    Ok(replay)
}
