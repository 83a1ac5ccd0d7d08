//! Pipes with deadlines, by threads, for a system that cannot poll them.

use std::io::{self, ErrorKind, Read, Write};
use std::process::{Child, ChildStderr};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, TrySendError, sync_channel};
use std::thread;
use std::time::Duration;

use crate::guest::process::lock;

const QUEUED_CHUNKS: usize = 16;

pub(in crate::guest) struct Pipes {
    input: Option<SyncSender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
    chunk: Vec<u8>,
}

impl Pipes {
    /// Takes a child's three pipes.
    pub fn take_from(child: &mut Child) -> io::Result<(Self, ErrorPipe)> {
        let piped = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((mut stdin, mut stdout), errors) = piped.expect("all three are piped");
        let (input, to_write) = sync_channel::<Vec<u8>>(QUEUED_CHUNKS);
        let (read, output) = sync_channel(QUEUED_CHUNKS);
        thread::Builder::new()
            .spawn(move || to_write.iter().try_for_each(|bytes| stdin.write_all(&bytes)))?;
        thread::Builder::new().spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = stdout.read(&mut chunk)
                && read.send(chunk[..length].to_vec()).is_ok()
            {}
        })?;
        let errors = ErrorPipe { pipe: errors.into(), unread: None.into() };
        Ok((Self { input: Some(input), output, chunk: Vec::new() }, errors))
    }

    pub fn write(&mut self, bytes: &[u8], patience: Duration) -> io::Result<usize> {
        match self.input.as_ref().ok_or(ErrorKind::BrokenPipe)?.try_send(bytes.to_vec()) {
            Ok(()) => Ok(bytes.len()),
            Err(TrySendError::Disconnected(_)) => Err(ErrorKind::BrokenPipe.into()),
            Err(TrySendError::Full(_)) => {
                thread::sleep(patience);
                Err(ErrorKind::TimedOut.into())
            }
        }
    }

    pub fn read(&mut self, patience: Duration) -> io::Result<&[u8]> {
        self.chunk = match self.output.recv_timeout(patience) {
            Err(RecvTimeoutError::Timeout) => return Err(ErrorKind::TimedOut.into()),
            received => received.unwrap_or_default(),
        };
        Ok(&self.chunk)
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    pub fn is_input_closed(&self) -> bool {
        self.input.is_none()
    }
}

/// Only the thread that waits can read the pipe, so a line may be put down to the next move.
pub(in crate::guest) struct ErrorPipe {
    pipe: Mutex<ChildStderr>,
    /// Empty at the end.
    unread: Mutex<Option<Vec<u8>>>,
}

impl ErrorPipe {
    pub fn wait(&self) {
        let mut chunk = vec![0; 1 << 16];
        let length = lock(&self.pipe).read(&mut chunk).unwrap_or(0);
        chunk.truncate(length);
        *lock(&self.unread) = Some(chunk);
    }

    pub fn read_ready(&self, take: impl FnOnce(&[u8])) -> bool {
        let mut unread = lock(&self.unread);
        unread.take_if(|bytes| !bytes.is_empty()).inspect(|bytes| take(bytes));
        unread.is_none()
    }
}
