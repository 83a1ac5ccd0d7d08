//! `best`: one player's move in one position.

use std::time::Duration;

use tetrarch_core::{Choice, Game, Limit, Player, PlayerSpec, Request, Result, Seed};

use super::printing::{choice_json, effort, names, thinking, timed};
use crate::arguments::{GameName, Limits, Machine, Where};
use crate::console::{self, Console};

pub(super) const DEFAULT_LIMIT: Limit = Limit::Time(Duration::from_secs(1));

#[derive(Debug, clap::Args)]
#[command(after_help = "With no limit, the search takes one second.")]
pub(crate) struct Arguments {
    #[command(flatten)]
    game: GameName,

    #[command(flatten)]
    place: Where,

    /// The player to ask, such as greedy or best:level=3
    #[arg(long, value_name = "SPEC", default_value = "best")]
    player: PlayerSpec,

    #[command(flatten)]
    limits: Limits,

    #[command(flatten)]
    machine: Machine,

    /// Decides the player's random choices
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

/// Asks for a move, with a spinner that shows the search.
pub(super) fn think<G: Game>(
    player: &mut dyn Player<G>,
    position: &G::Position,
    limit: Limit,
    console: &Console,
) -> Choice<G::Move> {
    let spinner = console::progress(None);
    let show = |choice: &Choice<G::Move>| spinner.set_message(thinking(choice));
    player.choose(position, &Request { limit, stop: console.stop(), on_progress: Some(&show) })
}

pub(super) fn run<G: Game>(arguments: &Arguments, console: &Console) -> Result<()> {
    let position = arguments.place.position::<G>()?;
    let mut player = G::player(&arguments.player, &arguments.machine.resources(console.kernel))?;
    player.new_game(Seed(arguments.seed));
    let limit = arguments.player.limit().or(arguments.limits.given()).unwrap_or(DEFAULT_LIMIT);
    let (choice, time) = timed(|| think(&mut *player, &position, limit, console));

    let mover = G::SIDES[G::mover(&position).index()].name;
    let text = match choice.best_move() {
        None => format!("The game is over: {} for {mover}.", choice.score),
        Some(step) => format!(
            "move    {step}\nscore   {} for {mover}{}\nline    {}\nsearch  depth {}, {}",
            choice.score,
            if choice.exact { ", exact" } else { "" },
            names(&choice.line).join(" "),
            choice.depth,
            effort(choice.nodes, time),
        ),
    };
    let mut json = choice_json(&choice, time);
    json["position"] = position.to_string().into();
    console.report(&json, text)
}
