//! Tuned numbers with names and ranges, which options can set and a tuner can list.

use std::ops::RangeInclusive;

use crate::{Options, Result};

/// One tuned number of a [`Parameters`] struct.
#[derive(Debug)]
pub struct Parameter<'a> {
    /// Its name as a player's option.
    pub name: &'static str,
    /// The values that it may take.
    pub range: RangeInclusive<f32>,
    /// Its place in the struct.
    pub value: &'a mut f32,
}

/// A struct of tuned numbers. Declare one with [`parameters!`](crate::parameters!).
pub trait Parameters: Default {
    /// Every number in the struct.
    fn entries(&mut self) -> Vec<Parameter<'_>>;

    /// The defaults, but for those that `options` sets.
    fn from_options(options: &mut Options) -> Result<Self> {
        let mut parameters = Self::default();
        for Parameter { name, range, value } in parameters.entries() {
            *value = options.number(name, range)?.unwrap_or(*value);
        }
        Ok(parameters)
    }
}

/// Declares a struct of `f32` fields, each with its default and range.
///
/// ```
/// tetrarch_core::parameters! {
///     /// How boldly to prune.
///     pub struct Pruning {
///         /// In discs.
///         margin = 1.5, 0.0..=10.0;
///     }
/// }
/// assert_eq!(Pruning::default().margin, 1.5);
/// ```
#[macro_export]
macro_rules! parameters {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident {
        $($(#[$field_doc:meta])* $field:ident = $default:expr, $range:expr;)*
    }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq)]
        $visibility struct $name {
            $($(#[$field_doc])* pub $field: f32,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $crate::Parameters for $name {
            fn entries(&mut self) -> Vec<$crate::Parameter<'_>> {
                vec![$($crate::Parameter {
                    name: stringify!($field),
                    range: $range,
                    value: &mut self.$field,
                },)*]
            }
        }
    };
}
