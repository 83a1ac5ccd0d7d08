//! The file that gives a guest's parameters, or narrows those of a built-in player.

use tetrarch_core::{Error, Kind, Parameter, Result, quoted, suggestion, weights_file};
use toml::Value;

const KEYS: [&str; 5] = ["min", "max", "start", "step", "off"];
const MAX_PARAMETERS: usize = 1000;
const MAX_NUMBER: f64 = 1e12;
const STEPS_IN_RANGE: f64 = 8.0;

/// What one entry says, in the order of [`KEYS`].
pub(crate) struct Range {
    pub name: String,
    pub line: usize,
    values: [Option<Value>; 5],
}

pub(crate) fn parse(text: &str) -> Result<Vec<Range>> {
    let entries = weights_file::entries(text)?;
    if !(1..=MAX_PARAMETERS).contains(&entries.len()) {
        let count = entries.len();
        return Err(Error::input(format!(
            "must list 1 to {MAX_PARAMETERS} parameters, not {count}"
        )));
    }
    let mut ranges = Vec::<Range>::new();
    for (name, value, line) in entries {
        let values = if name.is_empty() || name.contains(char::is_control) {
            Err(Error::input("a name must be one line of text"))
        } else if ranges.iter().any(|other| other.name.eq_ignore_ascii_case(&name)) {
            Err(Error::input("given twice"))
        } else {
            fields(value)
        };
        let values = values.map_err(|error| error.at(format!("line {line}: {}", quoted(&name))))?;
        ranges.push(Range { name, line, values });
    }
    Ok(ranges)
}

fn fields(value: Value) -> Result<[Option<Value>; 5]> {
    let mut values = [const { None }; 5];
    match value {
        Value::Array(ends) if ends.len() == 2 => {
            values.iter_mut().zip(ends).for_each(|(place, end)| *place = Some(end));
        }
        Value::Table(table) => {
            for (key, value) in table {
                let index = KEYS.iter().position(|known| known.eq_ignore_ascii_case(&key));
                let index = index.ok_or_else(|| {
                    let help = suggestion(&key, &KEYS)
                        .unwrap_or_else(|| format!("the keys are {}", KEYS.join(", ")));
                    Error::input(format!("unknown key {}; {help}", quoted(&key)))
                })?;
                values[index] = Some(value);
            }
        }
        _ => return Err(Error::input("expected [MIN, MAX], or { min = 0, max = 10, start = 3 }")),
    }
    Ok(values)
}

impl Range {
    fn number(&self, index: usize) -> Result<Option<f64>> {
        let any = Parameter::new("", 0.0, -MAX_NUMBER..=MAX_NUMBER);
        let number = self.values[index].as_ref().map(|it| any.parse(&weights_file::plain(it)));
        number.transpose().map_err(|error| error.at(KEYS[index]))
    }

    /// A guest's parameter. `given` is its value among the guest's options.
    pub fn invent(&self, given: Option<&str>) -> Result<Parameter> {
        let mut parameter = if let Some(Value::Boolean(is_on)) = self.values[2] {
            Parameter::switch(&self.name, is_on, ["false", "true"])
        } else {
            let (Some(least), Some(most)) = (self.number(0)?, self.number(1)?) else {
                return Err(Error::input("needs a min and a max, or for a switch start = true"));
            };
            let mut real = Parameter::new(&self.name, (least + most) / 2.0, least..=most);
            if self.values[..3].iter().flatten().all(Value::is_integer) {
                real.value = real.value.floor();
                real.kind = Kind::Whole;
            }
            real
        };
        if let Some(text) = given.filter(|_| self.values[2].is_none()) {
            parameter.value = Parameter::new("", 0.0, -MAX_NUMBER..=MAX_NUMBER).parse(text)?;
        }
        parameter.step = f64::INFINITY;
        self.narrow(parameter)
    }

    /// The parameter with what this entry says of it.
    pub fn narrow(&self, mut parameter: Parameter) -> Result<Parameter> {
        let (&lowest, &highest) = (parameter.range.start(), parameter.range.end());
        let least = self.number(0)?.unwrap_or(lowest);
        let most = self.number(1)?.unwrap_or(highest);
        let is_real = parameter.kind == Kind::Real;
        let (least, most) = if is_real { (least, most) } else { (least.ceil(), most.floor()) };
        if least >= most {
            return Err(Error::input(format!(
                "the range from {least} to {most} is empty: min must be below max"
            )));
        } else if least < lowest || most > highest {
            return Err(Error::input(format!(
                "the player takes only values from {lowest} to {highest}"
            )));
        }
        let [start, off] = [2, 4].map(|index| self.values[index].as_ref().map(weights_file::plain));
        // The value that switches it off need not be one to tune towards.
        let mut unbounded = parameter.clone();
        unbounded.range = -MAX_NUMBER..=MAX_NUMBER;
        let read = |text: Option<String>, key| {
            text.map(|it| unbounded.parse(&it).map_err(|it| it.at(key))).transpose()
        };
        parameter.value = read(start, "start")?.unwrap_or(parameter.value);
        parameter.off = read(off, "off")?.or(parameter.off);
        parameter.range = least..=most;
        if !parameter.range.contains(&parameter.value) {
            let start = parameter.value;
            return Err(Error::input(format!(
                "the start, {start}, is outside the range from {least} to {most}"
            )));
        }
        let usual = parameter.step.min((most - least) / STEPS_IN_RANGE).max(if is_real {
            0.0
        } else {
            0.5
        });
        parameter.step = self.number(3)?.unwrap_or(usual);
        if !(parameter.step > 0.0 && parameter.step <= most - least) {
            return Err(Error::input("step: must be above 0, and no wider than the range"));
        }
        parameter.is_fixed = false;
        Ok(parameter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn invent(text: &str) -> Result<Parameter> {
        parse(text)?[0].invent(None)
    }

    #[test]
    fn the_numbers_as_written_decide_the_kind() {
        for (text, kind, start) in [
            ("a = [0, 9]", Kind::Whole, 4.0),
            ("a = [0, 9.0]", Kind::Real, 4.5),
            ("[a]\nMIN = 0\nmax = 1\nstart = 0.25", Kind::Real, 0.25),
            ("a = { start = true }", Kind::Switch(["false", "true"]), 1.0),
        ] {
            let parameter = invent(text).unwrap();
            assert_eq!((parameter.kind, parameter.value), (kind, start), "{text}");
        }
    }

    #[test]
    fn a_bad_range_names_its_cause() {
        for (text, cause) in [
            ("", "must list 1 to"),
            ("a = 3", "expected [MIN, MAX]"),
            ("a = [3, 3]", "is empty"),
            ("a = [5.0, 1.0]", "is empty"),
            ("a = [0, inf]", "max: expected a finite number"),
            ("a = { max = 3 }", "needs a min"),
            ("a = { min = 0, max = 3, start = 4 }", "outside the range"),
            ("a = { min = 0, max = 3, step = 0 }", "step"),
            ("a = { min = 0, max = 3, strat = 1 }", "did you mean start?"),
            ("a = [0, 1]\nA = [0, 1]", "line 2: 'A': given twice"),
        ] {
            let error = invent(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
