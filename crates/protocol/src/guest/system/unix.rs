//! A guest in a process group of its own, with pipes that the calling thread polls.

use std::io::{self, ErrorKind, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, WaitOptions, kill_process_group, waitpgid};

/// Reads a guest's process group and its mark, if it has one, and kills those processes when its
/// input ends. We hold the other end of that pipe, so this happens however we die.
const REAPER: &str = r#"trap '' HUP INT TERM
read -r group mark || exit
read -r nothing
kill -s KILL -- "-$group"
[ -n "$mark" ] && cd /proc || exit
for file in $(grep -lsF "$mark" [0-9]*/environ); do kill -s KILL "${file%/*}"; done"#;

pub(in crate::guest) struct Pipes {
    input: Option<ChildStdin>,
    output: ChildStdout,
    chunk: Box<[u8]>,
}

fn wait_for(pipe: &impl AsFd, event: PollFlags, patience: Duration) -> io::Result<()> {
    let patience = Timespec::try_from(patience).map_err(io::Error::other)?;
    match poll(&mut [PollFd::new(pipe, event)], Some(&patience)) {
        Ok(0) | Err(Errno::INTR) => Err(ErrorKind::TimedOut.into()),
        result => Ok(result.map(drop)?),
    }
}

impl Pipes {
    /// Writes some of the bytes, or fails with `TimedOut`.
    pub fn write(&mut self, bytes: &[u8], patience: Duration) -> io::Result<usize> {
        let input = self.input.as_mut().ok_or(ErrorKind::BrokenPipe)?;
        match input.write(bytes) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                wait_for(input, PollFlags::OUT, patience).map(|()| 0)
            }
            written => written,
        }
    }

    /// Reads some bytes, or none at the end of the output, or fails with `TimedOut`.
    pub fn read(&mut self, patience: Duration) -> io::Result<&[u8]> {
        wait_for(&self.output, PollFlags::IN, patience)?;
        self.output.read(&mut self.chunk).map(|length| &self.chunk[..length])
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Whether the guest has closed its end.
    pub fn is_input_closed(&self) -> bool {
        let is_broken = |input| wait_for(input, PollFlags::empty(), Duration::ZERO).is_ok();
        self.input.as_ref().is_none_or(is_broken)
    }
}

/// A guest's standard error, which any thread can read without waiting.
pub(in crate::guest) struct ErrorPipe(ChildStderr);

impl ErrorPipe {
    /// Waits until there is something to read, or the end.
    pub fn wait(&self) {
        poll(&mut [PollFd::new(&self.0, PollFlags::IN)], None).ok();
    }

    /// Hands over what is there now. Returns false at the end.
    pub fn read_ready(&self, take: impl FnOnce(&[u8])) -> bool {
        let mut chunk = [MaybeUninit::uninit(); 1 << 16];
        match rustix::io::read(&self.0, &mut chunk) {
            Ok((bytes, _)) => {
                take(bytes);
                !bytes.is_empty()
            }
            Err(error) => matches!(error, Errno::AGAIN | Errno::INTR),
        }
    }
}

/// Whether a process was ended by one of the signals with which people and systems end others.
pub(in crate::guest) fn is_kill(status: ExitStatus) -> bool {
    // A shell or a sandbox passes on the signal of its child as a status over 128.
    let signal = status.signal().or(status.code().map(|code| code - 128));
    let from_outside = [Signal::HUP, Signal::INT, Signal::KILL, Signal::TERM];
    from_outside.iter().any(|it| Some(it.as_raw()) == signal)
}

/// A guest's process and all that it starts.
pub(in crate::guest) struct ProcessGroup {
    leader: Child,
    reaper: Option<Child>,
    #[cfg(target_os = "linux")]
    pub(super) mark: super::linux::EnvironmentTag,
    has_ended: bool,
}

impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Pipes, ErrorPipe)> {
        let mut reaper = Command::new("/bin/sh");
        reaper.args(["-c", REAPER]).process_group(0).stdin(Stdio::piped());
        // Without a shell, a guest is still ended by us, unless we are killed.
        let mut reaper = reaper.stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok();
        #[cfg(target_os = "linux")]
        let mark = super::linux::EnvironmentTag::put_on(command);
        #[cfg(not(target_os = "linux"))]
        let mark = "";
        // In a group of its own, a guest does not get the terminal's Ctrl-C, and look faulty.
        command
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let leader = command.spawn().inspect_err(|_| stop_gracefully(&mut reaper))?;
        if let Some(input) = reaper.as_mut().and_then(|reaper| reaper.stdin.as_mut()) {
            input.write_all(format!("{} {mark}\n", leader.id()).as_bytes()).ok();
        }
        let mut process_group = Self {
            leader,
            reaper,
            #[cfg(target_os = "linux")]
            mark,
            has_ended: false,
        };
        let Child { stdin, stdout, stderr, .. } = &mut process_group.leader;
        let piped = stdin.take().zip(stdout.take()).zip(stderr.take());
        let ((input, output), errors) = piped.expect("all three are piped");
        rustix::io::ioctl_fionbio(&input, true)?;
        let chunk = vec![0; 1 << 16].into();
        rustix::io::ioctl_fionbio(&errors, true)?;
        Ok((process_group, Pipes { input: Some(input), output, chunk }, ErrorPipe(errors)))
    }

    pub fn id(&self) -> u32 {
        self.leader.id()
    }

    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.leader.try_wait().ok().flatten()
    }

    pub fn set_suspended(&self, suspended: bool) {
        self.signal(if suspended { Signal::STOP } else { Signal::CONT });
    }

    fn signal(&self, signal: Signal) {
        // Once the group is gone, its number may become another's.
        if !self.has_ended {
            kill_process_group(Pid::from_child(&self.leader), signal).ok();
        }
    }

    /// Kills them all, and waits until they are gone.
    pub fn end(&mut self) {
        if self.has_ended {
            return;
        }
        self.signal(Signal::KILL);
        self.has_ended = true;
        stop_gracefully(&mut self.reaper);
        self.leader.kill().ok();
        self.leader.wait().ok();
        let group = Pid::from_child(&self.leader);
        while matches!(waitpgid(group, WaitOptions::empty()), Ok(_) | Err(Errno::INTR)) {}
        #[cfg(target_os = "linux")]
        self.mark.kill_tagged();
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.end();
    }
}

fn stop_gracefully(reaper: &mut Option<Child>) {
    if let Some(mut reaper) = reaper.take() {
        reaper.kill().ok();
        reaper.wait().ok();
    }
}
