//! What the games' `classic` players share: a linear evaluation whose weights are options,
//! piece-square tables, features that a user has written, and the fitting of their sum to the
//! search's whole numbers.
//!
//! ```
//! use tetrarch_classic::Quantiser;
//!
//! let quantiser = Quantiser::for_sums_up_to(1000.0);
//! assert_eq!(quantiser.report(quantiser.score(12.5)).units(), 12.5);
//! ```

mod quantiser;
mod tables;
mod user_terms;

pub use quantiser::Quantiser;
pub use tables::{Table, TableShape, read_tables};
use tetrarch_core::{Parameter, weights_file};
pub use user_terms::UserTerms;

const MAX_NUMBER: f64 = 1e6;

/// A weight or a factor, which a tuner changes by `step`.
pub fn number(name: &str, value: f64, step: f64) -> Parameter {
    Parameter::new(name, value, -MAX_NUMBER..=MAX_NUMBER).step(step)
}

/// A weights file for `classic` in the game of that title, without its tables.
pub fn write_weights(
    title: &str,
    parameters: impl IntoIterator<Item = Parameter>,
    user: &UserTerms,
) -> String {
    let heading = format!(
        "Weights for classic, in {title}. Load them with classic:weights=FILE.\n\
        A positive weight rewards the better direction, and 0 leaves a feature out."
    );
    let built_in = parameters.into_iter().filter(|parameter| !user.replaces(&parameter.name));
    let line = |it: Parameter| (it.name.clone(), it.text(it.value), it.meaning);
    let mut lines = Vec::from_iter(built_in.chain(user.parameters()).map(line));
    lines.extend(user.file().map(|file| ("features".to_owned(), file.to_owned(), String::new())));
    weights_file::write(&heading, &lines)
}
