//! `best`: one player's move in one position.

use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::Value;
use tetrarch_app::{GameEntry, Searcher, players};
use tetrarch_core::{
    Certainty, Choice, Error, GameResult, GameState, Limit, Notes, Reason, Result, Seat, Seed,
    to_json,
};
use tetrarch_protocol::Entry;
use tetrarch_report::{CertaintyJson, sanitize};

use crate::console::{self, Console};
use crate::flags::position::PositionFlags;
use crate::flags::{GameName, GuestFlags, LimitFlags, ResourceFlags, refuse_flags};
use crate::printing::{ChoiceJson, announce, effort, last_lines, note_texts, thinking, timed};

pub(crate) const DEFAULT_LIMIT: Limit = Limit::Time(Duration::from_secs(1));

#[derive(Debug, clap::Args)]
#[command(after_help = "With no limit, the search takes one second.")]
pub(crate) struct BestArguments {
    #[command(flatten)]
    game: GameName,

    #[command(flatten)]
    place: PositionFlags,

    /// The player to ask, such as greedy, best:level=3 or ugi:./engine
    #[arg(long, value_name = "SPEC", default_value = "best")]
    player: Entry,

    /// Rank this many moves, each with its score and line
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    multipv: Option<u16>,

    #[command(flatten)]
    limits: LimitFlags,

    #[command(flatten)]
    machine: ResourceFlags,

    /// Decides the player's random choices
    #[arg(long, default_value_t = 0)]
    seed: u64,

    #[command(flatten)]
    guests: GuestFlags,
}

#[derive(Serialize)]
struct SearchJson<'a> {
    #[serde(flatten)]
    choice: ChoiceJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rank: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    same_as: Option<&'a [&'a str]>,
    position: String,
    opening: Option<&'static str>,
}

/// A player says as much about its move as it cares to, so most fields may be null.
#[derive(Serialize)]
struct AnswerJson<'a> {
    r#move: Option<&'a str>,
    score: Option<&'a Value>,
    #[serde(flatten)]
    certainty: CertaintyJson,
    depth: Option<&'a Value>,
    nodes: Option<&'a Value>,
    seconds: f64,
    pv: Value,
    position: String,
}

pub(crate) fn run(game: &GameEntry, arguments: &BestArguments, console: &Console) -> Result<()> {
    let game = arguments.place.rules.apply(game)?;
    let (Some(analysis), Some(spec)) = (game.analysis(), arguments.player.built_in()) else {
        let whom = if game.analysis().is_some() { "a guest" } else { game.name() };
        refuse_flags(whom, &[("--multipv", arguments.multipv.is_some())])?;
        return ask(&game, arguments, console);
    };
    let limit = arguments.player.limit().or(arguments.limits.given()).unwrap_or(DEFAULT_LIMIT);
    let state = arguments.place.state(&game)?;
    let mover = game.profile().sides[state.mover()];
    let resources = arguments.machine.resources(console.kernel);
    let mut searcher = analysis.searcher(spec, &resources, Seed(arguments.seed))?;
    if let Some(count) = arguments.multipv.filter(|_| state.outcome().is_none()) {
        let (mut ranking, time) = rank(&mut *searcher, &*state, limit, console)?;
        ranking.truncate(count.into());
        return print_ranking(&ranking, time, &*state, mover, console);
    }
    let spinner = console::progress(None);
    let show = |choice: &Choice<String>| spinner.set_message(thinking(choice));
    let (choice, time) = timed(|| searcher.choose(&*state, limit, console.stop(), &show));
    drop(spinner);
    let json = SearchJson {
        choice: ChoiceJson::new(&choice, Some(time)),
        rank: None,
        same_as: None,
        position: state.position(),
        opening: state.opening(),
    };
    let opening = json.opening.map(|name| format!("\nopening {name}")).unwrap_or_default();
    console.report(&json, describe(&choice, time, mover) + &opening)
}

fn describe(choice: &Choice<String>, time: Duration, mover: &str) -> String {
    let Choice { line, score, certainty, depth, nodes } = choice;
    let Some(best) = line.first() else { return format!("The game is over: {score} for {mover}.") };
    let bound = if *certainty == Certainty::Proved { " (it may come sooner)" } else { "" };
    let effort =
        if *nodes == 0 { "from the opening book".to_owned() } else { effort(*nodes, time) };
    format!(
        "move    {best}\nscore   {score} for {mover}, {certainty}{bound}\nline    {}\nsearch  depth {depth}, {effort}",
        line.join(" ")
    )
}

