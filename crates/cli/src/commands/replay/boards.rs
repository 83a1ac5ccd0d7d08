//! Games that are written as lists of moves.

use serde::Serialize;
use tetrarch_app::GameEntry;
use tetrarch_core::{BySide, GameRecord, GameState, Notes, PlayedMove, Result, Side};
use tetrarch_report::record::{RecordJson, facts, player_name, result_text};
use tetrarch_report::{OrderedMap, sanitize};

use super::stored::{self, StoredPlayerJson, StoredResultJson, row};
use crate::board;
use crate::console::{Console, json_line};
use crate::printing::{notes_text, set_off};

/// The opening's moves have neither times nor notes.
#[derive(Serialize)]
struct StoredGameJson<'a> {
    id: u64,
    players: OrderedMap<StoredPlayerJson<'a>>,
    date: &'a str,
    rules: &'a str,
    opening: &'a str,
    opening_name: Option<&'static str>,
    seed: u64,
    start: String,
    moves: Vec<&'a str>,
    position: String,
    #[serde(flatten)]
    result: StoredResultJson<'a>,
    seconds: Vec<Option<f64>>,
    notes: Vec<Option<&'a Notes>>,
    logs: Vec<Option<String>>,
}

fn json(game: &GameEntry, record: &GameRecord, is_stored: bool) -> Result<String> {
    if !is_stored {
        return Ok(json_line(&RecordJson::new(game, record)?));
    }
    let sides = game.profile().sides;
    Ok(json_line(&StoredGameJson {
        id: record.id,
        players: stored::players_json(record, sides),
        date: &record.details.date,
        rules: &record.rules,
        opening: &record.setup,
        opening_name: record.opening,
        seed: record.seed.0,
        start: game.start_of(record)?.position(),
        moves: record.move_names(),
        position: game.check(record)?.state.position(),
        result: stored::result_json(record, sides),
        seconds: record.moves.iter().map(|played| Some(played.time?.as_secs_f64())).collect(),
        notes: record.moves.iter().map(|played| played.notes.as_ref()).collect(),
        logs: (0..record.moves.len()).map(|index| record.printed_on(index)).collect(),
    }))
}

/// Its line in a list.
pub(super) fn listed(
    game: &GameEntry,
    record: &GameRecord,
    is_stored: bool,
    console: &Console,
) -> Result<String> {
    if console.json {
        return json(game, record, is_stored);
    }
    let [first, second] = Side::BOTH.map(|side| player_name(game, record, side));
    let mut line =
        format!("{:>5}  {first}  v  {second}:  {}", record.id, result_text(game, record));
    let details = &record.details;
    for known in [&details.title, &details.event, &details.date] {
        if !is_stored && !known.is_empty() {
            line.extend(["  (", known, ")"]);
        }
    }
    line.extend(record.opening.iter().flat_map(|name| ["  ", name]));
    Ok(sanitize(&line) + "\n")
}

/// `None` for a move of a stored game's opening.
fn move_line(
    game: &GameEntry,
    record: &GameRecord,
    number: usize,
    is_stored: bool,
) -> Option<String> {
    let PlayedMove { seat, name, time, notes } = &record.moves[number - 1];
    let start = format!("{number:>3}. {} {name:<5}", game.profile().sides[seat.side()]);
    let line = if is_stored {
        let millis = time.as_ref()?.as_secs_f64() * 1e3;
        format!("{start}{millis:>8.1} ms{}", notes_text(notes.iter().flatten()))
    } else {
        format!("{start}  {}", comment(record, number))
    };
    Some(sanitize(line.trim_end()))
}

fn comment(record: &GameRecord, number: usize) -> &str {
    record.annotations.get(&number).map_or("", |annotation| &annotation.comment)
}

pub(super) fn show(
    game: &GameEntry,
    record: &GameRecord,
    is_stored: bool,
    has_every_board: bool,
    console: &Console,
) -> Result<()> {
    if console.json {
        return console.print(json(game, record, is_stored)?);
    }
    let sides = game.profile().sides;
    let players = BySide::from_fn(|side| record.details.players[side].as_str());
    let board = |state: &dyn GameState| {
        format!("\n{}\n", board::draw(game.profile(), &state.drawing(None, None), players, console))
    };
    let mut lines = Vec::new();
    if is_stored {
        lines.push(row(
            "game",
            &format!("{}, {} rules, seed {}", record.id, record.rules, record.seed.0),
        ));
        lines.extend(stored::player_rows(record, sides));
        lines.push(
            row("opening", if record.setup.is_empty() { "none" } else { &record.setup }) + "\n",
        );
    } else {
        lines.push(facts(game, record).to_string());
        lines.extend(Some(sanitize(comment(record, 0))).filter(|preamble| !preamble.is_empty()));
    }
    let mut before = board(&*game.start_of(record)?);
    let mut number = 0;
    let end = game
        .replay(record, &mut |state, _| {
            number += 1;
            let board_before = std::mem::replace(&mut before, board(state));
            if let Some(line) = move_line(game, record, number, is_stored) {
                lines.extend(has_every_board.then_some(board_before));
                lines.push(line);
                lines.extend(record.printed_on(number - 1).iter().flat_map(|log| set_off(log)));
            }
            Ok(true)
        })?
        .state;
    lines.push(before);
    lines.push(if is_stored {
        row("result", &result_text(game, record))
    } else {
        row("position", &end.position())
    });
    lines.push(row("moves", &end.transcript().unwrap_or_default()));
    lines.extend(stored::log_lines(game, record, true));
    console.say(lines.join("\n"))
}
