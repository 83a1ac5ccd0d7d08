//! Numbers and switches with names and ranges, which options set and the lab varies.

use std::ops::RangeInclusive;

use crate::{Error, Options, Result, quoted};

/// The values that a [`Parameter`] takes within its range.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Any number.
    Real,
    /// Whole numbers.
    Whole,
    /// 0 and 1, which are written as these words.
    Switch([&'static str; 2]),
}

/// One thing about a player that can be tuned or switched off.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name as an option.
    pub name: String,
    /// A line of help, or nothing.
    pub meaning: String,
    /// The player's value.
    pub value: f64,
    /// The values that it may take.
    pub range: RangeInclusive<f64>,
    /// Which of those.
    pub kind: Kind,
    /// A change that costs a few Elo. The tuner tries changes of this size.
    pub step: f64,
    /// Whether the player's evaluation is linear in it, so that it can be fitted.
    pub is_weight: bool,
    /// Whether it is tuned only when it is asked for by name.
    pub is_fixed: bool,
    /// The value that switches it off.
    pub off: Option<f64>,
    /// The value that switches it on, where it starts off.
    pub on: Option<f64>,
    /// In a piece-square table: the table's name, and the columns and rows that have this value.
    pub squares: Option<(&'static str, Vec<[u8; 2]>)>,
}

impl Parameter {
    /// A real number.
    pub fn new(name: impl Into<String>, value: f64, range: RangeInclusive<f64>) -> Self {
        let span = range.end() - range.start();
        Self {
            name: name.into(),
            meaning: String::new(),
            value,
            range,
            kind: Kind::Real,
            step: (0.3 * value.abs()).max(span / 100.0).min(span / 6.0),
            is_weight: false,
            is_fixed: false,
            off: None,
            on: None,
            squares: None,
        }
    }

    /// A choice between two words, of which the first means off.
    pub fn switch(name: impl Into<String>, is_on: bool, words: [&'static str; 2]) -> Self {
        let number = Self::new(name, is_on.into(), 0.0..=1.0).step(0.5).variation(0.0, 1.0);
        Self { kind: Kind::Switch(words), ..number }
    }

    /// The same, with a line of help.
    #[must_use]
    pub fn meaning(self, text: &str) -> Self {
        Self { meaning: text.trim().to_owned(), ..self }
    }

    /// The same, in whole numbers.
    #[must_use]
    pub fn whole(self) -> Self {
        Self { kind: Kind::Whole, step: self.step.max(0.5), ..self }
    }

    /// The same, with a [`step`](#structfield.step) of its own.
    #[must_use]
    pub fn step(self, step: f64) -> Self {
        Self { step, ..self }
    }

    /// The same, as a number in which the evaluation is linear.
    #[must_use]
    pub fn weight(self) -> Self {
        Self { is_weight: true, ..self }
    }

    /// The same, as the weight of a feature, which 0 leaves out.
    #[must_use]
    pub fn feature(self) -> Self {
        self.weight().off(0.0)
    }

    /// The same, left alone unless it is asked for by name.
    #[must_use]
    pub fn fixed(self) -> Self {
        Self { is_fixed: true, ..self }
    }

    /// The same, with a value that switches it off.
    #[must_use]
    pub fn off(self, value: f64) -> Self {
        Self { off: Some(value), ..self }
    }

    /// The same, with values that switch it off and on.
    #[must_use]
    pub fn variation(self, off: f64, on: f64) -> Self {
        Self { off: Some(off), on: Some(on), ..self }
    }

    /// The same, as the value of some squares of a table, counted from the top left.
    #[must_use]
    pub fn on_squares(self, table: &'static str, squares: Vec<[u8; 2]>) -> Self {
        Self { squares: Some((table, squares)), ..self }
    }

    /// The nearest value that it can take.
    pub fn nearest(&self, value: f64) -> f64 {
        let value = if self.kind == Kind::Real { value } else { value.round() };
        // Adding zero turns a negative zero into a plain one.
        value.clamp(*self.range.start(), *self.range.end()) + 0.0
    }

    /// A value as an option has it.
    pub fn text(&self, value: f64) -> String {
        match self.kind {
            Kind::Switch(words) => words[usize::from(value > 0.5)].to_owned(),
            _ => value.to_string(),
        }
    }

    /// Reads a value, which must be one that it can take.
    pub fn parse(&self, text: &str) -> Result<f64> {
        let text = text.trim();
        let least = self.range.start();
        let most = self.range.end();
        let number = || text.parse().ok().filter(|&number| self.nearest(number) == number);
        let (value, expected) = match self.kind {
            Kind::Real => (number(), format!("a finite number from {least} to {most}")),
            Kind::Whole => (number(), format!("a whole number from {least} to {most}")),
            Kind::Switch(words) => {
                let own = words.iter().position(|word| word.eq_ignore_ascii_case(text));
                let is_plain = parse_switch(words[0]).is_some();
                let is_on = own.map(|place| place == 1).or(parse_switch(text).filter(|_| is_plain));
                let [first, second] = if is_plain { [words[1], words[0]] } else { words };
                (is_on.map(f64::from), format!("{first} or {second}"))
            }
        };
        value.ok_or_else(|| Error::input(format!("expected {expected}, not {}", quoted(text))))
    }
}

pub(crate) fn parse_switch(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "on" | "true" | "yes" | "1" => Some(true),
        "off" | "false" | "no" | "0" => Some(false),
        _ => None,
    }
}

/// Whether the option `book` turns the built-in book on or off. Any other text gives nothing.
pub fn parse_book_switch(text: &str) -> Option<bool> {
    parse_switch(text).or(text.eq_ignore_ascii_case("none").then_some(false))
}

/// A struct of tuned numbers. Declare one with [`parameters!`](crate::parameters!).
pub trait Parameters: Default {
    /// The defaults, but for those that `options` sets.
    fn from_options(options: &mut Options) -> Result<Self>;
}

/// Declares a struct of `f32` fields, each with its default, its range, and any of the marks that
/// a [`Parameter`] takes. A player that reads one from its options can be tuned.
///
/// ```
/// tetrarch_core::parameters! {
///     /// How boldly to prune.
///     pub struct Pruning {
///         /// In discs.
///         margin = 1.5, 0.0..=10.0;
///         /// The deepest search that is pruned.
///         plies = 4.0, 0.0..=8.0, whole(), off(0.0);
///     }
/// }
/// assert_eq!(Pruning::default().margin, 1.5);
/// ```
#[macro_export]
macro_rules! parameters {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident {
        $($(#[doc = $meaning:literal])*
        $field:ident = $default:expr, $range:expr $(, $mark:ident($($value:expr),*))*;)*
    }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq)]
        $visibility struct $name {
            $($(#[doc = $meaning])* pub $field: f32,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $crate::Parameters for $name {
            fn from_options(options: &mut $crate::Options) -> $crate::Result<Self> {
                Ok(Self { $($field: options.parameter(
                    $crate::Parameter::new(stringify!($field), $default, $range)
                        .meaning(concat!($($meaning),*))
                        $(.$mark($($value),*))*
                )? as f32,)* })
            }
        }
    };
}
