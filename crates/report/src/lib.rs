//! Results as tables, CSV, plots, board pictures and HTML pages, and the files that they go to.
//!
//! ```
//! use tetrarch_report::{Facts, Page};
//!
//! let facts = Facts(vec![("games", "200".to_owned())]);
//! let page = Page::new("Othello", "new against <old>".to_owned(), "A is stronger.", &facts);
//! assert!(page.finish().contains("new against &lt;old&gt;"));
//! ```

mod checksum_list;
mod diagram;
mod output;
mod page;
mod plot;
mod table;
mod text;

pub use checksum_list::ChecksumList;
pub use diagram::diagram;
pub use output::Output;
pub use page::Page;
pub use plot::{Bar, Plot};
pub use table::{Facts, Table};
pub use text::sanitize;
