//! What a bug does to a command.

use tetrarch_files as files;

/// The status of any Rust program that panics.
const PANICKED: i32 = 101;

/// Makes a panic on any thread end the process, so that no other thread waits for that one for
/// ever. What commands store is made to survive a kill.
pub(crate) fn exit_on_panic() {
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
