//! `solve`: the result of perfect play.

mod arguments;
mod equilibria;
mod proof;
mod scores;

pub(crate) use arguments::SolveArguments;
use tetrarch_app::{GameEntry, SolverCapability};
use tetrarch_core::Result;

use crate::console::Console;

pub(crate) fn run(game: &GameEntry, arguments: &SolveArguments, console: &Console) -> Result<()> {
    let game = arguments.place.rules.apply(game)?;
    match game.solver()? {
        SolverCapability::Score(solver) => scores::run(&game, &**solver, arguments, console),
        SolverCapability::Equilibrium(solve) => equilibria::run(&game, *solve, arguments, console),
    }
}
