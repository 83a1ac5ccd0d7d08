//! A guest's processes on Windows, where a job object holds them all.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io;
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::time::Duration;

use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED};

use super::job_object::{Job, ProcessHandle, own_cores};
use super::{ErrorPipe, Pipes, Usage};
use crate::conditions::CoreShare;
use crate::timing::SchedulerTimes;

/// How long each process gets to go once it has been killed.
const PATIENCE: Duration = Duration::from_secs(2);

/// Windows has no signals, so a kill looks like any other failure.
pub(in crate::guest) fn is_kill(_: ExitStatus) -> bool {
    false
}

/// A guest's process and all that it starts.
pub(in crate::guest) struct ProcessGroup {
    leader: Child,
    job: Arc<Job>,
}

impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Pipes, ErrorPipe)> {
        let job = Arc::new(Job::new()?);
        // It must start nothing before it is in the job, and not get the terminal's Ctrl-C.
        command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = Self { leader: command.spawn()?, job };
        group.job.assign(&group.leader)?;
        ProcessHandle::open(group.leader.id())?.set_suspended(false);
        let (pipes, errors) = Pipes::take_from(&mut group.leader)?;
        Ok((group, pipes, errors))
    }

    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.leader.try_wait().ok().flatten()
    }

    /// The [`ProcessTree`] does that here.
    pub fn set_suspended(&self, _: bool) {}

    /// Kills them all, and waits until they are gone, since until then their files cannot be removed.
    pub fn end(&mut self) {
        let processes = self.job.process_ids().into_iter().flat_map(ProcessHandle::open);
        let processes: Vec<_> = processes.collect();
        self.job.terminate();
        self.leader.kill().ok();
        self.leader.wait().ok();
        processes.iter().for_each(|process| process.wait_for_end(PATIENCE));
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.end();
    }
}

struct Member {
    process: ProcessHandle,
    is_suspended: bool,
}

pub(in crate::guest) struct ProcessTree {
    job: Arc<Job>,
    members: HashMap<u32, Member>,
}

impl ProcessTree {
    pub const CAN_CONFINE: bool = true;

    pub fn new(process_group: &ProcessGroup) -> Self {
        Self { job: process_group.job.clone(), members: HashMap::new() }
    }

    pub fn survey(&mut self) -> Option<Usage> {
        let ids = self.job.process_ids();
        self.members.retain(|id, _| ids.contains(id));
        for id in ids {
            if let Entry::Vacant(place) = self.members.entry(id)
                && let Ok(process) = ProcessHandle::open(id)
            {
                place.insert(Member { process, is_suspended: false });
            }
        }
        Some(Usage {
            cpu: self.job.cpu_time(),
            resident_bytes: self.members.values().map(|it| it.process.resident_bytes()).sum(),
            threads: self.members.len() as u64,
        })
    }

    /// Windows does not tell how long a thread has waited for a core.
    pub fn times(&mut self) -> SchedulerTimes {
        SchedulerTimes { running: self.job.cpu_time(), waiting: Duration::ZERO }
    }

    pub fn is_runnable(&self) -> bool {
        false
    }

    pub fn set_suspended(&mut self, is_suspended: bool) {
        for member in self.members.values_mut().filter(|it| it.is_suspended != is_suspended) {
            member.process.set_suspended(is_suspended);
            member.is_suspended = is_suspended;
        }
    }

    /// Keeps every process on its job's cores.
    pub fn confine(&self, share: CoreShare) {
        let allowed = own_cores();
        let all: Vec<_> =
            (0..usize::BITS as usize).filter(|core| allowed >> core & 1 == 1).collect();
        let mask = share.choose(&all).fold(0, |mask, core| mask | 1 << core);
        self.members.values().for_each(|member| member.process.set_cores(mask));
    }
}
