//! `match --from` and `match --debug`: one game, to look at a bot and not to judge it.

use std::path::Path;

use serde::Serialize;
use tetrarch_app::{Departure, GameEntry, Rerun};
use tetrarch_arena::{Database, Schedule, ScheduledGame};
use tetrarch_core::{BySide, Error, GameRecord, Limit, Result, Setups, Side, quoted};
use tetrarch_protocol::Entry;
use tetrarch_report::record::{player_name, result_text};
use tetrarch_report::{Facts, sanitize};

use super::MatchArguments;
use crate::console::{self, Console};
use crate::flags::matches::MatchGame;
use crate::flags::refuse_flags;
use crate::printing::{announce, last_lines};

#[derive(Serialize)]
struct DepartureJson<'a> {
    r#move: usize,
    player: &'static str,
    seat: u8,
    played: &'a str,
    recorded: Option<&'a str>,
    position: &'a str,
}

#[derive(Serialize)]
struct GameJson<'a> {
    a: &'a str,
    b: &'a str,
    side: String,
    moves: Vec<&'a str>,
    result: String,
    reason: &'static str,
    detail: Option<&'a str>,
    /// Its number in `--db`.
    id: Option<i64>,
    #[serde(flatten)]
    comparison: Option<ComparisonJson<'a>>,
}

#[derive(Serialize)]
struct ComparisonJson<'a> {
    recorded_result: String,
    same: bool,
    departure: Option<DepartureJson<'a>>,
}

fn named_side(game: &GameEntry, name: &str) -> Result<Side> {
    let sides = game.profile().sides;
    let found = Side::BOTH.into_iter().find(|&side| sides[side].eq_ignore_ascii_case(name.trim()));
    found.ok_or_else(|| {
        let [first, second] = sides.0.map(str::to_lowercase);
        Error::input(format!("--side is {first} or {second}, not {}", quoted(name)))
    })
}

/// The side that A had: by its name, by its opponent's, or as the game's only guest.
fn side_in(rerun: &Rerun, a: &Entry, b: Option<&Entry>) -> Result<Side> {
    let Rerun { game, record, .. } = rerun;
    let had = |side: Side, entry: &Entry| record.details.players[side] == entry.to_string();
    let only = |is_it: &dyn Fn(Side) -> bool| {
        Side::BOTH.into_iter().find(|&side| is_it(side) && !is_it(side.other()))
    };
    let is_self_play = Side::BOTH.into_iter().all(|side| had(side, a));
    only(&|side| had(side, a))
        .or(is_self_play.then_some(Side::First))
        .or_else(|| only(&|side| b.is_some_and(|b| had(side.other(), b))))
        .or_else(|| only(&|side| record.result.timings[side].is_some()))
        .ok_or_else(|| {
            let [first, second] = Side::BOTH.map(|side| {
                let name = quoted(player_name(game, record, side));
                format!("--side {} for {name}", game.profile().sides[side].to_lowercase())
            });
            Error::input(format!("say whose place {a} takes: {first}, or {second}"))
        })
}

fn read(game: &GameEntry, path: &Path, arguments: &MatchArguments) -> Result<Rerun> {
    let rules = &arguments.flags.rules;
    let file = rules.open(game, path)?;
    let is_stored = file.is_database();
    if is_stored {
        refuse_flags(
            "a stored game",
            &[("--rules", rules.rules.is_some()), ("--variant", rules.variant.is_some())],
        )?;
    } else {
        refuse_flags("a game from a file of records", &[("--db", arguments.db.is_some())])?;
    }
    Rerun::new(game, file.one(arguments.id)?, is_stored).map_err(|error| error.at(file.name()))
}

/// Plays the game and stores it. Returns `None` after an interruption.
fn play(
    match_game: &MatchGame,
    players: [Entry; 2],
    (scheduled, limits): (&ScheduledGame, BySide<Option<Limit>>),
    arguments: &MatchArguments,
    console: &Console,
) -> Result<Option<(GameRecord, Option<i64>)>> {
    let mut matchup = arguments.flags.run.to_match(match_game, players, console)?;
    matchup.conditions.is_debugged = arguments.debug;
    let name = match_game.game.name();
    // A file that is no database of this game is refused before any play.
    arguments.db.as_deref().map(|path| Database::open_if_present(path, name)).transpose()?;
    let played =
        match matchup.play_one(scheduled, limits, &mut |it| drop(announce([it])), console.stop()) {
            Err(_) if console.was_interrupted() => None,
            played => played?,
        };
    let Some(played) = played else { return Ok(None) };
    if let Some(fault) = played.result.fault().filter(|_| !arguments.debug) {
        last_lines(&fault.errors).for_each(console::note);
    }
    let store = |path| Database::open_or_create(path, name)?.add_game(played.clone());
    let id = arguments.db.as_deref().map(store).transpose()?;
    Ok(Some((played, id)))
}

