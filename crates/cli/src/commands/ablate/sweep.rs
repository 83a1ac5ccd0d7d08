//! The values of `--sweep`.

use tetrarch_core::{Error, Result};
use tetrarch_lab::AblationKind;

const MAX_VALUES: usize = 100;
/// A range is tried at its ends and between them, in this many steps.
const STEPS: u8 = 6;

pub(super) fn parse(text: &str) -> Result<AblationKind> {
    let (name, values) = text.split_once('=').unwrap_or_default();
    let ends = values.split_once("..").map(|(from, to)| [from.trim(), to.trim()]);
    let mut values = match ends
        .and_then(|ends @ [from, to]| Some((ends, from.parse().ok()?, to.parse().ok()?)))
    {
        Some((ends, from, to)) => {
            spread(from, to, ends.iter().all(|end| end.parse::<i64>().is_ok()))?
        }
        None => {
            values.split(',').map(str::trim).filter(|it| !it.is_empty()).map(String::from).collect()
        }
    };
    values.dedup();
    if name.trim().is_empty() || !(1..=MAX_VALUES).contains(&values.len()) {
        return Err(Error::input(format!(
            "write NAME=A,B,C with 1 to {MAX_VALUES} values, or NAME=FROM..TO"
        )));
    }
    Ok(AblationKind::Sweep(name.trim().to_owned(), values))
}

fn spread(from: f64, to: f64, is_whole: bool) -> Result<Vec<String>> {
    if !(from < to && (to - from).is_finite()) {
        return Err(Error::input(format!("the range from {from} to {to} is empty or endless")));
    }
    let decimals =
        if is_whole { 0 } else { (3.0 - (to - from).log10().floor()).clamp(0.0, 20.0) as usize };
    let value = |step: u8| from + (to - from) * f64::from(step) / f64::from(STEPS);
    let rounded = |value: f64| format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0;
    Ok((0..=STEPS).map(|step| rounded(value(step)).to_string()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_is_whole_only_if_it_is_written_so() {
        for (text, values) in [
            (" a = 1, on ,", "1 on"),
            ("a=-1..2", "-1 0 1 2"),
            ("a=0..60", "0 10 20 30 40 50 60"),
            ("a=0..1.5", "0 0.25 0.5 0.75 1 1.25 1.5"),
        ] {
            assert_eq!(
                parse(text),
                Ok(AblationKind::Sweep("a".into(), values.split(' ').map(String::from).collect()))
            );
        }
        assert!(
            ["a", "a=", "=1", "a=2..2", "a=3..1", "a=0..inf"]
                .iter()
                .all(|text| parse(text).is_err())
        );
    }
}
