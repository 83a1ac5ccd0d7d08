//! `best`: one player's move in one position.

use std::time::Duration;

use serde_json::{Value, json};
use tetrarch_core::{
    Certainty, Choice, Error, Game, Limit, Notes, Player, Request, Result, Seat, Seed, Side,
    Simultaneous,
};
use tetrarch_protocol::Entry;
use tetrarch_records::Recorded;
use tetrarch_report::sanitize;
use tetrarch_search::rank_moves;

use super::opponent::Opponent;
use super::replay::on_map::ending;
use crate::console::{self, Console};
use crate::flags::position::PositionFlags;
use crate::flags::{GameName, GuestFlags, LimitFlags, ResourceFlags, refuse_flags};
use crate::printing::{choice_json, effort, names, note_texts, thinking, timed};

pub(crate) const DEFAULT_LIMIT: Limit = Limit::Time(Duration::from_secs(1));

#[derive(Debug, clap::Args)]
#[command(after_help = "With no limit, the search takes one second.")]
pub(crate) struct Arguments {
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

/// Asks for a move, with a spinner that shows the search.
pub(crate) fn think<G: Game>(
    player: &mut dyn Player<G>,
    position: &G::Position,
    limit: Limit,
    console: &Console,
) -> Choice<G::Move> {
    let spinner = console::progress(None);
    let show = |choice: &Choice<G::Move>| spinner.set_message(thinking(choice));
    player.choose(position, &Request::new(limit, console.stop()).reporting(&show))
}

pub(crate) fn run<G: Recorded>(arguments: &Arguments, console: &Console) -> Result<()> {
    let limit = arguments.player.limit().or(arguments.limits.given()).unwrap_or(DEFAULT_LIMIT);
    let Some(spec) = arguments.player.built_in() else {
        refuse_flags("a guest", &[("--multipv", arguments.multipv.is_some())])?;
        return ask_guest::<G>(arguments, limit, console);
    };
    let position = arguments.place.position::<G>()?;
    let mut player = G::player(spec, &arguments.machine.resources(console.kernel))?;
    player.new_game(Seed(arguments.seed));
    if let Some(count) = arguments.multipv.filter(|_| G::outcome(&position).is_none()) {
        return rank(&mut *player, &position, limit, count.into(), console);
    }
    let (choice, time) = timed(|| think(&mut *player, &position, limit, console));

    let mover = G::SIDES[G::mover(&position).index()].name;
    let text = match choice.best_move() {
        None => format!("The game is over: {} for {mover}.", choice.score),
        Some(step) => format!(
            "move    {step}\nscore   {} for {mover}, {}{}\nline    {}\nsearch  depth {}, {}",
            choice.score,
            choice.certainty,
            if choice.certainty == Certainty::Proved { " (it may come sooner)" } else { "" },
            names(&choice.line).join(" "),
            choice.depth,
            if choice.nodes == 0 {
                "from the opening book".to_owned()
            } else {
                effort(choice.nodes, time)
            },
        ),
    };
    let mut json = choice_json(&choice, time);
    json["position"] = position.to_string().into();
    console.report(&json, text)
}

/// Prints the best `count` moves.
fn rank<G: Game>(
    player: &mut dyn Player<G>,
    position: &G::Position,
    limit: Limit,
    count: usize,
    console: &Console,
) -> Result<()> {
    if matches!(limit, Limit::Clock(_)) {
        return Err(Error::input("--multipv takes a time, a depth or nodes, and no clock"));
    }
    let spinner = console::progress(None);
    let mut ranking = Vec::new();
    let ((), time) = timed(|| {
        rank_moves(player, position, limit, console.stop(), |round| {
            spinner.set_message(thinking(&round[0]));
            ranking = round[..count.min(round.len())].to_vec();
        });
    });
    drop(spinner);
    let mover = G::SIDES[G::mover(position).index()].name;
    console.say(format_args!("rank  move   for {mover:<7}  certainty      depth  line"))?;
    for (rank, choice) in (1..).zip(&ranking) {
        let mut json = choice_json(choice, time);
        (json["rank"], json["position"]) = (rank.into(), position.to_string().into());
        let Choice { score, certainty, depth, .. } = choice;
        let line = names(&choice.line);
        console.report(
            &json,
            format_args!(
                "{rank:>4}  {:<5}  {score:>11}  {certainty:<13}  {depth:>5}  {}",
                line[0],
                line.join(" ")
            ),
        )?;
    }
    Ok(())
}

/// A guest says as much about its move as it cares to, so the other fields may be null.
fn ask_guest<G: Recorded>(arguments: &Arguments, limit: Limit, console: &Console) -> Result<()> {
    let game = arguments.place.history::<G>()?;
    if game.legal_moves().is_empty() {
        return Err(Error::input("the game is over, so a guest cannot be asked for a move"));
    }
    let conditions = arguments.guests.conditions(arguments.machine.resources(console.kernel));
    let rulebook = arguments.place.rules.rulebook()?;
    let mut guest =
        Opponent::start(&arguments.player, rulebook, &game, limit, &conditions, console)?;
    guest.new_game(game.mover(), Seed(arguments.seed))?;
    let (answer, time) = timed(|| guest.choose(&game));
    let (step, notes) = answer?.unzip();
    let step = step.map(|step| step.to_string());
    let notes = notes.unwrap_or_default();
    let json = answer_json(step.as_deref(), &notes, time, &game.position().to_string());
    let mut known = String::new();
    for (key, text) in note_texts(&notes) {
        if ["score", "depth", "nodes"].contains(&key) && json[key].is_number() {
            known += &format!("\n{key:<8}{text}");
        }
    }
    console.report(&json, format_args!("move    {}{known}", step.as_deref().unwrap_or("none")))
}

fn answer_json(step: Option<&str>, notes: &Notes, time: Duration, position: &str) -> Value {
    let certainty = Certainty::from_notes(notes);
    let line = notes.get("line").filter(|line| line.is_array());
    json!({
        "move": step,
        "score": notes.get("score"),
        "exact": certainty.is_some_and(Certainty::is_exact),
        "certainty": certainty.map(Certainty::name),
        "confidence": certainty.and_then(Certainty::confidence),
        "depth": notes.get("depth"),
        "nodes": notes.get("nodes"),
        "seconds": time.as_secs_f64(),
        "pv": line.cloned().unwrap_or_else(|| json!(step.as_slice())),
        "position": position,
    })
}

/// Asks any player for the first seat's move, and shows all that it notes.
pub(crate) fn run_simultaneous<G: Simultaneous>(
    arguments: &Arguments,
    console: &Console,
) -> Result<()> {
    refuse_flags(G::NAME, &[("--multipv", arguments.multipv.is_some())])?;
    let (rulebook, mut game) = arguments.place.on_map::<G>()?;
    let mut conditions = arguments.guests.conditions(arguments.machine.resources(console.kernel));
    conditions.default_limit = DEFAULT_LIMIT;
    let mut player = Opponent::seat(
        &arguments.player,
        &rulebook,
        arguments.limits.given(),
        &conditions,
        console,
    )?;
    if game.outcome().is_some() {
        let json = answer_json(None, &Notes::new(), Duration::ZERO, &game.position());
        return console
            .report(&json, format_args!("The game is over: {}.", ending(&rulebook, &*game)));
    }
    player.new_game(Side::First, Seed(arguments.seed))?;
    game.briefing(Seat(0)).map_or(Ok(()), |observation| player.brief(Seat(0), observation))?;
    let observation = game.observe(Seat(0));
    let (answer, time) = timed(|| player.act(Seat(0), observation));
    let (action, notes) = answer?.unzip();
    let step = action.map(|action| observation.action_name(action));
    let notes = notes.unwrap_or_default();
    let mut json = answer_json(step.as_deref(), &notes, time, &game.position());
    let mut text = format!("move      {}", step.as_deref().unwrap_or("none"));
    for (key, note) in &notes {
        json.as_object_mut().map(|fields| fields.entry(key).or_insert_with(|| note.clone()));
    }
    for (key, said) in note_texts(&notes) {
        text += &format!("\n{}", sanitize(&format!("{key:<9} {said}")).trim_end());
    }
    console.report(&json, text)
}
