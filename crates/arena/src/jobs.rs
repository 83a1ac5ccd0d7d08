//! The threads on which matches and tournaments play their games.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread::{Builder, Scope};
use std::time::Duration;

use tetrarch_core::{Error, Result, StopSignal};

/// How often games are saved, progress is reported and Ctrl-C is noticed.
pub const TICK: Duration = Duration::from_millis(100);
/// Events wait here while their receiver is slow, and then hold up the jobs.
const MAX_WAITING_EVENTS: usize = 256;

/// An event, a job's error, or its panic.
type JobMessage<E> = std::thread::Result<Result<E>>;

/// How a job tells the pool's owner of an event.
pub struct JobReporter<E>(SyncSender<JobMessage<E>>);

impl<E> JobReporter<E> {
    /// An event that nobody listens for any more is dropped.
    pub fn report(&self, event: E) {
        self.0.send(Ok(Ok(event))).ok();
    }

    /// Fails the whole pool, while this job goes on.
    pub fn fail(&self, error: Error) {
        self.0.send(Ok(Err(error))).ok();
    }
}

/// What a [`JobPool`] has to say after at most a [`TICK`].
#[derive(Debug, PartialEq, Eq)]
pub enum JobPoll<E> {
    /// A job has reported this.
    Event(E),
    /// The jobs are at work.
    Working,
    /// All have ended.
    Done,
}

/// Jobs, each on a thread of its own. The first error or panic of any is the whole pool's, and
/// dropping the pool halts them.
pub struct JobPool<E> {
    messages: Receiver<JobMessage<E>>,
    halt: StopSignal,
}

impl<E: Send> JobPool<E> {
    /// Each job must end soon after `halt` is raised.
    pub fn start<'scope, J>(
        scope: &'scope Scope<'scope, '_>,
        halt: &StopSignal,
        jobs: impl IntoIterator<Item = J>,
    ) -> Result<Self>
    where
        J: FnOnce(&JobReporter<E>) -> Result<()> + Send + 'scope,
        E: 'scope,
    {
        let (sender, messages) = mpsc::sync_channel(MAX_WAITING_EVENTS);
        let pool = Self { messages, halt: halt.clone() };
        for job in jobs {
            let reporter = JobReporter(sender.clone());
            let run = move || match catch_unwind(AssertUnwindSafe(|| job(&reporter))) {
                Ok(Ok(())) => {}
                Ok(Err(error)) => reporter.fail(error),
                Err(panic) => _ = reporter.0.send(Err(panic)),
            };
            let started = Builder::new().spawn_scoped(scope, run);
            started.map_err(|error| Error::Failure(format!("cannot start a job: {error}")))?;
        }
        Ok(pool)
    }

    /// Waits for an event. A job's error is returned, and its panic goes on in this thread.
    pub fn poll(&self) -> Result<JobPoll<E>> {
        match self.messages.recv_timeout(TICK) {
            Ok(message) => message.unwrap_or_else(|panic| resume_unwind(panic)).map(JobPoll::Event),
            Err(RecvTimeoutError::Timeout) => Ok(JobPoll::Working),
            Err(RecvTimeoutError::Disconnected) => Ok(JobPoll::Done),
        }
    }

    /// Waits until all the jobs have ended, and returns the events that were left.
    pub fn join(&self) -> Vec<Result<E>> {
        self.messages
            .iter()
            .map(|message| message.unwrap_or_else(|panic| resume_unwind(panic)))
            .collect()
    }

    /// Tells the jobs to end.
    pub fn halt(&self) {
        self.halt.raise();
    }
}

impl<E> Drop for JobPool<E> {
    fn drop(&mut self) {
        self.halt.raise();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_jobs_error_ends_the_others() {
        let halt = &StopSignal::default();
        let job = |fails: bool| {
            move |_: &JobReporter<()>| {
                while !fails && !halt.is_raised() {
                    std::thread::yield_now();
                }
                if fails { Err(Error::input("no")) } else { Ok(()) }
            }
        };
        let ended = std::thread::scope(|scope| {
            let pool = JobPool::start(scope, halt, [job(false), job(true)])?;
            while pool.poll()? != JobPoll::Done {}
            Ok(())
        });
        assert_eq!(ended, Err(Error::input("no")));
    }
}
