//! Games on maps: traces, a contest's records, and stored games.

use serde_json::{Value, json};
use tetrarch_arena::{Database, GameRecord};
use tetrarch_core::{
    Error, MapGame, Notes, Record, RecordedMove, Replay, Result, Rulebook, Seat, Side, Spectacle,
};
use tetrarch_files as files;
use tetrarch_report::sanitize;

use super::{Arguments, for_each_stored, log_lines, players_json};
use crate::console::{self, Console};
use crate::flags::refuse_flags;
use crate::input_files::{MAX_FILE_MEGABYTES, read_file};
use crate::picture::{self, Screen};
use crate::printing::notes_text;

/// That of the traces that we write of our own games.
pub(crate) const TRACE_VERSION: u32 = 1;

/// How a game stands by its rules, as words that can follow "Result:".
pub(crate) fn ending(rulebook: &dyn Rulebook, game: &dyn Spectacle) -> String {
    match game.outcome().map(|outcome| (outcome, outcome.winner)) {
        None => "unfinished".to_owned(),
        Some((_, None)) => "a tie".to_owned(),
        Some((outcome, Some(winner))) => {
            format!("{} wins by {}", rulebook.side_name(winner), outcome.score_for(winner).units())
        }
    }
}

pub(crate) fn run<G: MapGame>(arguments: &Arguments, console: &Console) -> Result<()> {
    refuse_flags(
        G::NAME,
        &[("--check", arguments.check), ("--variant", arguments.rules.variant.is_some())],
    )?;
    if Database::is_at(&arguments.file) {
        if arguments.rules.rules.is_some() {
            return Err(Error::input("--rules: a stored game has its own"));
        }
        let show = |id, record| show_stored::<G>(id, &record, arguments, console);
        return for_each_stored(G::NAME, arguments, console, show);
    }
    let (name, bytes) = read_file(&arguments.file)?;
    show_file::<G>(bytes, arguments, console).map_err(|error| error.at(name.display()))
}

fn show_file<G: MapGame>(bytes: Vec<u8>, arguments: &Arguments, console: &Console) -> Result<()> {
    let bytes = files::unpacked(bytes, MAX_FILE_MEGABYTES)?;
    let mut records = G::read_records(&bytes, arguments.rules.rules.as_deref())?.peekable();
    let first = records.next().ok_or_else(|| Error::input("holds no games"))?;
    if arguments.faults {
        return Err(Error::input("--faults is for a database"));
    } else if records.peek().is_none() && arguments.id.is_none_or(|id| id == 1) {
        return show_record::<G>(first?, arguments, console);
    }
    let mut records = (1..).zip(std::iter::once(first).chain(records));
    if let Some(id) = arguments.id {
        let found = records.find(|(number, _)| *number == id);
        let (_, record) = found.ok_or_else(|| Error::input(format!("there is no game {id}")))?;
        return show_record::<G>(record?, arguments, console);
    } else if arguments.boards || arguments.watch {
        return Err(Error::input("choose one of its games with --id"));
    }
    let mut found = 0;
    let mut damaged = 0;
    for (id, record) in records.take_while(|_| !console.was_interrupted()) {
        found += 1;
        match record.and_then(|record| list_record::<G>(id, record, console)) {
            Err(Error::Input(cause)) => {
                damaged += 1;
                console::note(sanitize(&format!(
                    "{}: game {id}: {cause}",
                    arguments.file.display()
                )));
            }
            listed => listed?,
        }
    }
    if damaged == 0 {
        Ok(())
    } else {
        Err(Error::input(format!("{damaged} of {found} games are damaged")))
    }
}

fn list_record<G: MapGame>(id: i64, mut record: Record, console: &Console) -> Result<()> {
    if console.json {
        return print_trace::<G>(record.game.header(), &mut record, console).map(|_| ());
    }
    let played = play_through::<G>(&mut record, |_, _, _| Ok(true))?;
    console
        .say(format_args!("{id:>5}  {played:>4} moves  {}", ending(&G::default(), &*record.game)))
}

fn show_record<G: MapGame>(
    mut record: Record,
    arguments: &Arguments,
    console: &Console,
) -> Result<()> {
    let header = record.game.header();
    let rulebook = G::default();
    let mut heading = vec![row("rules", header["rules"].as_str().unwrap_or(rulebook.rules()))];
    for (side, name) in Side::BOTH.into_iter().zip(record.players.iter().flatten()) {
        heading.push(row(rulebook.side_name(side), name));
    }
    let played = present::<G>(&mut record, header, arguments, console)?;
    heading.extend([
        row("moves", &played.to_string()),
        row("result", &ending(&rulebook, &*record.game)),
    ]);
    console.say(heading.join("\n"))
}

fn row(label: &str, value: &str) -> String {
    sanitize(&format!("{label:<9}{value}"))
}

fn seat_name<G: MapGame>(seat: Seat) -> String {
    if G::HAS_TEAMS {
        format!("agent {}", seat.0)
    } else {
        G::default().side_name(seat.side()).into()
    }
}

/// A turn of a trace with its players' notes, which are a list if several have acted.
pub(crate) fn with_notes<'a>(
    mut turn: Value,
    notes: impl Iterator<Item = Option<&'a Notes>>,
) -> Value {
    match &notes.collect::<Vec<_>>()[..] {
        all if all.iter().all(Option::is_none) => {}
        [one] => turn["notes"] = json!(one),
        all => turn["notes"] = json!(all),
    }
    turn
}

