//! `classic`'s weights and variations, each with one name for options and files alike.

use std::path::Path;

use tetrarch_core::{Error, Options, Result, files, quoted};

use super::features::{DIRECTIONS, NAMES};
use super::file::{self, MAX_MEGABYTES};
use crate::square::Size;

const MAX_NUMBER: f64 = 1e6;

/// The upper left quarter of each default table.
const QUARTERS: [[[f64; 4]; 4]; 2] = [
    [[-80., -25., -20., -20.], [-25., 10., 10., 10.], [-20., 10., 25., 25.], [-20., 10., 25., 50.]],
    [[-80., -25., -20., 0.], [-25., 10., 25., 0.], [-20., 25., 50., 0.], [0.; 4]],
];

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Settings {
    /// In the order of [`NAMES`].
    pub weights: [f64; 6],
    pub is_average: bool,
    pub mobility_capture: f64,
    pub mobility_to_edge: f64,
    pub mobility_along_edge: f64,
    pub connectedness_average: bool,
    pub quads_near_centre: bool,
    pub quads_three: f64,
    pub quads_four: f64,
    pub density_average: bool,
    /// For each size of board, by square.
    pub tables: [[f64; 64]; 2],
}

impl Default for Settings {
    fn default() -> Self {
        let table = |size: Size| {
            let folded = |line: usize| line.min(size.width().saturating_sub(line + 1));
            let on_board = |square: usize| size.squares() >> square & 1 != 0;
            let value =
                |square: usize| QUARTERS[size as usize][folded(square / 8)][folded(square % 8)];
            std::array::from_fn(|square| if on_board(square) { value(square) } else { 0.0 })
        };
        Self {
            weights: [0.07, 0.7, 2.0, 1.8, 0.5, 2.4],
            is_average: false,
            mobility_capture: 1.0,
            mobility_to_edge: 1.0,
            mobility_along_edge: 1.0,
            connectedness_average: false,
            quads_near_centre: false,
            quads_three: 1.0,
            quads_four: 1.0,
            density_average: false,
            tables: Size::BOTH.map(table),
        }
    }
}

pub(super) enum Slot<'a> {
    Number(&'a mut f64),
    Switch(&'a mut bool),
    /// `sum`, or `average` for true.
    Combination(&'a mut bool),
}

pub(super) struct Field<'a> {
    pub name: &'static str,
    pub slot: Slot<'a>,
    pub meaning: &'static str,
}

pub(super) fn parse_number(text: &str) -> Result<f64> {
    let number = text.parse().ok().filter(|number: &f64| number.abs() <= MAX_NUMBER);
    number.ok_or_else(|| {
        Error::input(format!("expected a finite number within ±{MAX_NUMBER}, not {}", quoted(text)))
    })
}

impl Slot<'_> {
    pub fn set(&mut self, text: &str) -> Result<()> {
        let expected = |words| Err(Error::input(format!("expected {words}, not {}", quoted(text))));
        match (self, text.to_lowercase().as_str()) {
            (Self::Number(number), _) => **number = parse_number(text)?,
            (Self::Switch(on), "true" | "yes" | "on" | "1")
            | (Self::Combination(on), "average") => **on = true,
            (Self::Switch(on), "false" | "no" | "off" | "0") | (Self::Combination(on), "sum") => {
                **on = false
            }
            (Self::Switch(_), _) => return expected("true or false"),
            (Self::Combination(_), _) => return expected("sum or average"),
        }
        Ok(())
    }
}

