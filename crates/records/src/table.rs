//! CSV and TSV: a game in each row, under a header that names a column of moves.

use csv::{ByteRecord, ReaderBuilder};
use tetrarch_core::text::decode;
use tetrarch_core::{Error, Result};

use crate::Recorded;
use crate::draft::Draft;
use crate::key_values::Field;
use crate::movetext::Movetext;
use crate::source::TextSource;

pub(crate) struct TableHeader {
    separator: u8,
    /// Each with what it means, if that is known.
    columns: Vec<(String, Option<Field>)>,
}

fn csv_reader<R: std::io::Read>(input: R, separator: u8) -> csv::Reader<R> {
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(input)
}

impl TableHeader {
    pub fn parse<G: Recorded>(line: &str) -> Option<Self> {
        b"\t,;|".iter().filter(|separator| line.as_bytes().contains(separator)).find_map(
            |&separator| {
                let names = csv_reader(line.as_bytes(), separator).into_records().next()?.ok()?;
                let names = names.iter().map(|name| name.trim().trim_matches('"'));
                let columns: Vec<_> =
                    names.map(|name| (name.to_owned(), Field::named::<G>(name))).collect();
                columns
                    .iter()
                    .any(|(_, field)| *field == Some(Field::Moves))
                    .then_some(Self { separator, columns })
            },
        )
    }

    fn draft<G: Recorded>(&self, cells: &[String]) -> Result<Draft> {
        let mut draft = Draft::of_format("csv");
        let mut moves = Vec::new();
        if cells.iter().skip(self.columns.len()).any(|cell| !cell.is_empty()) {
            let separator = char::from(self.separator);
            let cause = format!(
                "has more cells than the header; put quotes around a cell that holds {separator:?}"
            );
            return Err(Error::input(cause));
        }
        for ((name, field), cell) in self.columns.iter().zip(cells) {
            match field {
                // A table may also give their number under that name.
                Some(Field::Moves) if cell.parse::<u32>().is_err() => moves.push(cell),
                Some(Field::Moves) | None => draft.keep(name, cell),
                Some(field) => field.set::<G>(&mut draft, name, cell),
            }
        }
        let text = moves
            .into_iter()
            .find(|cell| !cell.is_empty())
            .map_or("", |cell| cell.trim_matches('"'));
        let text = Movetext::parse::<G>(text, false)?;
        if text.moves == 0 && draft.start.is_none() {
            return Err(Error::input("the row has no moves"));
        }
        if let Some(closing) = &text.closing {
            draft.set_result::<G>(closing);
        }
        Ok(Draft { tokens: text.tokens, resigns: text.resigns, ..draft })
    }
}

/// The rest of a file, after such a header.
pub(crate) struct TableRows<'a> {
    header: TableHeader,
    reader: csv::Reader<TextSource<'a>>,
    /// The lines before the reader's first.
    offset: u64,
    row: ByteRecord,
}

impl<'a> TableRows<'a> {
    pub fn new(header: TableHeader, source: TextSource<'a>) -> Self {
        let offset = source.line - 1;
        Self {
            reader: csv_reader(source, header.separator),
            header,
            offset,
            row: ByteRecord::new(),
        }
    }

    pub fn source(&mut self) -> &mut TextSource<'a> {
        self.reader.get_mut()
    }

    /// The next row that is not empty, with the number of its line.
    pub fn next<G: Recorded>(&mut self) -> Option<(u64, Result<Draft>)> {
        while self.reader.read_byte_record(&mut self.row).ok()? && !self.source().has_failed() {
            self.source().end_record();
            let cells: Vec<_> =
                self.row.iter().map(|cell| decode(cell).trim().to_owned()).collect();
            // Files that were joined have a header each.
            let is_header = cells.iter().eq(self.header.columns.iter().map(|(name, _)| name));
            if !is_header && cells.iter().any(|cell| !cell.is_empty()) {
                let line = self.offset + self.row.position().map_or(0, csv::Position::line);
                return Some((line, self.header.draft::<G>(&cells)));
            }
        }
        None
    }
}
