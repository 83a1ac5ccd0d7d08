//! Results as tables, CSV and pages, and the files that they go to.

mod diagram;
mod manifest;
mod output;
mod page;
mod plot;
mod table;

pub(crate) use diagram::diagram;
pub(crate) use manifest::ChecksumList;
pub(crate) use output::Output;
pub(crate) use page::Page;
pub(crate) use plot::{Bar, Plot};
pub(crate) use table::{Facts, Table};
