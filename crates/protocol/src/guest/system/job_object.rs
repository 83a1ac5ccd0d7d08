//! Windows' job objects and process handles, as safe types.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::ptr::{from_mut, from_ref, null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation,
    JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, GetProcessAffinityMask, OpenProcess, PROCESS_QUERY_INFORMATION,
    PROCESS_SET_INFORMATION, PROCESS_SUSPEND_RESUME, PROCESS_SYNCHRONIZE, PROCESS_VM_READ,
    SetProcessAffinityMask, WaitForSingleObject,
};

// The documented calls stop one thread at a time, and so miss those that start meanwhile.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtSuspendProcess(process: HANDLE) -> i32;
    fn NtResumeProcess(process: HANDLE) -> i32;
}

/// More of a job's processes are ended with it, but are not measured.
const MAX_LISTED: usize = 1024;

#[repr(C)]
struct ProcessIdList {
    assigned: u32,
    listed: u32,
    ids: [usize; MAX_LISTED],
}

fn checked(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
///
/// `handle` is null, or is open and has no other owner.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    checked((!handle.is_null()).into())?;
    // SAFETY: the caller's promise.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// A process and all that it starts. They end when this closes, however we do.
pub(super) struct Job(OwnedHandle);

impl Job {
    pub fn new() -> io::Result<Self> {
        // SAFETY: both arguments may be null, and the handle is new.
        let job = Self(unsafe { owned(CreateJobObjectW(null(), null())) }?);
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // Without the second, a crash would wait for somebody to close its dialog.
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the handle is open, and `limits` is of that class and size.
        checked(unsafe {
            SetInformationJobObject(job.0.as_raw_handle(), class, from_ref(&limits).cast(), size)
        })?;
        Ok(job)
    }

    pub fn assign(&self, process: &impl AsRawHandle) -> io::Result<()> {
        // SAFETY: both handles are open.
        checked(unsafe {
            AssignProcessToJobObject(self.0.as_raw_handle(), process.as_raw_handle())
        })
    }

    /// Leaves `answer` as it is if the system does not tell.
    ///
    /// # Safety
    ///
    /// Any bytes are a valid `T`.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, answer: &mut T) {
        let (size, answer) = (size_of::<T>() as u32, from_mut(answer).cast::<c_void>());
        // SAFETY: the handle is open, and at most `size` bytes are written.
        unsafe {
            QueryInformationJobObject(self.0.as_raw_handle(), class, answer, size, null_mut())
        };
    }

    pub fn process_ids(&self) -> Vec<u32> {
        let mut list = ProcessIdList { assigned: 0, listed: 0, ids: [0; _] };
        // SAFETY: the list holds only numbers.
        unsafe { self.query(JobObjectBasicProcessIdList, &mut list) };
        list.ids.iter().take(list.listed as usize).map(|&id| id as u32).collect()
    }

    /// Of all its processes, those that have ended included.
    pub fn cpu_time(&self) -> Duration {
        let mut account = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the account holds only numbers.
        unsafe { self.query(JobObjectBasicAccountingInformation, &mut account) };
        // Windows counts time in steps of 100 ns.
        Duration::from_nanos(
            100 * (account.TotalUserTime + account.TotalKernelTime).cast_unsigned(),
        )
    }

    /// Begins to end them all.
    pub fn terminate(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }
}

/// While it is held, the process's id is not given to another.
pub(super) struct ProcessHandle(OwnedHandle);

impl ProcessHandle {
    pub fn open(id: u32) -> io::Result<Self> {
        let to_look = PROCESS_QUERY_INFORMATION | PROCESS_VM_READ | PROCESS_SYNCHRONIZE;
        let rights = to_look | PROCESS_SET_INFORMATION | PROCESS_SUSPEND_RESUME;
        // SAFETY: the handle is new.
        unsafe { owned(OpenProcess(rights, 0, id)) }.map(Self)
    }

    pub fn resident_bytes(&self) -> u64 {
        let mut counters = PROCESS_MEMORY_COUNTERS::default();
        let size = size_of_val(&counters) as u32;
        // SAFETY: the handle is open, and at most `size` bytes are written.
        unsafe { K32GetProcessMemoryInfo(self.0.as_raw_handle(), &raw mut counters, size) };
        counters.WorkingSetSize as u64
    }

    /// Each suspension needs a resumption of its own.
    pub fn set_suspended(&self, is_suspended: bool) {
        let process = self.0.as_raw_handle();
        // SAFETY: the handle is open.
        unsafe { if is_suspended { NtSuspendProcess(process) } else { NtResumeProcess(process) } };
    }

    pub fn set_cores(&self, mask: usize) {
        // SAFETY: the handle is open.
        unsafe { SetProcessAffinityMask(self.0.as_raw_handle(), mask) };
    }

    pub fn wait_for_end(&self, patience: Duration) {
        // SAFETY: the handle is open.
        unsafe { WaitForSingleObject(self.0.as_raw_handle(), patience.as_millis() as u32) };
    }
}

/// A bit for each core that we may run on, or none if the system does not tell.
pub(super) fn own_cores() -> usize {
    let (mut own, mut all) = (0, 0);
    // SAFETY: that handle is always valid, and each pointer is to a number of its own.
    unsafe { GetProcessAffinityMask(GetCurrentProcess(), &raw mut own, &raw mut all) };
    own
}
