//! A guest's lines, held within bounds however much of it there is.

/// No message of any protocol comes near this. A longer line is cut short, and its rest dropped.
const MAX_LINE_BYTES: usize = 1 << 20;

/// Cuts a stream into lines.
#[derive(Debug, Default)]
pub(super) struct LineBuffer {
    bytes: Vec<u8>,
    /// Where the next line starts.
    start: usize,
    /// There is no line end from `start` up to here.
    searched: usize,
}

impl LineBuffer {
    /// Call it only when [`next_line`](Self::next_line) has no more.
    pub fn push(&mut self, bytes: &[u8]) {
        self.bytes.drain(..self.start);
        self.bytes.truncate(MAX_LINE_BYTES);
        self.start = 0;
        self.searched = self.bytes.len();
        self.bytes.extend_from_slice(bytes);
    }

    /// The next whole line, trimmed.
    pub fn next_line(&mut self) -> Option<String> {
        let end =
            self.searched + self.bytes[self.searched..].iter().position(|&byte| byte == b'\n')?;
        let line = String::from_utf8_lossy(&self.bytes[self.start..end]);
        self.start = end + 1;
        self.searched = end + 1;
        Some(line.trim_start_matches('\u{feff}').trim().to_owned())
    }

    /// The start of a line that has not ended.
    pub fn unfinished(&self) -> String {
        String::from_utf8_lossy(&self.bytes[self.start..]).chars().take(100).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_whole_across_reads_whatever_their_ends() {
        let mut lines = LineBuffer::default();
        let mut found = Vec::new();
        for &byte in b"\xef\xbb\xbfone\r\n\ntw\xffo\nthr" {
            lines.push(&[byte]);
            found.extend(lines.next_line());
        }
        assert_eq!(found, ["one", "", "tw\u{fffd}o"]);
        assert_eq!(lines.unfinished(), "thr");
    }

    #[test]
    fn floods_take_bounded_memory_and_lose_no_later_line() {
        let mut lines = LineBuffer::default();
        for _ in 0..1000 {
            lines.push(&[b'x'; 10_000]);
            assert_eq!(lines.next_line(), None);
        }
        assert!(lines.bytes.capacity() < 4 * MAX_LINE_BYTES);
        lines.push(b"\nlast\n");
        assert!(lines.next_line().is_some());
        assert_eq!(lines.next_line().unwrap(), "last");
    }
}
