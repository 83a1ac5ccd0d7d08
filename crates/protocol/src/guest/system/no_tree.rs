//! What stands for `tree` on a system that tells nothing of a guest's processes.

use super::{ProcessGroup, Usage};
use crate::conditions::CoreShare;
use crate::timing::SchedulerTimes;

pub(in crate::guest) struct ProcessTree;

impl ProcessTree {
    pub const CAN_CONFINE: bool = false;

    pub fn new(_: &ProcessGroup) -> Self {
        Self
    }

    pub fn survey(&mut self) -> Option<Usage> {
        None
    }

    pub fn times(&mut self) -> SchedulerTimes {
        SchedulerTimes::default()
    }

    pub fn is_runnable(&self) -> bool {
        false
    }

    pub fn set_suspended(&mut self, _: bool) {}

    pub fn confine(&self, _: CoreShare) {}
}
