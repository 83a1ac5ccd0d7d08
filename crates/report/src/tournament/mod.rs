//! A tournament's results as tables, spreadsheets and a static site.

mod pages;
mod results;
mod sheets;
mod site;

pub use results::Results;
pub use sheets::Sheets;
pub use site::{Site, SiteSources};
