//! The one list of games.
//!
//! ```
//! let words = ["tetrarch", "perft", "othello", "--depth", "3"];
//! assert_eq!(tetrarch_cli::run_with(&tetrarch::games(), words.map(Into::into)), 0);
//! ```

mod ratings;

use tetrarch_capture::Capture;
use tetrarch_cli::GameEntry;
use tetrarch_fruit::Fruitbots;
use tetrarch_loa::LinesOfAction;
use tetrarch_othello::Othello;

/// The games of the `tetrarch` command.
pub fn games() -> Vec<GameEntry> {
    vec![
        GameEntry::new::<Othello>()
            .with_solver::<Othello>()
            .with_trainer::<Othello>()
            .with_encoding::<Othello>()
            .with_book::<Othello>()
            .with_rating_scale(ratings::OTHELLO),
        GameEntry::new::<LinesOfAction>()
            .with_solver::<LinesOfAction>()
            .with_trainer::<LinesOfAction>()
            .with_encoding::<LinesOfAction>()
            .with_rating_scale(ratings::LINES_OF_ACTION),
        GameEntry::on_maps::<Capture>()
            .with_trainer::<Capture>()
            .with_encoding::<Capture>()
            .with_rating_scale(ratings::CAPTURE),
        GameEntry::on_maps::<Fruitbots>()
            .with_equilibrium_solver::<Fruitbots>()
            .with_trainer::<Fruitbots>()
            .with_encoding::<Fruitbots>()
            .with_rating_scale(ratings::FRUITBOTS),
    ]
}
