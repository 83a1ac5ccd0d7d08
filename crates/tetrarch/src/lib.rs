//! The one list of games.

use tetrarch_capture::Capture;
use tetrarch_cli::GameEntry;
use tetrarch_fruit::Fruitbots;
use tetrarch_loa::LinesOfAction;
use tetrarch_othello::Othello;

/// The games of the `tetrarch` command.
pub fn games() -> [GameEntry; 4] {
    [
        GameEntry::with_book::<Othello>(),
        GameEntry::with_solver_and_training::<LinesOfAction>(),
        GameEntry::on_maps::<Capture>(),
        GameEntry::simultaneous::<Fruitbots>(),
    ]
}
