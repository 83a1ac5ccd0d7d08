//! A tournament's results as tables, spreadsheets, marks, a static site, and feedback for each team.

mod feedback;
mod history;
mod marks;
mod pages;
mod redaction;
mod results;
mod sheets;
mod site;
mod updated_files;

pub use feedback::Feedback;
pub use marks::Marks;
pub use results::{KnockoutRow, Results};
pub use sheets::Sheets;
pub use site::{Site, SiteSources};