/// Plays the moves, and calls `on_turn` with those of each turn. Returns how many turns were played.
fn play_through<G: MapGame>(
    record: &mut Record,
    mut on_turn: impl FnMut(&dyn Spectacle, usize, &[(Seat, &RecordedMove)]) -> Result<bool>,
) -> Result<usize> {
    let Record { game, moves, may_end_illegally, .. } = record;
    let replay =
        Replay { moves, may_end_illegally: *may_end_illegally, seat_name: &seat_name::<G> };
    let replayed = replay.play(&mut **game, |game, number, turn| on_turn(game, number, turn))?;
    if let Some((seat, error)) = replayed.forfeit {
        let name = seat_name::<G>(seat);
        let number = replayed.turns + 1;
        console::note(format_args!("note: {name} forfeited at move {number}: {error}"));
    }
    Ok(replayed.turns)
}

fn print_trace<G: MapGame>(header: Value, record: &mut Record, console: &Console) -> Result<usize> {
    let mut turns = Vec::new();
    let played = play_through::<G>(record, |game, _, turn| {
        turns.push(with_notes(game.last_turn(), turn.iter().map(|(_, step)| step.notes.as_ref())));
        Ok(true)
    })?;
    record.game.trace(header, turns).iter().try_for_each(|line| console.report(line, ""))?;
    Ok(played)
}

/// Prints the trace, or the pictures that were asked for. Returns how many turns were played.
fn present<G: MapGame>(
    record: &mut Record,
    header: Value,
    arguments: &Arguments,
    console: &Console,
) -> Result<usize> {
    if console.json {
        return print_trace::<G>(header, record, console);
    }
    let mut screen = Screen::new(console);
    let played = play_through::<G>(record, |game, number, turn| {
        if !arguments.boards && !arguments.watch {
            return Ok(true);
        }
        let noted = turn.iter().find_map(|(seat, step)| Some((*seat, step.notes.as_ref()?)));
        let mut picture = game.picture(None, noted);
        // The longer lists are in the picture.
        let is_short = |(_, note): &(_, &Value)| {
            note.as_array().is_none_or(|it| it.iter().all(Value::is_number) && !it.is_empty())
        };
        picture.captions.extend(turn.iter().map(|&(seat, step)| {
            let notes = notes_text(step.notes.iter().flatten().filter(is_short));
            format!("Move {number}: {}, {}{notes}", seat_name::<G>(seat), step.name)
        }));
        if arguments.watch && screen.is_live() {
            picture.captions.extend(G::LEGEND.lines().map(String::from));
            screen.show(&picture)?;
            std::thread::sleep(G::PACE);
            return Ok(!console.stop().is_raised());
        }
        console.say(format_args!("{}\n", picture::draw(&picture, console))).map(|()| true)
    })?;
    if arguments.boards {
        console.say(G::LEGEND)?;
    } else if !arguments.watch {
        console
            .say(format_args!("{}\n", picture::draw(&record.game.picture(None, None), console)))?;
    }
    Ok(played)
}

fn show_stored<G: MapGame>(
    id: i64,
    stored: &GameRecord,
    arguments: &Arguments,
    console: &Console,
) -> Result<()> {
    let rulebook = G::configured(Some(&stored.rules), None)?;
    let result = &stored.result;
    let name = |side| rulebook.side_name(side);
    let start = || {
        Result::<_>::Ok(Record {
            game: rulebook.spectacle(&stored.setup, stored.referee_seed())?,
            moves: stored.recorded_moves(),
            players: None,
            may_end_illegally: false,
        })
    };
    let mut checked = start()?;
    let played = play_through::<G>(&mut checked, |_, _, _| Ok(true))?;
    let outcome = checked.game.outcome().map(|outcome| (outcome.winner, Some(outcome.score)));
    let verdict = match result.forfeit_text(name) {
        Some(text) => text,
        None if outcome == Some((result.winner, result.score)) => ending(&rulebook, &*checked.game),
        None => return Err(Error::input("its moves do not give its result")),
    };
    let map = stored.setup.split(' ').next().unwrap_or_default();
    let mut header = checked.game.header();
    let facts = json!({
        "version": TRACE_VERSION,
        "id": id,
        "map": map,
        "seed": stored.seed.0,
        "players": players_json(stored, name),
        "result": result.word(name),
        "score": result.score.map(Value::from),
        "reason": result.reason(),
        "detail": result.forfeit.as_ref().map(|fault| &fault.forfeit.detail),
    });
    facts.as_object().into_iter().flatten().for_each(|(key, value)| header[key] = value.clone());
    let [first, second] = &stored.players;
    if arguments.id.is_none() {
        return console.report(
            &header,
            sanitize(&format!("{id:>5}  {first}  v  {second}  on {map}:  {verdict}")),
        );
    }
    present::<G>(&mut start()?, header, arguments, console)?;
    let mut lines = vec![row(
        "game",
        &format!("{id}, on {map}, {} rules, seed {}", stored.rules, stored.seed.0),
    )];
    lines.extend(Side::BOTH.map(|side| {
        let index = side.index();
        let cpu = result.cpu[side.index()].as_secs_f64();
        row(
            name(side),
            &format!("{}  ({}, CPU {cpu:.2} s)", stored.players[index], stored.limits[index]),
        )
    }));
    lines.extend([row("moves", &played.to_string()), row("result", &verdict)]);
    lines.extend(log_lines(stored, name));
    console.say(lines.join("\n"))
}
