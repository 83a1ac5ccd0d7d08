//! `classic`'s piece-square tables, and the options that set them.

use std::path::Path;

use tetrarch_core::{Error, Options, Result, text, weights_file};
use tetrarch_files as files;
use toml::Value;

use super::settings::number;
use crate::square::BoardSize;

pub(super) const KEYS: [&str; 2] = ["table_8x8", "table_6x6"];
const MAX_MEGABYTES: u64 = 1;

/// The upper left quarter of each default table.
const QUARTERS: [[[f64; 4]; 4]; 2] = [
    [[-80., -25., -20., -20.], [-25., 10., 10., 10.], [-20., 10., 25., 25.], [-20., 10., 25., 50.]],
    [[-80., -25., -20., 0.], [-25., 10., 25., 0.], [-20., 25., 50., 0.], [0.; 4]],
];

/// For each size of board, by square.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct PieceSquareTables(pub [[f64; 64]; 2]);

/// How far a square is from the nearest edge, and from the nearest edge at right angles to that.
fn folded(size: BoardSize, square: usize) -> [usize; 2] {
    let [file, rank] = [square % 8, square / 8].map(|line| line.min(size.width() - 1 - line));
    [file.min(rank), file.max(rank)]
}

fn squares(size: BoardSize) -> impl Iterator<Item = usize> {
    size.squares().into_iter()
}

fn parse_number(text: &str) -> Result<f64> {
    number("", 0.0, 0.0).parse(text)
}

impl Default for PieceSquareTables {
    fn default() -> Self {
        let mut tables = [[0.0; 64]; 2];
        for size in BoardSize::BOTH {
            for square in squares(size) {
                let [near, far] = folded(size, square);
                tables[size as usize][square] = QUARTERS[size as usize][near][far];
            }
        }
        Self(tables)
    }
}

impl PieceSquareTables {
    /// The defaults, changed by whole tables and then by squares.
    pub fn from_options(options: &mut Options) -> Result<Self> {
        let mut tables = Self::default();
        for (key, size) in KEYS.into_iter().zip(BoardSize::BOTH) {
            options.parsed(key, |text| {
                parse_rows(text, size.width()).map(|it| tables.set(size, &it))
            })?;
        }
        options.parsed("table", |path| {
            let text = files::read_text(Path::new(path), MAX_MEGABYTES)?;
            tables.read_plain(&text).map_err(|error| error.at(path))
        })?;
        for size in BoardSize::BOTH {
            for near in 0..size.width() / 2 {
                for far in near..size.width() / 2 {
                    tables.read_square(options, size, [near, far])?;
                }
            }
        }
        Ok(tables)
    }

    /// A square and its mirror images are one parameter, such as `table_8x8_b1`.
    fn read_square(
        &mut self,
        options: &mut Options,
        size: BoardSize,
        place: [usize; 2],
    ) -> Result<()> {
        let table = &mut self.0[size as usize];
        let key = KEYS[size as usize];
        let images: Vec<_> = squares(size).filter(|&it| folded(size, it) == place).collect();
        let name = format!("{key}_{}{}", char::from(b'a' + place[1] as u8), place[0] + 1);
        let is_given = options.get(&name).is_some();
        let first = table[images[0]];
        let mean =
            first + images.iter().map(|&it| table[it] - first).sum::<f64>() / images.len() as f64;
        let cells = images.iter().map(|it| [it % 8, size.width() - 1 - it / 8].map(|it| it as u8));
        let parameter = number(&name, mean, 10.0).weight().on_squares(key, cells.collect());
        let value = options.parameter(parameter.meaning("that square and its mirror images"))?;
        if is_given {
            for square in images {
                table[square] = value;
            }
        }
        Ok(())
    }

    /// Takes a table's values, from the top left.
    fn set(&mut self, size: BoardSize, values: &[f64]) {
        for (rank, row) in values.chunks(size.width()).rev().enumerate() {
            self.0[size as usize][8 * rank..][..row.len()].copy_from_slice(row);
        }
    }

    /// Reads numbers between spaces or commas. Their count says which board they are for.
    fn read_plain(&mut self, text: &str) -> Result<()> {
        let mut values = Vec::new();
        for (number, line) in text::content_lines(text) {
            let words = line.split(|letter: char| letter.is_whitespace() || ",;".contains(letter));
            for word in words.filter(|word| !word.is_empty()) {
                values
                    .push(parse_number(word).map_err(|error| error.at(format!("line {number}")))?);
            }
        }
        let Some(size) =
            BoardSize::BOTH.into_iter().find(|size| size.width().pow(2) == values.len())
        else {
            return Err(Error::input(format!(
                "a table has 64 numbers, or 36 for 6x6, not {}",
                values.len()
            )));
        };
        self.set(size, &values);
        Ok(())
    }
}

/// Reads a TOML list of rows, or one list of all the numbers.
fn parse_rows(text: &str, width: usize) -> Result<Vec<f64>> {
    let wrong = |found: String| {
        Err(Error::input(format!("expected {width} rows of {width} numbers, but {found}")))
    };
    let Ok(Value::Array(items)) = text.parse() else { return wrong("this is no list".to_owned()) };
    let mut values = Vec::new();
    for (number, item) in (1..).zip(&items) {
        let row = match item.as_array() {
            Some(row) if row.len() != width => {
                return wrong(format!("row {number} has {}", row.len()));
            }
            row => row.map_or(std::slice::from_ref(item), Vec::as_slice),
        };
        for value in row {
            values.push(parse_number(&weights_file::plain(value))?);
        }
    }
    if values.len() == width * width {
        Ok(values)
    } else {
        wrong(format!("there are {} numbers", values.len()))
    }
}
