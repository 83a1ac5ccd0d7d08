//! Connect Four, with all of Tetrarch's commands. `docs/new-game.md` walks through it.

mod board;
mod evaluation;
mod game;

use game::ConnectFour;
use tetrarch_cli::GameEntry;

fn main() -> std::process::ExitCode {
    tetrarch_cli::run(&[GameEntry::new::<ConnectFour>().with_solver::<ConnectFour>()])
}
