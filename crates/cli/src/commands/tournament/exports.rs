//! The files that a tournament's results go to.

use std::path::PathBuf;

use tetrarch_core::Result;
use tetrarch_core::text::counted;
use tetrarch_report::sanitize;
use tetrarch_report::tournament::{Feedback, Marks, Sheets, Site, SiteSources};
use tetrarch_tournament::{Tournament, TournamentConfig};

use crate::console::Console;

#[derive(Debug, clap::Args)]
pub(super) struct ExportFlags {
    /// Write the standings as CSV, and beside them NAME-cross.csv and NAME-faults.csv
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Write a static site into this folder, with standings and replays
    #[arg(long, value_name = "FOLDER")]
    site: Option<PathBuf>,

    /// Put the entries' logs, error messages and notes on the site too, for anyone to read
    #[arg(long, requires = "site")]
    publish_logs: bool,

    /// Write each student's mark as CSV, by the file's [[marks]]
    #[arg(long, value_name = "FILE")]
    marks: Option<PathBuf>,

    /// Write a private archive for each team into this folder, with its own logs, times and replays
    #[arg(long, value_name = "FOLDER")]
    feedback: Option<PathBuf>,

    /// Replace files that an earlier run did not write, or that have been edited since
    #[arg(long)]
    force: bool,
}

pub(super) struct Exports {
    /// Before the site, whose folder they may lie in.
    sheets: Option<Sheets>,
    site: Option<Site>,
    marks: Option<Marks>,
    feedback: Option<Feedback>,
}

impl Exports {
    /// Takes the files before any game is played.
    pub fn claim(flags: &ExportFlags, config: &TournamentConfig) -> Result<Self> {
        let site = |folder| Site::claim(folder, flags.publish_logs, flags.force);
        let site = flags.site.as_deref().map(site).transpose()?;
        if let Some(site) = &site {
            flags
                .marks
                .iter()
                .chain(&flags.feedback)
                .try_for_each(|it| site.check_is_outside(it))?;
        }
        let sheets = |path| Sheets::claim(path, config, flags.force);
        let marks = |path| Marks::claim(path, config, flags.force);
        let feedback = |folder| Feedback::claim(folder, flags.force);
        Ok(Self {
            sheets: flags.csv.as_deref().map(sheets).transpose()?,
            site,
            marks: flags.marks.as_deref().map(marks).transpose()?,
            feedback: flags.feedback.as_deref().map(feedback).transpose()?,
        })
    }

    pub fn has_site(&self) -> bool {
        self.site.is_some()
    }

    pub fn write(
        self,
        sources: &SiteSources,
        tournament: &Tournament,
        console: &Console,
    ) -> Result<()> {
        if let Some(sheets) = self.sheets {
            // What lies in the site's folder is published with it.
            let files = match self.site.as_ref().filter(|site| sheets.is_within(site.path())) {
                Some(site) => sheets.write(&site.results(sources)?)?,
                None => sheets.write(sources.results)?,
            };
            files.iter().try_for_each(|file| console.say(format_args!("Wrote {file}.")))?;
        }
        if let Some(site) = self.site {
            let index = site.path().join("index.html");
            if site.write(sources)? {
                console.say(sanitize(&format!("Wrote the site; open {}.", index.display())))?;
            }
        }
        if let Some(feedback) = self.feedback
            && let Some(bundles) = feedback.write(sources)?
        {
            console.say(format_args!("Wrote feedback for {}.", counted(bundles as u64, "team")))?;
        }
        let Some(marks) = self.marks else { return Ok(()) };
        let files = marks.write(sources.results, sources.config, tournament)?;
        files.iter().try_for_each(|file| console.say(format_args!("Wrote {file}.")))
    }
}
