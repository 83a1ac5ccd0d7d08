//! Tetrarch's commands, for Oshi-Zumo.

fn main() -> std::process::ExitCode {
    tetrarch_cli::run(&oshi_zumo::games())
}
