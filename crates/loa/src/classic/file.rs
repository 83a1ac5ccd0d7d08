//! `classic`'s settings as a weights file, with its whole tables.

use tetrarch_core::weights_file;

use super::settings::ClassicSettings;
use super::tables::KEYS;
use crate::square::BoardSize;

const HEADING: &str = "Weights for classic, in Lines of Action. Load them with classic:weights=FILE.\n\
    A positive weight rewards the better direction, and 0 leaves a feature out.";

pub(super) fn write(settings: &ClassicSettings) -> String {
    let options = settings.clone().fields().map(|(parameter, _)| {
        (parameter.name.clone(), parameter.text(parameter.value), parameter.meaning)
    });
    let mut text = weights_file::write(HEADING, &options);
    text += "\n# The piece-square tables, as the board is drawn: rank 1 is last.";
    for ((key, size), table) in KEYS.into_iter().zip(BoardSize::BOTH).zip(&settings.tables.0) {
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
