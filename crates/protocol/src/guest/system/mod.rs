//! What differs between systems: pipes with deadlines, process groups, and accounts of their use.

#[cfg(windows)]
mod job_object;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
mod no_tree;
#[cfg(any(test, windows))]
#[cfg_attr(unix, allow(dead_code))]
mod threaded_pipes;
#[cfg(target_os = "linux")]
mod tree;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::time::Duration;

#[cfg(target_os = "macos")]
pub(super) use macos::ProcessTree;
#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
pub(super) use no_tree::ProcessTree;
#[cfg(windows)]
pub(super) use threaded_pipes::{ErrorPipe, Pipes};
#[cfg(target_os = "linux")]
pub(super) use tree::ProcessTree;
#[cfg(unix)]
pub(super) use unix::{ErrorPipe, Pipes, ProcessGroup, is_kill};
#[cfg(windows)]
pub(super) use windows::{ProcessGroup, ProcessTree, is_kill};

/// What a process and its descendants use.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Usage {
    pub cpu: Duration,
    pub resident_bytes: u64,
    /// Only Linux counts threads. Elsewhere these are processes.
    pub threads: u64,
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::ErrorKind::TimedOut;
    use std::process::{Command, Stdio};
    use std::time::Duration;

    /// The same test for both kinds of pipes, which lead to `cat`.
    macro_rules! check_pipes {
        ($pipes:ident, $end:expr) => {
            let (short, long) = (Duration::from_millis(20), Duration::from_secs(60));
            assert_eq!($pipes.read(short).unwrap_err().kind(), TimedOut);
            assert_eq!($pipes.write(b"echo", long).unwrap(), 4);
            assert_eq!($pipes.read(long).unwrap(), b"echo");
            // Nobody reads the echoes, so the writes back up.
            let refusal = (0..10_000).find_map(|_| $pipes.write(&[0; 4096], short).err());
            assert_eq!(refusal.unwrap().kind(), TimedOut);
            $end;
            while !$pipes.read(long).unwrap().is_empty() {}
        };
    }

    #[test]
    fn polled_pipes_keep_their_deadlines() {
        let (mut group, mut pipes, _) =
            super::ProcessGroup::spawn(&mut Command::new("cat")).unwrap();
        assert_eq!(group.exit_status(), None);
        check_pipes!(pipes, group.end());
        assert!(!group.exit_status().unwrap().success());
    }

    #[test]
    fn threaded_pipes_keep_their_deadlines() {
        let mut cat = Command::new("cat");
        let mut cat = cat
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut pipes, _) = super::threaded_pipes::Pipes::take_from(&mut cat).unwrap();
        check_pipes!(pipes, cat.kill().unwrap());
        assert!(!cat.wait().unwrap().success());
    }
}
