//! The files in which players keep games with alternating turns: move lists, positions, PGN, SGF,
//! GGF, WTHOR, tables and other programs' exports. A game joins in by implementing [`Recorded`].
//!
//! ```
//! use tetrarch_othello::Othello;
//! use tetrarch_records::{ReadItem, Reader};
//!
//! let mut reader = Reader::<Othello>::new("1. f5 d6 2. c3".as_bytes(), None);
//! let Some(ReadItem::Game(game)) = reader.next() else { panic!("no game") };
//! assert_eq!(game.move_names(), ["f5", "d6", "c3"]);
//! ```

mod conversion;
mod date;
mod dialect;
mod draft;
mod format;
mod ggf;
mod json;
mod key_values;
mod lines;
mod logistello;
mod losses;
mod movetext;
mod pasted;
mod pgn;
mod reader;
mod repertoire;
mod replayer;
mod results;
mod scanner;
mod sgf;
mod source;
mod table;
mod tree;
mod typed_record;
mod writer;
mod wthor;

pub use dialect::Recorded;
pub use format::Format;
pub use ggf::nboard;
pub use reader::{ReadItem, Reader};
pub use repertoire::read_repertoire;
use typed_record::{EndReason, FileResult, TypedRecord};
pub use writer::Writer;
