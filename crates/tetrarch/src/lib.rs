//! The one list of games.
//!
//! ```
//! let words = ["tetrarch", "perft", "othello", "--depth", "3"];
//! assert_eq!(tetrarch_cli::run_with(&tetrarch::games(), words.map(Into::into)), 0);
//! ```

use tetrarch_capture::Capture;
use tetrarch_cli::GameEntry;
use tetrarch_fruit::Fruitbots;
use tetrarch_loa::LinesOfAction;
use tetrarch_othello::Othello;

/// The games of the `tetrarch` command.
pub fn games() -> [GameEntry; 4] {
    [
        GameEntry::new::<Othello>()
            .with_solver::<Othello>()
            .with_trainer::<Othello>()
            .with_book::<Othello>(),
        GameEntry::new::<LinesOfAction>()
            .with_solver::<LinesOfAction>()
            .with_trainer::<LinesOfAction>(),
        GameEntry::on_maps::<Capture>().with_trainer::<Capture>(),
        GameEntry::simultaneous::<Fruitbots>().with_trainer::<Fruitbots>(),
    ]
}
