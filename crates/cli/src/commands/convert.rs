//! `convert`: games in another format.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use serde::Serialize;
use tetrarch_app::{GameEntry, GameWriter, RecordFile};
use tetrarch_core::text::counted;
use tetrarch_core::{Error, GameRecord, Result};
use tetrarch_files as files;
use tetrarch_files::Claim;
use tetrarch_report::{OrderedMap, sanitize};

use crate::console::{self, Console};
use crate::flags::filter::FilterFlags;
use crate::flags::{GameName, RulesFlags};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "For example:\n  tetrarch convert othello WTH_2021.wtb --output 2021.pgn\n  \
    tetrarch convert loa games.db --id 3 --to sgf"
)]
pub(crate) struct ConvertArguments {
    #[command(flatten)]
    game: GameName,

    /// Games in any format, a folder of them, a match's database, or - for standard input
    file: PathBuf,

    #[command(flatten)]
    target: Target,

    /// Only this game, as replay numbers them
    #[arg(long, value_name = "N")]
    id: Option<u64>,

    /// Only this many moves of each game, passes included
    #[arg(long, value_name = "N")]
    ply: Option<usize>,

    #[command(flatten)]
    rules: RulesFlags,

    #[command(flatten)]
    filter: FilterFlags,
}

#[derive(Debug, clap::Args)]
pub(crate) struct Target {
    /// The file to write games to
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// Their format, if not that of the file's extension
    #[arg(long, value_name = "FORMAT")]
    pub to: Option<String>,

    /// Replace files that exist
    #[arg(long)]
    pub force: bool,
}

/// Games on their way to a file, or to standard output.
pub(crate) struct Export<'a> {
    pub writer: GameWriter,
    file: Option<RecordFile>,
    console: &'a Console,
}

#[derive(Serialize)]
struct ConversionJson<'a> {
    games: u64,
    errors: u64,
    format: &'static str,
    files: &'a [String],
    lost: OrderedMap<u64>,
}

/// Fails if writing `path` would destroy the games that are being read.
pub(crate) fn claim(path: &Path, source: &Path, may_replace: bool) -> Result<Claim> {
    if source != "-" {
        files::add_input(source)?;
    }
    let mut claim = Claim::new(path)?;
    if may_replace {
        claim.allow_any();
    }
    claim.check().map(|()| claim)
}

impl<'a> Export<'a> {
    pub fn new(
        game: &GameEntry,
        target: &Target,
        source: &Path,
        console: &'a Console,
    ) -> Result<Self> {
        let path = target.output.as_deref().filter(|path| *path != "-");
        let extension = path.and_then(Path::extension).map(|extension| extension.to_string_lossy());
        let name = target.to.as_deref().or(extension.as_deref());
        let name =
            name.ok_or_else(|| Error::input("name a format with --to, or a file with --output"))?;
        let writer = GameWriter::new(game, name).map_err(|error| error.at("--to"))?;
        if let Some(path) = path {
            let file =
                RecordFile::create(path, &writer, &|path| claim(path, source, target.force))?;
            return Ok(Self { writer, file: Some(file), console });
        } else if console.json || !writer.header().is_empty() {
            let what = if console.json { "--json" } else { writer.format() };
            return Err(Error::input(format!("{what} needs a file to write to; add --output")));
        } else if files::is_standard_output(source) {
            // What `>>` adds would be read in its turn, without end.
            let cause = "is being read, so it cannot be standard output too";
            return Err(Error::input(cause).at(source.display()));
        }
        Ok(Self { writer, file: None, console })
    }

    pub fn has_file(&self) -> bool {
        self.file.is_some()
    }

    pub fn add(&mut self, record: &GameRecord) -> Result<()> {
        let bytes = self.writer.add(record)?;
        match &mut self.file {
            Some(file) => file.write(&bytes),
            None => self.console.print(String::from_utf8_lossy(&bytes)),
        }
    }

    /// Says what was lost, and returns the names of the files.
    pub fn finish(&mut self) -> Result<Vec<String>> {
        let writer = &self.writer;
        let files = self.file.take().map_or(Ok(Vec::new()), |file| file.finish(writer))?;
        let cannot = format!("the format {} cannot hold", writer.format());
        for (heading, parts) in
            [(cannot.as_str(), writer.lost()), ("not read, and so not written", writer.unread())]
        {
            let part = |(what, games): (&str, u64)| format!("{what} ({})", counted(games, "game"));
            let parts: Vec<_> = parts.into_iter().map(part).collect();
            if !parts.is_empty() {
                console::notify(&format!("note: {heading}: {}", parts.join(", ")));
            }
        }
        Ok(files.iter().map(|name| sanitize(name)).collect())
    }
}

pub(crate) fn run(game: &GameEntry, arguments: &ConvertArguments, console: &Console) -> Result<()> {
    let mut file = arguments.rules.open(game, &arguments.file)?;
    file.mark_as_input()?;
    let mut export = Export::new(game, &arguments.target, &arguments.file, console)?;
    let stop = console.stop();
    file.select(&arguments.filter.filter(game)?)?;
    let report = file.each(arguments.id, &mut |mut record| {
        record.truncate(arguments.ply.unwrap_or(usize::MAX));
        export.add(&record)?;
        Ok(if stop.is_raised() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    if stop.is_raised() {
        return Ok(());
    }
    let files = if report.done > 0 { export.finish()? } else { Vec::new() };
    if !files.is_empty() {
        let writer = &export.writer;
        let json = ConversionJson {
            games: report.done,
            errors: report.refused,
            format: writer.format(),
            files: &files,
            lost: writer.lost().into_iter().chain(writer.unread()).collect(),
        };
        console.report(
            &json,
            format_args!("Wrote {} to {}.", counted(report.done, "game"), files.join(", ")),
        )?;
    }
    report.conclude()
}
