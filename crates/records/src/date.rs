//! Dates as files spell them.

use std::time::{Duration, UNIX_EPOCH};

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// As much of `YYYY-MM-DD` as is known. Text that is no date stays as it is.
pub(crate) fn standard(text: &str) -> String {
    let text = text.trim();
    if text.chars().all(|mark| "?0.-/".contains(mark)) {
        return String::new();
    }
    from_seconds(text)
        .or_else(|| from_numbers(text))
        .or_else(|| from_words(text))
        .unwrap_or(text.into())
}

/// Whether [`standard`] leaves out a time of day.
pub(crate) fn has_time(text: &str) -> bool {
    from_seconds(text.trim()).is_some() || text.contains(':') && standard(text) != text.trim()
}

/// The year of a standard date.
pub(crate) fn year(date: &str) -> Option<u16> {
    date.split('-').next().filter(|year| year.len() == 4)?.parse().ok()
}

/// A standard date with dots, and with `unknown` for each missing part if there is such a mark.
pub(crate) fn dotted(date: &str, unknown: Option<&str>) -> String {
    if from_numbers(date).as_deref() != Some(date) {
        return date.to_owned();
    }
    let parts: Vec<_> = date.split('-').chain(unknown).chain(unknown).take(3).collect();
    parts.join(".")
}

fn from_seconds(text: &str) -> Option<String> {
    let seconds: u32 = text.parse().ok().filter(|_| text.len() > 8)?;
    let time = humantime::format_rfc3339(UNIX_EPOCH + Duration::from_secs(seconds.into()));
    Some(time.to_string()[..10].to_owned())
}

fn join(year: u16, month: Option<u8>, day: Option<u8>) -> String {
    let month = month.filter(|month| (1..=12).contains(month));
    let day = month.and(day).filter(|day| (1..=31).contains(day));
    month.into_iter().chain(day).fold(format!("{year:04}"), |date, it| format!("{date}-{it:02}"))
}

/// Such as `2003.12.15_12:33:18.MST` or `2026.??.??`.
fn from_numbers(text: &str) -> Option<String> {
    let date = if text.contains(':') { text.split([' ', '_', 'T']).next()? } else { text };
    let parts: Vec<_> = date.splitn(3, ['.', '-', '/']).collect();
    let is_part = |part: &&str| *part == "??" || part.len() <= 2 && part.parse::<u8>().is_ok();
    let number = |index: usize| parts.get(index)?.parse().ok();
    parts[1..].iter().all(is_part).then_some(join(year(parts[0])?, number(1), number(2)))
}

/// Such as `Wed Aug 04 19:13:16 GMT+01:00 2004`.
fn from_words(text: &str) -> Option<String> {
    let words = || text.split([' ', ',']);
    let month_of = |word: &str| {
        MONTHS
            .iter()
            .position(|month| word.get(..3).is_some_and(|it| it.eq_ignore_ascii_case(month)))
    };
    let month = words().find_map(month_of)? as u8 + 1;
    Some(join(words().find_map(year)?, Some(month), words().find_map(|word| word.parse().ok())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_one_date() {
        for (text, date, with_time) in [
            ("2003.12.15_12:33:18.MST", "2003-12-15", true),
            ("947375357", "2000-01-08", true),
            ("Wed Aug 04 19:13:16 GMT+01:00 2004", "2004-08-04", true),
            ("2026.??.??", "2026", false),
            ("2021/3/1", "2021-03-01", false),
            ("????.??.??", "", false),
            ("0.0.0", "", false),
            ("1996-05-06,07", "1996-05-06,07", false),
            ("last Easter", "last Easter", false),
        ] {
            assert_eq!((standard(text).as_str(), has_time(text)), (date, with_time), "{text}");
        }
        assert_eq!(dotted("1977", Some("??")), "1977.??.??");
        assert_eq!(dotted("1977-10", None), "1977.10");
    }
}
