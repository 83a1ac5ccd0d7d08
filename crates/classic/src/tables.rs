//! Piece-square tables, and the options that set them.

use std::path::Path;

use tetrarch_core::{Error, Options, Result, text, weights_file};
use tetrarch_files as files;
use toml::Value;

use crate::number;

const MAX_MEGABYTES: u64 = 1;

/// A value for each square. Square 0 is a1 and 8 is a2, on any size of board.
pub type Table = [f64; 64];

/// The board that a [`Table`] is for.
#[derive(Debug, Clone, Copy)]
pub struct TableShape {
    /// The name of its option.
    pub key: &'static str,
    /// The squares along one edge.
    pub width: usize,
    /// Whether the board is drawn with rank 1 at the top.
    pub starts_with_rank_1: bool,
}

fn parse_number(text: &str) -> Result<f64> {
    number("", 0.0, 0.0).parse(text)
}

impl TableShape {
    /// The table whose upper left quarter that is. Its diagonal mirrors the part above.
    pub fn symmetric(self, quarter: &[[f64; 4]; 4]) -> Table {
        let mut table = [0.0; 64];
        for square in self.squares() {
            let [near, far] = self.folded(square);
            table[square] = quarter[near][far];
        }
        table
    }

    /// The table as an entry of a weights file.
    pub fn write(self, table: &Table) -> String {
        let mut text = format!("\n{} = [\n", self.key);
        for row in 0..self.width {
            let values = &table[8 * self.flipped(row)..][..self.width];
            let values = Vec::from_iter(values.iter().map(|value| format!("{value:>3}")));
            text += &format!("  [{}],\n", values.join(", "));
        }
        text + "]\n"
    }

    /// The rank of a row from the top, or the reverse.
    fn flipped(self, line: usize) -> usize {
        if self.starts_with_rank_1 { line } else { self.width - 1 - line }
    }

    fn squares(self) -> impl Iterator<Item = usize> {
        (0..8 * self.width).filter(move |square| square % 8 < self.width)
    }

    /// How far a square is from the nearest edge, and from the nearest edge at right angles to that.
    fn folded(self, square: usize) -> [usize; 2] {
        let [file, rank] = [square % 8, square / 8].map(|line| line.min(self.width - 1 - line));
        [file.min(rank), file.max(rank)]
    }

    /// Takes a table's values, from the top left.
    fn set(self, table: &mut Table, values: &[f64]) {
        for (row, values) in values.chunks(self.width).enumerate() {
            table[8 * self.flipped(row)..][..values.len()].copy_from_slice(values);
        }
    }

    /// A square and its mirror images are one parameter, such as `table_8x8_b1`.
    fn read_square(
        self,
        table: &mut Table,
        options: &mut Options,
        place: [usize; 2],
    ) -> Result<()> {
        let images: Vec<_> = self.squares().filter(|&it| self.folded(it) == place).collect();
        let name = format!("{}_{}{}", self.key, char::from(b'a' + place[1] as u8), place[0] + 1);
        let is_given = options.get(&name).is_some();
        let first = table[images[0]];
        let mean =
            first + images.iter().map(|&it| table[it] - first).sum::<f64>() / images.len() as f64;
        let cells = images.iter().map(|it| [it % 8, self.flipped(it / 8)].map(|it| it as u8));
        let parameter = number(&name, mean, 10.0).weight().on_squares(self.key, cells.collect());
        let value = options.parameter(parameter.meaning("that square and its mirror images"))?;
        if is_given {
            for square in images {
                table[square] = value;
            }
        }
        Ok(())
    }
}

/// Changes the table of each shape, by options that give whole tables and then by those of squares.
pub fn read_tables(
    options: &mut Options,
    shapes: &[TableShape],
    tables: &mut [Table],
) -> Result<()> {
    for (shape, table) in shapes.iter().zip(&mut *tables) {
        let rows = options.parsed(shape.key, |text| parse_rows(text, shape.width))?;
        shape.set(table, &rows.unwrap_or_default());
    }
    options.parsed("table", |path| {
        let text = files::read_text(Path::new(path), MAX_MEGABYTES)?;
        let (index, values) = parse_plain(&text, shapes).map_err(|error| error.at(path))?;
        shapes[index].set(&mut tables[index], &values);
        Ok(())
    })?;
    for (shape, table) in shapes.iter().zip(tables) {
        for near in 0..shape.width / 2 {
            for far in near..shape.width / 2 {
                shape.read_square(table, options, [near, far])?;
            }
        }
    }
    Ok(())
}

/// Reads numbers between spaces or commas. Their count says which of the shapes they are for.
fn parse_plain(text: &str, shapes: &[TableShape]) -> Result<(usize, Vec<f64>)> {
    let mut values = Vec::new();
    for (number, line) in text::content_lines(text) {
        let words = line.split(|letter: char| letter.is_whitespace() || ",;".contains(letter));
        for word in words.filter(|word| !word.is_empty()) {
            values.push(parse_number(word).map_err(|error| error.at(format!("line {number}")))?);
        }
    }
    if let Some(index) = shapes.iter().position(|shape| shape.width.pow(2) == values.len()) {
        return Ok((index, values));
    }
    let mut counts = format!("{} numbers", shapes[0].width.pow(2));
    for &TableShape { width, .. } in &shapes[1..] {
        counts += &format!(", or {} for {width}x{width}", width * width);
    }
    Err(Error::input(format!("a table has {counts}, not {}", values.len())))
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
