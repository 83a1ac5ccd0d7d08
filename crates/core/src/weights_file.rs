//! A player's options as TOML: what `weights` and `tune` write, and `weights=FILE` loads.

use std::collections::BTreeMap;

use toml::{Spanned, Value};

use crate::{Error, Result, quoted, text};

const VERSION: &str = "1";
const MAX_BYTES: usize = 1 << 20;

pub(crate) fn decode(bytes: &[u8]) -> Result<String> {
    if bytes.len() > MAX_BYTES {
        return Err(Error::input("not a Tetrarch weights file: no network, and over 1 MB"));
    }
    Ok(text::decode(bytes))
}

/// The entries of a TOML text of version 1 in their order, each with its line.
pub fn entries(text: &str) -> Result<Vec<(String, Value, usize)>> {
    let ends: Vec<_> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let line = |offset: usize| ends.partition_point(|&end| end < offset) + 1;
    let table: BTreeMap<Spanned<String>, Value> = toml::from_str(text).map_err(|error| {
        let line = line(error.span().map_or(0, |span| span.start));
        Error::input(format!("line {line}: not TOML: {}", error.message()))
    })?;
    let entry =
        |(key, value): (Spanned<String>, _)| (key.to_string(), value, line(key.span().start));
    let mut entries: Vec<_> = table.into_iter().map(entry).collect();
    entries.sort_by_key(|&(_, _, line)| line);
    let versions = entries.extract_if(.., |(key, ..)| key.eq_ignore_ascii_case("version"));
    match versions.filter(|(_, value, _)| plain(value) != VERSION).last() {
        Some((_, value, line)) => Err(Error::input(format!(
            "line {line}: this build reads version {VERSION}, not {}",
            quoted(&plain(&value))
        ))),
        None => Ok(entries),
    }
}

/// A value as an option has it.
pub fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Float(number) => number.to_string(),
        _ => value.to_string(),
    }
}

/// The options of a file, each with its line.
pub(crate) fn read(text: &str) -> Result<Vec<(String, String, usize)>> {
    const MAX_KEYS: usize = 2000;
    if text::content_lines(text).next().is_none() {
        return Err(Error::input("not a Tetrarch weights file: it is empty"));
    }
    let entries = entries(text)?;
    if entries.len() > MAX_KEYS {
        return Err(Error::input(format!("holds more than {MAX_KEYS} keys")));
    }
    let mut options = Vec::<(String, String, usize)>::new();
    for (key, value, line) in entries {
        let text = plain(&value);
        let cause = if key.contains(char::is_control) || text.contains(char::is_control) {
            "a name or a value must be on one line"
        } else if options.iter().any(|(other, ..)| other.eq_ignore_ascii_case(&key)) {
            "given twice"
        } else {
            options.push((key, text, line));
            continue;
        };
        return Err(Error::input(format!("line {line}: {}: {cause}", quoted(&key))));
    }
    Ok(options)
}

/// The text of a file: a comment, and options with their values and remarks.
pub fn write(comment: &str, options: &[(String, String, String)]) -> String {
    let one_line = |text: &str| text.replace(char::is_control, " ");
    let mut text: String = comment.lines().map(|line| format!("# {}\n", one_line(line))).collect();
    text += &format!("version = {VERSION}\n\n");
    for (key, value, remark) in options {
        // Text that TOML would read as something else, such as 007 or 1.50, stays text.
        let typed = value.parse().ok().filter(|typed| plain(typed) == *value);
        let value = typed.unwrap_or_else(|| Value::from(value.as_str()));
        let line = toml::Table::from_iter([(key.clone(), value)]).to_string();
        text += &match remark.as_str() {
            "" => line,
            _ => format!("{:<30} # {}\n", line.trim_end(), one_line(remark)),
        };
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_option_reads_back_as_it_was_written() {
        let values = [
            "3",
            "-0.25",
            "0.0000001",
            "1.50",
            "true",
            "on",
            "a \"b\" # c",
            "[[1, 2], [3]]",
            "",
            "{}",
        ];
        let options: Vec<_> = (1..)
            .zip(values)
            .map(|(n, it)| (format!("Skill {n}.é"), it.into(), "a\nb".into()))
            .collect();
        let found = read(&write("one\ntwo", &options)).unwrap();
        assert_eq!(found.len(), options.len());
        for (found, given) in found.iter().zip(&options) {
            assert_eq!((&found.0, &found.1), (&given.0, &given.1));
        }
    }
}
