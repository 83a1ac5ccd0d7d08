//! `engine`: one of our players as the guest of another program.

use std::io::{BufReader, IsTerminal, Stdin};

use tetrarch_core::{Game, MapGame, PlayerSpec, Protocol, Result, Seed};
use tetrarch_protocol::engine::{EngineSettings, Output, serve, serve_json};

use super::best::DEFAULT_LIMIT;
use crate::console::{self, Console};
use crate::flags::{GameName, LimitFlags, ResourceFlags, RulesFlags};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "The limit is for searches that the host gives none: one second by default."
)]
pub(crate) struct Arguments {
    #[command(flatten)]
    game: GameName,

    /// What the host speaks: ugi, nboard, gtp or json [default: ugi, or json for games on maps]
    #[arg(long, value_name = "NAME")]
    protocol: Option<Protocol>,

    /// Who plays, such as best:level=3
    #[arg(long, value_name = "SPEC", default_value = "best", value_parser = tetrarch_files::parse_player)]
    player: PlayerSpec,

    #[command(flatten)]
    rules: RulesFlags,

    #[command(flatten)]
    limits: LimitFlags,

    #[command(flatten)]
    machine: ResourceFlags,

    /// Decides the player's random choices
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub(crate) fn run<G: Game>(arguments: &Arguments, console: &Console) -> Result<()> {
    let rulebook = arguments.rules.rulebook::<G>()?;
    let protocol = arguments.protocol.unwrap_or(Protocol::Ugi);
    converse(arguments, protocol, console, |settings, input, output| {
        serve(rulebook, protocol, settings, input, output)
    })
}

pub(crate) fn run_on_maps<G: MapGame + 'static>(
    arguments: &Arguments,
    console: &Console,
) -> Result<()> {
    let game = arguments.rules.map_game::<G>(None)?;
    let protocol = arguments.protocol.unwrap_or(Protocol::Json);
    protocol.check(G::NAME, &[Protocol::Json])?;
    converse(arguments, protocol, console, |settings, input, output| {
        serve_json(Box::new(game), settings, input, output)
    })
}

fn converse(
    arguments: &Arguments,
    protocol: Protocol,
    console: &Console,
    serve: impl FnOnce(EngineSettings, BufReader<Stdin>, Output) -> Result<()>,
) -> Result<()> {
    let settings = EngineSettings {
        player: arguments.player.clone(),
        limit: arguments.limits.given().unwrap_or(DEFAULT_LIMIT),
        resources: arguments.machine.resources(console.kernel),
        seed: Seed(arguments.seed),
    };
    if std::io::stdin().is_terminal() {
        console::note(format_args!("Waiting for {protocol} commands; Ctrl-D ends."));
    }
    let output = |lines: &str| {
        if let Err(error) = console.print(format_args!("{lines}\n")) {
            console::note(format_args!("error: {error}"));
            std::process::exit(1);
        }
    };
    serve(settings, BufReader::new(std::io::stdin()), &output)
}