fn rank(
    searcher: &mut dyn Searcher,
    state: &dyn GameState,
    limit: Limit,
    console: &Console,
) -> Result<(Vec<Vec<Choice<String>>>, Duration)> {
    if matches!(limit, Limit::Clock(_)) {
        return Err(Error::input("--multipv takes a time, a depth or nodes, and no clock"));
    }
    let spinner = console::progress(None);
    let mut ranking = Vec::new();
    let started = Instant::now();
    searcher.rank(state, limit, console.stop(), &mut |round| {
        spinner.set_message(thinking(&round[0][0]));
        ranking = round;
    });
    Ok((ranking, started.elapsed()))
}

fn print_ranking(
    ranking: &[Vec<Choice<String>>],
    time: Duration,
    state: &dyn GameState,
    mover: &str,
    console: &Console,
) -> Result<()> {
    console.say(format_args!("rank  move   for {mover:<7}  certainty      depth  line"))?;
    for (rank, group) in (1..).zip(ranking) {
        let choice = &group[0];
        let same_as: Vec<_> = group[1..].iter().map(|image| image.line[0].as_str()).collect();
        let json = SearchJson {
            choice: ChoiceJson::new(choice, Some(time)),
            rank: Some(rank),
            same_as: Some(&same_as),
            position: state.position(),
            opening: state.opening(),
        };
        let Choice { score, certainty, depth, line, .. } = choice;
        let mut row = format!(
            "{rank:>4}  {:<5}  {score:>11}  {certainty:<13}  {depth:>5}  {}",
            line[0],
            line.join(" ")
        );
        if !same_as.is_empty() {
            row += &format!("\n      the same as {}", same_as.join(", "));
        }
        console.report(&json, row)?;
    }
    state.opening().map_or(Ok(()), |name| console.say(format_args!("Opening: {name}")))
}

/// Asks any player for the mover's action, and shows all that it notes.
fn ask(game: &GameEntry, arguments: &BestArguments, console: &Console) -> Result<()> {
    let entry = &arguments.player;
    let stop = console.stop();
    let mut state = arguments.place.state(game)?;
    if let Some(outcome) = state.outcome() {
        if entry.built_in().is_none() {
            return Err(Error::input("the game is over, so a guest cannot be asked for a move"));
        }
        let result =
            GameResult::by_rules(outcome, state.manner_of_ending()).text(game.profile().sides);
        let text = format!("The game is over: {}.", result.unwrap_or_default());
        return console.report(&answer_json(None, &Notes::new(), Duration::ZERO, &*state), text);
    }
    let mut conditions = arguments.guests.conditions(arguments.machine.resources(console.kernel));
    conditions.default_limit = DEFAULT_LIMIT;
    let mut player =
        players::start(game, entry, &*state, arguments.limits.given(), &conditions, stop)?;
    announce(&player.notices);
    let seat = Seat::of(state.mover());
    let ready =
        players::new_game(&mut *player.agent, seat.side(), &*state, Seed(arguments.seed), stop);
    let (answer, time) = timed(|| {
        ready.and_then(|()| {
            players::ask_unless_forced(
                &mut *player.agent,
                seat,
                state.observe(seat),
                player.limit,
                stop,
            )
        })
    });
    let played = match answer {
        _ if console.was_interrupted() => None,
        Ok((_, played)) => Some(played),
        Err(forfeit) if forfeit.reason == Reason::Resigned => None,
        Err(forfeit) => {
            last_lines(&player.agent.end_game(None).errors).for_each(console::note);
            return Err(Error::Failure(sanitize(&format!("{entry} {}", forfeit.detail))));
        }
    };
    let name = played.as_ref().map(|played| played.name.as_str());
    let notes = played.as_ref().and_then(|played| played.notes.clone()).unwrap_or_default();
    let mut text = format!("move      {}", name.unwrap_or("none"));
    for (key, said) in note_texts(&notes) {
        text += &format!("\n{}", sanitize(&format!("{key:<9} {said}")).trim_end());
    }
    console.report(&answer_json(name, &notes, time, &*state), text)
}

/// Our own fields, and then the player's other notes.
fn answer_json(name: Option<&str>, notes: &Notes, time: Duration, state: &dyn GameState) -> Value {
    let line = notes.get("line").filter(|line| line.is_array());
    let mut json = to_json(&AnswerJson {
        r#move: name,
        score: notes.get("score"),
        certainty: Certainty::from_notes(notes).into(),
        depth: notes.get("depth"),
        nodes: notes.get("nodes"),
        seconds: time.as_secs_f64(),
        pv: line.cloned().unwrap_or_else(|| name.as_slice().into()),
        position: state.position(),
    });
    if let Some(fields) = json.as_object_mut() {
        for (key, note) in notes {
            fields.entry(key).or_insert_with(|| note.clone());
        }
    }
    json
}
