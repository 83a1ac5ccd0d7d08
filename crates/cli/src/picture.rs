//! Drawing a map in the terminal, in colour or in plain characters.

use std::io::IsTerminal;

use anstyle::{Ansi256Color, Style};
use tetrarch_core::{Picture, Result, Tile, TileStyle};
use tetrarch_report::sanitize;

use crate::console::Console;

const FLOOR: Ansi256Color = Ansi256Color(16);
const WHITE: Ansi256Color = Ansi256Color(231);
const YELLOW: Ansi256Color = Ansi256Color(226);
const ITEM: Ansi256Color = Ansi256Color(229);
const WALLS: [Ansi256Color; 2] = [Ansi256Color(52), Ansi256Color(18)];
const PIECES: [Ansi256Color; 2] = [Ansi256Color(196), Ansi256Color(33)];
const NOTES: [Ansi256Color; 2] = [Ansi256Color(210), Ansi256Color(117)];

fn colours(style: TileStyle) -> Style {
    let (foreground, background) = match style {
        TileStyle::Wall(side) => (WALLS[side.index()], WALLS[side.index()]),
        TileStyle::Piece(side) => (WHITE, PIECES[side.index()]),
        TileStyle::Raider(side) => (PIECES[side.index()], YELLOW),
        TileStyle::Exposed(side) => (PIECES[side.index()], WHITE),
        TileStyle::Note(side) => (NOTES[side.index()], FLOOR),
        _ => (ITEM, FLOOR),
    };
    Style::new().fg_color(Some(foreground.into())).bg_color(Some(background.into()))
}

pub(crate) fn draw(picture: &Picture, console: &Console) -> String {
    let run = |tiles: &[Tile]| {
        let text = String::from_iter(tiles.iter().flat_map(|it| it.text));
        let style = colours(tiles[0].style);
        if console.has_colour() && !console.json { format!("{style}{text}{style:#}") } else { text }
    };
    let rows =
        picture.rows.iter().map(|row| row.chunk_by(|a, b| a.style == b.style).map(run).collect());
    let captions = picture.captions.iter().map(|caption| sanitize(caption));
    rows.chain(captions).collect::<Vec<String>>().join("\n")
}

/// Shows pictures one after another: on a terminal in one place, and otherwise in turn.
pub(crate) struct Screen<'a> {
    console: &'a Console,
    is_live: bool,
    is_cleared: bool,
}

impl<'a> Screen<'a> {
    pub fn new(console: &'a Console) -> Self {
        Self {
            console,
            is_live: !console.json && std::io::stdout().is_terminal(),
            is_cleared: false,
        }
    }

    /// Whether each picture replaces the last.
    pub fn is_live(&self) -> bool {
        self.is_live
    }

    pub fn show(&mut self, picture: &Picture) -> Result<()> {
        let drawing = draw(picture, self.console);
        if !self.is_live {
            return self.console.tell(format_args!("\n{drawing}"));
        }
        // Overwriting line by line does not flicker, as clearing would.
        let start = if std::mem::replace(&mut self.is_cleared, true) { "" } else { "\x1b[2J" };
        // A screen that scrolled would jump, so the last captions give way. The first say most.
        let screen = terminal::Term::stdout();
        let room = usize::from(screen.size().0).saturating_sub(1).max(picture.rows.len() + 4);
        let lines: String =
            drawing.lines().take(room).flat_map(|line| [line, "\x1b[K\n"]).collect();
        // The console would strip these codes where there is no colour.
        screen.write_str(&format!("{start}\x1b[H{lines}\x1b[J")).ok();
        Ok(())
    }
}
