//! The `tetrarch` command, with the one list of games.

use std::process::ExitCode;

use tetrarch_capture::Capture;
use tetrarch_cli::GameEntry;
use tetrarch_fruit::Fruitbots;
use tetrarch_loa::LinesOfAction;
use tetrarch_othello::Othello;

fn main() -> ExitCode {
    tetrarch_cli::run(&[
        GameEntry::with_book::<Othello>(),
        GameEntry::with_solver_and_training::<LinesOfAction>(),
        GameEntry::on_maps::<Capture>(),
        GameEntry::simultaneous::<Fruitbots>(),
    ])
}
