//! What a guest prints in a game, move by move, held within bounds however much of it there is.

use tetrarch_core::{LogMark, PlayerLog};

/// For each stream, on one move.
const MAX_PIECE_BYTES: usize = 16 << 10;
/// For a game. Over that, the longest pieces are cut to one length.
const MAX_LOG_BYTES: usize = 256 << 10;

/// The start and the end of some output.
#[derive(Debug, Default)]
pub(super) struct Excerpt {
    bytes: Vec<u8>,
    /// Where bytes were left out, and how many.
    cut: Option<(usize, u64)>,
}

impl Excerpt {
    pub fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        if self.bytes.len() > 2 * MAX_PIECE_BYTES {
            self.shrink(MAX_PIECE_BYTES);
        }
    }

    fn shrink(&mut self, length: usize) {
        if let Some(excess @ 1..) = self.bytes.len().checked_sub(length) {
            // The new cut takes in the old one.
            let (at, before) = self.cut.unwrap_or((length / 2, 0));
            let start = (length / 2).clamp(at.saturating_sub(excess), at);
            self.bytes.drain(start..start + excess);
            self.cut = Some((start, before + excess as u64));
        }
    }

    fn write_to(&self, text: &mut String) {
        let (start, end) = self.bytes.split_at(self.cut.map_or(0, |(at, _)| at));
        text.push_str(&String::from_utf8_lossy(start));
        text.extend(
            self.cut.map(|(_, count)| format!("\n[{count} bytes of the log are cut here]\n")),
        );
        text.push_str(&String::from_utf8_lossy(end));
    }
}

/// The stray output and the standard error of one move.
pub(super) type LogPiece = [Excerpt; 2];

#[derive(Default)]
pub(super) struct GameLog {
    /// Each with the number of its action, or with none before the first. None is empty.
    pieces: Vec<(Option<usize>, LogPiece)>,
    bytes: usize,
}

impl GameLog {
    pub fn add(&mut self, action: Option<usize>, mut piece: LogPiece) {
        piece.iter_mut().for_each(|excerpt| excerpt.shrink(MAX_PIECE_BYTES));
        let bytes: usize = piece.iter().map(|excerpt| excerpt.bytes.len()).sum();
        if self.bytes > 2 * MAX_LOG_BYTES {
            self.trim();
        }
        self.bytes += bytes;
        self.pieces.extend((bytes > 0).then_some((action, piece)));
    }

    /// The latest piece is left as it is, since it may hold a traceback.
    fn trim(&mut self) {
        let Some((_, earlier)) = self.pieces.split_last_mut() else { return };
        let lengths = || earlier.iter().flat_map(|(_, piece)| piece).map(|it| it.bytes.len());
        let total = |longest: usize| lengths().map(|length| length.min(longest)).sum::<usize>();
        let mut longest = MAX_PIECE_BYTES;
        while total(longest) > MAX_LOG_BYTES {
            longest = longest * 7 / 8;
        }
        self.bytes = total(longest);
        earlier.iter_mut().flat_map(|(_, piece)| piece).for_each(|it| it.shrink(longest));
    }

    /// `last_words` belong to the action on which it `failed`, if it did.
    pub fn finish(mut self, mut last_words: LogPiece, failed: Option<usize>) -> PlayerLog {
        self.trim();
        let mut texts = [String::new(), String::new()];
        let mut write = |piece: &LogPiece| {
            piece.iter().zip(&mut texts).for_each(|(excerpt, text)| excerpt.write_to(text));
            texts.each_ref().map(String::len)
        };
        let mark =
            |(on_move, piece): &(_, LogPiece)| LogMark { on_move: *on_move, ends: write(piece) };
        let mut marks = Vec::from_iter(self.pieces.iter().map(mark));
        last_words.iter_mut().for_each(|excerpt| excerpt.shrink(MAX_PIECE_BYTES));
        let ends = write(&last_words);
        if failed.is_some() && last_words.iter().any(|excerpt| !excerpt.bytes.is_empty()) {
            marks.pop_if(|last| last.on_move == failed);
            marks.push(LogMark { on_move: failed, ends });
        }
        let [stdout, errors] = texts;
        PlayerLog { errors, stdout, marks, ..PlayerLog::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn piece(errors: &str) -> LogPiece {
        let mut piece = LogPiece::default();
        errors.as_bytes().chunks(1000).for_each(|chunk| piece[1].push(chunk));
        piece
    }

    #[test]
    fn floods_are_cut_in_their_middles_with_a_count_and_short_lines_are_all_kept() {
        let flood = format!("start{}end\n", "x".repeat(100_000));
        let mut log = GameLog::default();
        for action in 0..1200 {
            let line = format!("line {action}\n");
            log.add(Some(action), piece(if action % 10 == 5 { &flood } else { &line }));
        }
        let log = log.finish(piece("Traceback\n"), Some(1199));
        assert!(log.errors.len() < MAX_LOG_BYTES + MAX_PIECE_BYTES);
        assert_eq!(log.printed_on(Some(1199)).unwrap(), "line 1199\nTraceback\n");
        for action in 0..1199 {
            let text = log.printed_on(Some(action)).unwrap();
            let Some((start, rest)) = text.split_once("\n[") else {
                assert_eq!(text, format!("line {action}\n"));
                continue;
            };
            let (count, end) = rest.split_once(" bytes of the log are cut here]\n").unwrap();
            assert!(start.starts_with("startx") && end.ends_with("xend\n"));
            assert_eq!(start.len() + count.parse::<usize>().unwrap() + end.len(), flood.len());
        }
    }
}
