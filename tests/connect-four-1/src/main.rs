//! Connect Four, with all of Tetrarch's commands. `docs/new-game.md` walks through it.

mod board;
mod evaluation;
mod game;

fn main() -> std::process::ExitCode {
    tetrarch_cli::run(&[tetrarch_cli::GameEntry::new::<game::ConnectFour>()])
}