fn game_json<'a>(
    game: &GameEntry,
    played: &'a GameRecord,
    side: Side,
    id: Option<i64>,
) -> GameJson<'a> {
    let sides = game.profile().sides;
    GameJson {
        a: &played.details.players[side],
        b: &played.details.players[side.other()],
        side: sides[side].to_lowercase(),
        moves: played.move_names(),
        result: played.result.word(sides),
        reason: played.result.reason(),
        detail: played.result.forfeit.as_ref().map(|fault| fault.forfeit.detail.as_str()),
        id,
        comparison: None,
    }
}

fn facts(game: &GameEntry, played: &GameRecord, side: Side, id: Option<i64>) -> Facts {
    let mut facts = Facts::default();
    for (label, side) in [("A", side), ("B", side.other())] {
        facts.add(
            label,
            format!("{}, as {}", played.details.players[side], game.profile().sides[side]),
        );
    }
    if let Some(id) = id {
        facts.add("stored as", format!("game {id}"));
    }
    facts.add("result", result_text(game, played));
    facts
}

fn label(side: Side, side_of_a: Side) -> &'static str {
    if side == side_of_a { "A" } else { "B" }
}

fn departure_text(game: &GameEntry, departure: &Departure, side_of_a: Side) -> String {
    let Departure { turn, played, recorded, position } = departure;
    let who = format!(
        "{} ({})",
        label(played.seat.side(), side_of_a),
        game.profile().seat_name(played.seat)
    );
    let then = recorded
        .as_ref()
        .map_or("the record has ended".into(), |name| format!("the record has {name}"));
    let now = sanitize(&format!(
        "It first departs at move {turn}: {who} plays {}, where {then}.",
        played.name
    ));
    format!("{now}\nThe position before it: {}", sanitize(position))
}

/// `--from`.
pub(super) fn play_again(
    game: &GameEntry,
    path: &Path,
    arguments: &MatchArguments,
    console: &Console,
) -> Result<()> {
    let rerun = read(game, path, arguments)?;
    let (a, b) = (&arguments.a, arguments.b.as_ref().filter(|b| b.to_string() != "recorded"));
    let side = arguments
        .side
        .as_deref()
        .map_or_else(|| side_in(&rerun, a, b), |name| named_side(game, name))?;
    let opponent = b.cloned().map_or_else(|| rerun.recorded_player(side.other()), Ok)?;
    let match_game = MatchGame {
        game: rerun.game.clone(),
        setups: Setups::Listed(vec![rerun.setup.clone()]),
        openings: Some(path.to_owned()),
    };
    let game_to_play = (&rerun.scheduled(side), rerun.limits());
    let Some((played, id)) =
        play(&match_game, [a.clone(), opponent], game_to_play, arguments, console)?
    else {
        return Ok(());
    };

    let (game, recorded, played) = (&rerun.game, &rerun.record, rerun.completed(&played));
    let departure = rerun.departure(&played)?;
    let same = departure.is_none() && played.moves.len() == recorded.moves.len();
    let mut facts = facts(game, &played, side, id);
    facts.add("recorded", result_text(game, recorded));
    let mut verdict = match &departure {
        Some(departure) => departure_text(game, departure, side),
        None if same => "Every move is as recorded.".to_owned(),
        None => format!(
            "It follows the record, but ends before move {}.",
            game.check(&played)?.turns + 1
        ),
    };
    if b.is_none() && departure.is_some() {
        verdict +=
            "\nRecorded moves do not answer new ones, so the result after that shows nothing.";
    }
    let departure = departure.as_ref().map(|it| DepartureJson {
        r#move: it.turn,
        player: label(it.played.seat.side(), side),
        seat: it.played.seat.0,
        played: &it.played.name,
        recorded: it.recorded.as_deref(),
        position: &it.position,
    });
    let recorded_result = recorded.result.word(game.profile().sides);
    let comparison = Some(ComparisonJson { recorded_result, same, departure });
    console.report(
        &GameJson { comparison, ..game_json(game, &played, side, id) },
        format!("{facts}\n{verdict}"),
    )
}

/// `--debug` alone plays the first game that the match would give A on that side.
pub(super) fn play_first(
    match_game: &MatchGame,
    arguments: &MatchArguments,
    console: &Console,
) -> Result<()> {
    let game = &match_game.game;
    let side = arguments.side.as_deref().map_or(Ok(Side::First), |name| named_side(game, name))?;
    let scheduled = Schedule::new(&match_game.setups, arguments.flags.run.seed())
        .scheduled(side.index() as u64);
    let played =
        play(match_game, arguments.players(), (&scheduled, BySide::default()), arguments, console)?;
    let Some((played, id)) = played else { return Ok(()) };
    console.report(
        &game_json(game, &played, side, id),
        facts(game, &played, side, id).to_string().trim_end(),
    )
}
