//! `convert`: games in another format.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tetrarch_core::{Error, Result};
use tetrarch_files as files;
use tetrarch_files::Replacement;
use tetrarch_records::{Format, Record, Recorded, Writer};
use tetrarch_report::{Output, sanitize};

use crate::console::{self, Console};
use crate::flags::{GameName, RulesFlags};
use crate::games::Games;
use crate::printing::counted;

#[derive(Debug, clap::Args)]
#[command(
    after_help = "For example:\n  tetrarch convert othello WTH_2021.wtb --output 2021.pgn\n  \
    tetrarch convert loa games.db --id 3 --to sgf"
)]
pub(crate) struct Arguments {
    #[command(flatten)]
    game: GameName,

    /// Games in any format, a match's database, or - for standard input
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
}

#[derive(Debug, clap::Args)]
pub(crate) struct Target {
    /// The file to write games to
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// Their format: moves, pgn or sgf; for othello also obf, ggf, sgf-squares or wthor; for loa also fen [default: by the file's extension]
    #[arg(long, value_name = "FORMAT")]
    pub to: Option<String>,

    /// Replace files that exist
    #[arg(long)]
    pub force: bool,
}

/// Games on their way to a file, or to standard output.
pub(crate) struct Export<'a> {
    pub format: Format,
    writer: Writer,
    file: Option<Replacement>,
    /// The file of games, and then those that belong beside it.
    outputs: Vec<Output>,
    console: &'a Console,
}

/// Fails if writing `path` would destroy the games that are being read.
pub(crate) fn claim(path: PathBuf, source: &Path, may_replace: bool) -> Result<Output> {
    if source != "-" {
        files::add_input(source)?;
    }
    Output::claim(path, may_replace)
}

impl<'a> Export<'a> {
    pub fn new<G: Recorded>(target: &Target, source: &Path, console: &'a Console) -> Result<Self> {
        let path = target.output.as_deref().filter(|path| *path != "-");
        let extension = path.and_then(Path::extension).map(|extension| extension.to_string_lossy());
        let name = target.to.as_deref().or(extension.as_deref());
        let name =
            name.ok_or_else(|| Error::input("name a format with --to, or a file with --output"))?;
        let format = Format::named::<G>(name).map_err(|error| error.at("--to"))?;
        let writer = Writer::new(format);
        let Some(path) = path else {
            if console.json || !writer.header().is_empty() {
                let what = if console.json { "--json".to_owned() } else { format.to_string() };
                return Err(Error::input(format!("{what} needs a file to write to; add --output")));
            }
            // What `>>` adds would be read in its turn, without end.
            if files::is_standard_output(source) {
                let cause = "is being read, so it cannot be standard output too";
                return Err(Error::input(cause).at(source.display()));
            }
            return Ok(Self { format, writer, outputs: Vec::new(), file: None, console });
        };
        let beside: Vec<_> =
            writer.companions().iter().map(|(it, _)| path.with_extension(it)).collect();
        if beside.iter().any(|companion| companion == path) {
            return Err(
                Error::input("is the name of a file that belongs beside it").at(path.display())
            );
        }
        let paths = [path.to_owned()].into_iter().chain(beside);
        let outputs: Vec<_> =
            paths.map(|path| claim(path, source, target.force)).collect::<Result<_>>()?;
        let mut file = outputs[0].begin()?;
        file.write(&writer.header())?;
        Ok(Self { format, writer, outputs, file: Some(file), console })
    }

    pub fn add<G: Recorded>(&mut self, record: &Record<G>) -> Result<()> {
        let bytes = self.writer.add(record)?;
        match &mut self.file {
            Some(file) => file.write(&bytes),
            None => self.console.print(String::from_utf8_lossy(&bytes)),
        }
    }

    /// Says what was lost, and returns that and the names of the files.
    pub fn finish(self) -> Result<(Value, Vec<String>)> {
        if let (Some(file), [games, beside @ ..]) = (self.file, &self.outputs[..]) {
            for (output, (_, bytes)) in beside.iter().zip(self.writer.companions()) {
                output.finish(output.begin()?, &bytes)?;
            }
            games.finish(file, &self.writer.header())?;
        }
        let (lost, unread): (Vec<_>, Vec<_>) =
            (self.writer.lost().collect(), self.writer.unread().collect());
        let cannot = format!("the format {} cannot hold", self.format);
        for (heading, parts) in
            [(cannot.as_str(), &lost), ("not read, and so not written", &unread)]
        {
            let parts: Vec<_> = parts
                .iter()
                .map(|(what, games)| format!("{what} ({})", counted(*games, "game")))
                .collect();
            if !parts.is_empty() {
                console::note(sanitize(&format!("note: {heading}: {}", parts.join(", "))));
            }
        }
        Ok((
            lost.into_iter().chain(unread).collect(),
            self.outputs.iter().map(ToString::to_string).collect(),
        ))
    }
}

pub(crate) fn run<G: Recorded>(arguments: &Arguments, console: &Console) -> Result<()> {
    let mut export = Export::new::<G>(&arguments.target, &arguments.file, console)?;
    let stop = console.stop();
    let account = Games::new(&arguments.file, &arguments.rules).each::<G>(
        arguments.id,
        &mut |mut record| {
            record.truncate(arguments.ply.unwrap_or(usize::MAX));
            export.add(&record)?;
            Ok(if stop.is_raised() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        },
    )?;
    if stop.is_raised() {
        return Ok(());
    } else if account.done > 0 {
        let (format, (lost, files)) = (export.format.to_string(), export.finish()?);
        let json = json!({ "games": account.done, "errors": account.refused, "format": format, "files": files, "lost": lost });
        if !files.is_empty() {
            console.report(
                &json,
                format_args!("Wrote {} to {}.", counted(account.done, "game"), files.join(", ")),
            )?;
        }
    }
    account.conclude()
}
