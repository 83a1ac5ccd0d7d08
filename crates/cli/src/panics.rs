//! What a bug does to a command, and an error that cannot be returned.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use tetrarch_core::Error;
use tetrarch_files as files;

/// The status of any Rust program that panics.
const PANICKED: i32 = 101;

static EXITS: AtomicBool = AtomicBool::new(false);

/// Reports an error from any thread, and ends the process, if that runs a command which a panic
/// would end.
pub fn end_command(error: &Error) {
    // Other threads may meet the same error, and wait here.
    static FIRST: Mutex<()> = Mutex::new(());
    if EXITS.load(Ordering::Relaxed) {
        let _first = FIRST.lock();
        let status = crate::report(error);
        files::release_locks();
        std::process::exit(status.into());
    }
}

/// Makes a panic on any thread end the process, so that no other thread waits for that one for
/// ever. What commands store is made to survive a kill.
pub(crate) fn exit_on_panic() {
    EXITS.store(true, Ordering::Relaxed);
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        files::release_locks();
        std::process::exit(PANICKED);
    }));
}

#[cfg(test)]
mod tests {
    use std::process::Command;
    use std::sync::mpsc;

    use super::*;

    #[test]
    #[ignore = "the next test runs it, in a process of its own"]
    fn wait_for_a_thread_that_panics() {
        exit_on_panic();
        let (_sender, never) = mpsc::channel::<()>();
        std::thread::spawn(|| panic!("a bug in a worker"));
        never.recv().unwrap();
    }

    #[test]
    fn a_panic_on_any_thread_ends_the_process_and_says_why() {
        let mut helper = Command::new(std::env::current_exe().unwrap());
        helper.args(["--ignored", "--nocapture", "wait_for_a_thread_that_panics"]);
        let output = helper.output().unwrap();
        assert_eq!(output.status.code(), Some(PANICKED));
        assert!(String::from_utf8_lossy(&output.stderr).contains("a bug in a worker"));
    }
}
