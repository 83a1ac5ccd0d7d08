//! The host of a Python file that only defines `choose_move`. It needs no package of ours, and no
//! file: its code reaches the interpreter among the options of the greeting.

use crate::guest::GuestSpec;

/// The name and the contents of the module that gives a bot in Python its board.
pub const PYTHON_BOARD: (&str, &str) =
    ("tetrarch_board.py", include_str!("../../python/tetrarch_board.py"));
const HOST: &str = include_str!("../../python/function_host.py");
/// Without the first line, a student's file could stand in for a module of the host.
const BOOTSTRAP: &str = "import sys; sys.path = [folder for folder in sys.path if folder]
import json; HELLO = json.loads(sys.stdin.readline())
exec(compile(HELLO['options'].pop('tetrarch host'), '<host>', 'exec')); main(HELLO)";

/// What runs the script of `spec` within the host, and not by itself.
pub(super) fn around(mut spec: GuestSpec) -> GuestSpec {
    spec.words.splice(1..1, ["-c", BOOTSTRAP].map(String::from));
    let code = [("tetrarch host", HOST), ("tetrarch board", PYTHON_BOARD.1)];
    spec.options.extend(code.map(|(key, source)| (key.to_owned(), source.to_owned())));
    spec
}
