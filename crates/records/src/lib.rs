//! The files in which players keep games with alternating turns: move lists, positions, PGN, SGF,
//! GGF and WTHOR. A game joins in by implementing [`Recorded`].

mod date;
mod dialect;
mod draft;
mod format;
mod ggf;
mod lines;
mod losses;
mod movetext;
mod pgn;
mod reader;
mod record;
mod replayer;
mod scanner;
mod sgf;
mod source;
mod tree;
mod writer;
mod wthor;

pub use dialect::Recorded;
pub use format::Format;
pub use reader::{ReadItem, Reader};
pub use record::{Annotation, Details, EndReason, Ending, Record};
pub use writer::Writer;
