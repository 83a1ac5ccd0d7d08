//! Reading users' text, however it was saved, and counts for messages.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use thousands::Separable;

/// Decodes text in the encoding that its byte-order mark declares, or else in the likeliest one.
/// Every kind of line end becomes `\n`.
///
/// ```
/// assert_eq!(tetrarch_core::text::decode(b"caf\xe9\r\n"), "café\n");
/// ```
pub fn decode(bytes: &[u8]) -> String {
    let text = match str::from_utf8(bytes) {
        // That is what the detector would say, and an archive has millions of short texts.
        Ok(text) => text.into(),
        Err(_) => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            // A name is too short to tell its encoding, so the guess leans to Western Europe.
            detector.guess(Some(b"fr"), Utf8Detection::Deny).decode(bytes).0
        }
    };
    if text.is_ascii() && !text.contains('\r') {
        return text.into_owned();
    }
    // Files that were joined have marks in the middle too.
    text.replace('\u{feff}', "").replace("\r\n", "\n").replace('\r', "\n")
}

/// The trimmed lines of a text with their numbers, but for blank ones and comments, which start
/// with `#` or `%`.
pub fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(text.lines().map(str::trim));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with(['#', '%']))
}

/// A number with commas between its thousands.
pub fn grouped(count: u64) -> String {
    count.separate_with_commas()
}

/// Such as `1 game` or `1,200 games`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// Whether a cell of a table holds a finite number.
pub fn is_number(cell: &str) -> bool {
    cell.parse().is_ok_and(f64::is_finite)
}

/// A cell that no spreadsheet takes for a formula.
pub fn inert(cell: &str) -> String {
    match cell {
        _ if is_number(cell) => cell.trim_start_matches('+').to_owned(),
        _ if cell.trim_start().starts_with(['=', '+', '-', '@']) => format!("'{cell}"),
        _ => cell.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_name_in_latin_1_is_not_taken_for_another_encoding() {
        for name in ["Loïc", "Benoît", "Irène", "Søren", "Þór", "Hämäläinen", "Çelik"] {
            assert_eq!(decode(&Vec::from_iter(name.chars().map(|letter| letter as u8))), name);
        }
    }

    #[test]
    fn a_lone_name_in_another_script_is_not_taken_for_latin_1() {
        for (encoding, name) in [
            (encoding_rs::WINDOWS_1251, "Мария Петрова"),
            (encoding_rs::WINDOWS_1253, "Γιώργος"),
            (encoding_rs::SHIFT_JIS, "山田太郎"),
        ] {
            let line = format!("name = \"{name}\"");
            assert_eq!(decode(&encoding.encode(&line).0), line);
        }
    }

    #[test]
    fn encodings_and_line_ends_give_one_text() {
        let wide = || "\u{feff}Müller\r\nb".encode_utf16();
        let little: Vec<_> = wide().flat_map(u16::to_le_bytes).collect();
        let big: Vec<_> = wide().flat_map(u16::to_be_bytes).collect();
        for bytes in [&little, &big, "\u{feff}Müller\nb".as_bytes(), b"M\xfcller\rb"] {
            assert_eq!(decode(bytes), "Müller\nb");
        }
    }
}
