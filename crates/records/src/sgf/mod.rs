//! The Smart Game Format.

mod properties;
mod reading;
mod setup;
mod writing;

pub(crate) use properties::{TAG_PREFIX, is_property};
pub(crate) use reading::read;
pub(crate) use writing::write;
