//! `classic`'s settings as a weights file, with its whole tables.

use tetrarch_classic::write_weights;
use tetrarch_core::Game;

use super::settings::ClassicSettings;
use super::tables::SHAPES;
use crate::LinesOfAction;

pub(super) fn write(settings: &ClassicSettings) -> String {
    let parameters = settings.clone().fields().map(|(parameter, _)| parameter);
    let mut text = write_weights(LinesOfAction::TITLE, parameters, &settings.user);
    text += "\n# The piece-square tables, as the board is drawn: rank 1 is last.";
    text.extend(SHAPES.iter().zip(&settings.tables.0).map(|(shape, table)| shape.write(table)));
    text
}
