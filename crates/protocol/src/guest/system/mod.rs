//! What differs between systems: pipes with deadlines, process groups, and accounts of their use.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod no_tree;
#[cfg(any(test, not(unix)))]
#[cfg_attr(unix, allow(dead_code))]
mod portable;
#[cfg(target_os = "linux")]
mod tree;
#[cfg(unix)]
mod unix;

use std::time::Duration;

#[cfg(not(target_os = "linux"))]
pub(super) use no_tree::ProcessTree;
#[cfg(not(unix))]
pub(super) use portable::{ErrorPipe, Pipes, ProcessGroup, is_kill};
#[cfg(target_os = "linux")]
pub(super) use tree::ProcessTree;
#[cfg(unix)]
pub(super) use unix::{ErrorPipe, Pipes, ProcessGroup, is_kill};

/// What a process and its descendants use.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Usage {
    pub cpu: Duration,
    pub resident_bytes: u64,
    pub threads: u64,
}

#[cfg(all(test, unix))]
mod tests {
    /// The same test for both kinds of pipes.
    macro_rules! pipes_test {
        ($system:ident) => {
            #[test]
            fn $system() {
                use std::io::ErrorKind::TimedOut;
                use std::process::Command;
                use std::time::Duration;

                let short = Duration::from_millis(20);
                let long = Duration::from_secs(60);
                let (mut process_group, mut pipes, _) =
                    super::$system::ProcessGroup::spawn(&mut Command::new("cat")).unwrap();
                assert_eq!(pipes.read(short).unwrap_err().kind(), TimedOut);
                assert_eq!(pipes.write(b"echo", long).unwrap(), 4);
                assert_eq!(pipes.read(long).unwrap(), b"echo");
                // Nobody reads the echoes, so the writes back up.
                let refusal = (0..10_000).find_map(|_| pipes.write(&[0; 4096], short).err());
                assert_eq!(refusal.unwrap().kind(), TimedOut);
                assert_eq!(process_group.exit_status(), None);
                process_group.end();
                while !pipes.read(long).unwrap().is_empty() {}
                assert!(!process_group.exit_status().unwrap().success());
            }
        };
    }

    pipes_test!(unix);
    pipes_test!(portable);
}
