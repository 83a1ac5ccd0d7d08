//! The `tetrarch` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    tetrarch_cli::run(&tetrarch::games())
}
