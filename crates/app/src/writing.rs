//! Writing games in any of their formats, to memory or to a file.

use std::collections::BTreeMap;
use std::path::Path;

use tetrarch_core::{Error, GameRecord, Result};
use tetrarch_files::{Claim, Replacement};
use tetrarch_records::{Format, Writer};

use crate::entry::GameEntry;

const TRACE: &str = "trace";

/// Turns games into the bytes of one file, and counts what its format cannot hold.
pub struct GameWriter {
    game: GameEntry,
    target: WriterTarget,
}

enum WriterTarget {
    Records(Format, Box<Writer>),
    Traces { games: u64, lost: BTreeMap<&'static str, u64> },
}

impl GameWriter {
    /// A writer of the format that has this name or extension.
    pub fn new(game: &GameEntry, format: &str) -> Result<Self> {
        if game.profile().has_traces() && format == TRACE {
            return Ok(Self::of_traces(game));
        }
        let format = game.format(format)?;
        let target = WriterTarget::Records(format, Box::new(Writer::new(format)));
        Ok(Self { game: game.clone(), target })
    }

    /// A writer of traces.
    pub fn of_traces(game: &GameEntry) -> Self {
        Self {
            game: game.clone(),
            target: WriterTarget::Traces { games: 0, lost: BTreeMap::new() },
        }
    }

    /// The name of its format.
    pub fn format(&self) -> &'static str {
        match self.target {
            WriterTarget::Records(format, _) => format.name(),
            WriterTarget::Traces { .. } => TRACE,
        }
    }

    fn records(&self) -> Option<&Writer> {
        match &self.target {
            WriterTarget::Records(_, writer) => Some(writer),
            WriterTarget::Traces { .. } => None,
        }
    }

    /// The bytes of one game, or why the format cannot hold it at all.
    pub fn add(&mut self, record: &GameRecord) -> Result<Vec<u8>> {
        let (games, lost) = match &mut self.target {
            WriterTarget::Records(_, writer) => return self.game.write(writer, record),
            WriterTarget::Traces { games, lost } => (games, lost),
        };
        let lines = self.game.trace(record, self.game.trace_header(record)?)?;
        // Nothing would tell where one game of several lines ends.
        if *games > 0 && lines.len() > 1 {
            return Err(Error::input(format!("a trace of {} holds one game", self.game.name())));
        }
        *games += 1;
        let details = &record.details;
        let parts = [
            ("names", details.players.iter().any(|name| !name.is_empty())),
            ("dates", !details.date.is_empty()),
            ("events", !details.event.is_empty()),
            ("forfeits", record.result.forfeit.is_some()),
        ];
        for (what, _) in parts.into_iter().filter(|(_, is_there)| *is_there) {
            *lost.entry(what).or_default() += 1;
        }
        Ok(lines.iter().map(|line| format!("{line}\n")).collect::<String>().into_bytes())
    }

    /// What stands before the games so far. Its length never changes, and in text it is empty.
    pub fn header(&self) -> Vec<u8> {
        self.records().map(Writer::header).unwrap_or_default()
    }

    /// What the format could not hold, each with the number of games that lost it.
    pub fn lost(&self) -> Vec<(&str, u64)> {
        match &self.target {
            WriterTarget::Records(_, writer) => writer.lost().collect(),
            WriterTarget::Traces { lost, .. } => {
                lost.iter().map(|(&what, &games)| (what, games)).collect()
            }
        }
    }

    /// The same for what was never read, such as komi.
    pub fn unread(&self) -> Vec<(&str, u64)> {
        self.records().into_iter().flat_map(Writer::unread).collect()
    }

    fn name_files(&self) -> Vec<(&'static str, Vec<u8>)> {
        self.records().map(Writer::name_files).unwrap_or_default()
    }
}

/// A file of games that appears whole or not at all, with the files that belong beside it.
pub struct RecordFile {
    contents: Replacement,
    /// The file of games first.
    claims: Vec<Claim>,
}

impl RecordFile {
    /// Begins the file. `claim` takes it, and then each that belongs beside it.
    pub fn create(
        path: &Path,
        writer: &GameWriter,
        claim: &dyn Fn(&Path) -> Result<Claim>,
    ) -> Result<Self> {
        let beside: Vec<_> = writer
            .name_files()
            .iter()
            .map(|(extension, _)| path.with_extension(extension))
            .collect();
        if beside.iter().any(|other| other == path) {
            let cause = "is the name of a file that belongs beside it";
            return Err(Error::input(cause).at(path.display()));
        }
        let mut claims = vec![claim(path)?];
        for other in &beside {
            claims.push(claim(other)?);
        }
        let mut contents = claims[0].begin()?;
        contents.write(&writer.header())?;
        Ok(Self { contents, claims })
    }

    /// Appends what [`GameWriter::add`] returned.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.contents.write(bytes)
    }

    /// Puts the files in their places, and returns their names.
    pub fn finish(self, writer: &GameWriter) -> Result<Vec<String>> {
        for (claim, (_, bytes)) in self.claims[1..].iter().zip(writer.name_files()) {
            claim.write(&bytes)?;
        }
        self.claims[0].finish(self.contents, &writer.header())?;
        Ok(self.claims.iter().map(|claim| claim.path().display().to_string()).collect())
    }
}
