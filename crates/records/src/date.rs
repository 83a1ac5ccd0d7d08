//! Dates as files spell them.

use jiff::Timestamp;
use jiff::fmt::strtime;

/// Only those that mean the same everywhere.
const FORMATS: [&str; 16] = [
    "%Y.%m.%d",
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y",
    "%Y.%m",
    "%Y-%m",
    "%Y/%m",
    "%d %B %Y",
    "%d %b %Y",
    "%B %d %Y",
    "%b %d %Y",
    "%B %Y",
    "%b %Y",
    "%a %b %d %Y",
    "%a %d %b %Y",
    "%Y年%m月%d日",
];

/// As much of `YYYY-MM-DD` as is known. Text that is not understood stays as it is.
pub(crate) fn standard(text: &str) -> String {
    let text = text.trim();
    if text.chars().all(|mark| "?0.-/".contains(mark)) {
        return String::new();
    }
    from_seconds(text)
        .or_else(|| parse(text))
        .or_else(|| parse(&day_of(text)))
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
    if parse(date).as_deref() != Some(date) {
        return date.to_owned();
    }
    let parts: Vec<_> = date.split('-').chain(unknown).chain(unknown).take(3).collect();
    parts.join(".")
}

fn from_seconds(text: &str) -> Option<String> {
    let seconds: u32 = text.parse().ok().filter(|_| text.len() > 8)?;
    Some(Timestamp::from_second(seconds.into()).ok()?.strftime("%F").to_string())
}

fn parse(text: &str) -> Option<String> {
    // PGN has question marks for a month or a day that is not known.
    let text = text.trim_end_matches(".??").trim_end_matches(".00");
    let mut times = FORMATS.iter().filter_map(|format| strtime::parse(format, text).ok());
    // `Sep 2020` can also be read as a day of the year 20.
    let (year, time) =
        times.find_map(|time| Some((time.year().filter(|&year| year >= 1000)?, time)))?;
    Some(match (time.month(), time.day()) {
        (Some(month), Some(day)) => jiff::civil::Date::new(year, month, day).ok()?.to_string(),
        (Some(month), None) => format!("{year}-{month:02}"),
        (None, _) => year.to_string(),
    })
}

/// The words of a date, without its time of day, its zone, and the endings of ordinal numbers.
fn day_of(text: &str) -> String {
    let has_time = text.contains(':');
    if has_time
        && text.starts_with(|mark: char| mark.is_ascii_digit())
        && let Some((day, _)) = text.split_once(['_', 'T'])
    {
        return day.to_owned();
    }
    let is_zone = |word: &str| {
        word.starts_with(['+', '-']) || word.bytes().all(|byte| byte.is_ascii_uppercase())
    };
    let words =
        text.split_whitespace().filter(|word| !(word.contains(':') || has_time && is_zone(word)));
    let plain = |word: &str| {
        let word = word.trim_end_matches(',');
        let number = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending));
        number.filter(|number| number.parse::<u8>().is_ok()).unwrap_or(word).to_owned()
    };
    words.map(plain).collect::<Vec<_>>().join(" ")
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
            ("Marathon 2021", "Marathon 2021", false),
            ("Decider, 2021", "Decider, 2021", false),
            ("2021-02-30", "2021-02-30", false),
            ("03/04/2021", "03/04/2021", false),
            ("3rd May 2020", "2020-05-03", false),
            ("March 21st, 2020", "2020-03-21", false),
            ("Sep 2020", "2020-09", false),
            ("2026-10-09T04:30:13.563Z", "2026-10-09", true),
        ] {
            assert_eq!((standard(text).as_str(), has_time(text)), (date, with_time), "{text}");
        }
        assert_eq!(dotted("1977", Some("??")), "1977.??.??");
        assert_eq!(dotted("1977-10", None), "1977.10");
    }
}
