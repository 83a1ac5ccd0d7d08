//! Results as tables, CSV, plots, board pictures and HTML pages, and the files that they go to:
//! of games, reviews, matches, experiments and tournaments.
//!
//! ```
//! use tetrarch_report::{Facts, Page};
//!
//! let facts = Facts(vec![("games", "200".to_owned())]);
//! let page = Page::new("Othello", "new against <old>".to_owned(), "A is stronger.", &facts);
//! assert!(page.finish().contains("new against &lt;old&gt;"));
//! ```

mod ablation;
mod checksum_list;
pub mod diagnosis;
mod json;
pub mod matches;
mod output;
mod page;
mod plot;
pub mod record;
mod review;
pub mod svg;
mod table;
mod text;
pub mod tournament;
mod tuning;

pub use ablation::AblationSummary;
use checksum_list::ChecksumList;
pub use json::{CertaintyJson, OrderedMap};
pub use output::Output;
pub use page::Page;
pub use plot::{Bar, Plot};
pub use review::{ReviewReport, SummaryReport};
pub use table::{Facts, Table};
pub use text::sanitize;
pub use tuning::TuningSummary;
