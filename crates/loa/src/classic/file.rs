//! `classic`'s settings as TOML. A file may leave out any key.

use std::collections::BTreeMap;

use tetrarch_core::{Error, Result, quoted};
use toml::{Spanned, Value};

use super::settings::{Field, Settings, Slot, parse_number};
use crate::square::Size;

pub(super) const MAX_MEGABYTES: u64 = 1;
const VERSION: &str = "1";
const TABLE_KEYS: [&str; 2] = ["table_8x8", "table_6x6"];

pub(super) fn write(settings: &Settings) -> String {
    let mut text = format!(
        "# Weights for classic, in Lines of Action. Load them with classic:weights=FILE.\n\
        # A positive weight rewards the better direction, and 0 leaves a feature out.\n\
        version = {VERSION}\n\n"
    );
    for Field { name, slot, meaning } in settings.clone().fields() {
        let value = match slot {
            Slot::Number(number) => format!("{number:?}"),
            Slot::Switch(on) => on.to_string(),
            Slot::Combination(is_average) => {
                text += "\n";
                if *is_average { "\"average\"" } else { "\"sum\"" }.to_owned()
            }
        };
        text += &format!("{:<31}# {meaning}\n", format!("{name} = {value} "));
    }
    text += "\n# The piece-square tables, as the board is drawn: rank 1 is last.";
    for ((key, size), table) in TABLE_KEYS.into_iter().zip(Size::BOTH).zip(&settings.tables) {
        text += &format!("\n{key} = [\n");
        for row in table.chunks(8).take(size.width()).rev() {
            let row: Vec<_> =
                row[..size.width()].iter().map(|value| format!("{value:>3}")).collect();
            text += &format!("  [{}],\n", row.join(", "));
        }
        text += "]\n";
    }
    text
}

pub(super) fn read(settings: &mut Settings, text: &str) -> Result<()> {
    let line = |offset: usize| {
        format!("line {}", text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1)
    };
    let entries: BTreeMap<Spanned<String>, Value> = toml::from_str(text).map_err(|error| {
        Error::input(error.message()).at(line(error.span().map_or(0, |span| span.start)))
    })?;
    // The version comes first, since it explains any key that is unknown.
    let mut entries: Vec<_> = entries.iter().collect();
    entries.sort_by_key(|(key, _)| (key.get_ref() != "version", key.span().start));
    for (key, value) in entries {
        let place = |error: Error| error.at(quoted(key.get_ref())).at(line(key.span().start));
        set(settings, &key.get_ref().to_lowercase(), value).map_err(place)?;
    }
    Ok(())
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

fn set(settings: &mut Settings, key: &str, value: &Value) -> Result<()> {
    if key == "version" {
        let cause = format!("this build reads version {VERSION}, not {}", quoted(&plain(value)));
        return if plain(value) == VERSION { Ok(()) } else { Err(Error::input(cause)) };
    } else if let Some(index) = TABLE_KEYS.iter().position(|&known| known == key) {
        let size = Size::BOTH[index];
        return parse_table(value, size.width()).map(|values| settings.set_table(size, &values));
    }
    let mut fields = settings.fields();
    let known = fields.each_ref().map(|field| field.name).join(", ");
    match fields.iter_mut().find(|field| field.name == key) {
        Some(field) => field.slot.set(&plain(value)),
        None => Err(Error::input(format!(
            "unknown key; the keys are {known}, {}",
            TABLE_KEYS.join(", ")
        ))),
    }
}

/// Reads a list of rows, or one list of all the numbers.
fn parse_table(value: &Value, width: usize) -> Result<Vec<f64>> {
    let wrong = |found: String| {
        Err(Error::input(format!("expected {width} rows of {width} numbers, but {found}")))
    };
    let Some(items) = value.as_array() else { return wrong("this is no list".to_owned()) };
    let mut values = Vec::new();
    for (number, item) in (1..).zip(items) {
        let row = match item.as_array() {
            Some(row) if row.len() != width => {
                return wrong(format!("row {number} has {}", row.len()));
            }
            row => row.map_or(std::slice::from_ref(item), Vec::as_slice),
        };
        for value in row {
            values.push(parse_number(&plain(value))?);
        }
    }
    if values.len() == width * width {
        Ok(values)
    } else {
        wrong(format!("there are {} numbers", values.len()))
    }
}
