//! `engine`: one of our players as the guest of another program.

use std::io::{BufReader, IsTerminal};

use tetrarch_app::GameEntry;
use tetrarch_core::{PlayerSpec, Protocol, Result, Seed};
use tetrarch_protocol::engine::EngineSettings;

use super::best::DEFAULT_LIMIT;
use crate::console::{self, Console};
use crate::flags::{GameName, LimitFlags, ResourceFlags, RulesFlags};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "The limit is for searches that the host gives none: one second by default."
)]
pub(crate) struct EngineArguments {
    #[command(flatten)]
    game: GameName,

    /// What the host speaks, by default the first of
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

pub(crate) fn run(game: &GameEntry, arguments: &EngineArguments, console: &Console) -> Result<()> {
    let game = arguments.rules.apply(game)?;
    let protocol = arguments.protocol.unwrap_or(game.rulebook().protocols()[0]);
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
    game.serve_engine(protocol, settings, Box::new(BufReader::new(std::io::stdin())), &output)
}