impl Settings {
    /// Everything but the tables.
    #[rustfmt::skip]
    pub fn fields(&mut self) -> [Field<'_>; 15] {
        use Slot::{Combination, Number, Switch};
        let [piece_square, area, mobility, connectedness, quads, density] = &mut self.weights;
        [
            ("piece_square", Number(piece_square), "the sum of the table over a side's pieces"),
            ("area", Number(area), "the smallest rectangle that holds them; less is better"),
            ("mobility", Number(mobility), "its legal moves"),
            ("connectedness", Number(connectedness), "the friendly neighbours of each piece"),
            ("quads", Number(quads), "the 2x2 blocks that hold three or four"),
            ("density", Number(density), "the distances to the centre of mass; less is better"),
            ("combine", Combination(&mut self.is_average), "a weighted \"sum\" or \"average\""),
            ("mobility_capture", Number(&mut self.mobility_capture), "a capture counts this many times over"),
            ("mobility_to_edge", Number(&mut self.mobility_to_edge), "what a move onto an edge counts"),
            ("mobility_along_edge", Number(&mut self.mobility_along_edge), "what a move along one edge counts"),
            ("connectedness_average", Switch(&mut self.connectedness_average), "divide by the number of pieces"),
            ("quads_near_centre", Switch(&mut self.quads_near_centre), "only blocks within 2 of the centre of mass"),
            ("quads_three", Number(&mut self.quads_three), "what a block with three pieces counts"),
            ("quads_four", Number(&mut self.quads_four), "what a full block counts"),
            ("density_average", Switch(&mut self.density_average), "divide by the number of pieces"),
        ]
        .map(|(name, slot, meaning)| Field { name, slot, meaning })
    }

    /// The defaults, changed by a weights file and then by the other options.
    pub fn from_options(mut options: Options) -> Result<Self> {
        let mut settings = Self::default();
        options
            .parsed("weights", |path| read_file(path, |text| file::read(&mut settings, text)))?;
        options.parsed("table", |path| read_file(path, |text| settings.read_plain_table(text)))?;
        for Field { name, mut slot, .. } in settings.fields() {
            options.parsed(name, |text| slot.set(text))?;
        }
        options.parsed("only", |names| settings.keep_only(names))?;
        options.finish()?;
        let total: f64 = settings.weights.iter().map(|weight| weight.abs()).sum();
        // Decimal fractions that cancel seldom do so exactly.
        if settings.is_average && settings.divisor() <= (total * 1e-9).max(f64::MIN_POSITIVE) {
            return Err(Error::input("the weights sum to zero, so they have no average"));
        }
        Ok(settings)
    }

    fn keep_only(&mut self, names: &str) -> Result<()> {
        let given = std::mem::take(&mut self.weights);
        for name in names.split('+').map(str::trim) {
            let index = NAMES.iter().position(|known| known.eq_ignore_ascii_case(name));
            let index = index.ok_or_else(|| {
                let (name, known) = (quoted(name), NAMES.join(", "));
                Error::input(format!("unknown feature {name}; join some of {known} with +"))
            })?;
            self.weights[index] = given[index];
        }
        Ok(())
    }

    /// Takes a table's values, from the top left.
    pub fn set_table(&mut self, size: Size, values: &[f64]) {
        for (rank, row) in values.chunks(size.width()).rev().enumerate() {
            self.tables[size as usize][8 * rank..][..row.len()].copy_from_slice(row);
        }
    }

    /// Reads numbers between spaces or commas. Their count says which board they are for.
    fn read_plain_table(&mut self, text: &str) -> Result<()> {
        let mut values = Vec::new();
        for (number, line) in files::content_lines(text) {
            let words = line.split(|letter: char| letter.is_whitespace() || ",;".contains(letter));
            for word in words.filter(|word| !word.is_empty()) {
                values
                    .push(parse_number(word).map_err(|error| error.at(format!("line {number}")))?);
            }
        }
        let size = Size::BOTH.into_iter().find(|size| size.width().pow(2) == values.len());
        size.map(|size| self.set_table(size, &values)).ok_or_else(|| {
            Error::input(format!("a table has 64 numbers, or 36 for 6x6, not {}", values.len()))
        })
    }

    /// Never negative, so that a positive weight rewards the better direction in an average too.
    fn divisor(&self) -> f64 {
        if self.is_average { self.weights.iter().sum::<f64>().abs() } else { 1.0 }
    }

    /// What each feature adds to the score for each unit of difference.
    pub fn factors(&self) -> [f64; 6] {
        std::array::from_fn(|index| DIRECTIONS[index] * self.weights[index] / self.divisor())
    }
}

fn read_file(path: &str, read: impl FnOnce(&str) -> Result<()>) -> Result<()> {
    let bytes = files::read(Path::new(path), MAX_MEGABYTES)?;
    read(&files::decode_text(&bytes)).map_err(|error| error.at(path))
}
