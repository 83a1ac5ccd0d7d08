//! Telling the commas between options from those within a path.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::{Locator, is_path};

/// Each costs a look at the disk. A path with more needs quotes.
const MAX_COMMAS_IN_PATH: usize = 16;

/// The value as it must be written in a list of options.
pub(super) fn quote(value: &str) -> Cow<'_, str> {
    if value.contains(',') { format!("\"{value}\"").into() } else { value.into() }
}

pub(super) fn unquote(value: &str) -> &str {
    value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(value)
}

/// Splits a list at the commas that are not within a value in double quotes.
pub(super) fn split(text: &str) -> Vec<String> {
    let pieces = Vec::from_iter(text.split(','));
    let mut items = Vec::new();
    let mut rest = &pieces[..];
    while !rest.is_empty() {
        let (item, later) = rest.split_at(quoted_length(rest).unwrap_or(1));
        items.push(item.join(","));
        rest = later;
    }
    items
}

/// How many of the pieces make up the first option, if its value is in quotes.
fn quoted_length(pieces: &[&str]) -> Option<usize> {
    let (_, value) = pieces[0].split_once('=')?;
    let opened = value.trim_start().strip_prefix('"')?;
    let mut parts = std::iter::once(opened).chain(pieces[1..].iter().copied());
    parts.position(|part| part.trim_end().ends_with('"')).map(|last| last + 1)
}

/// The same list, with quotes around each value that runs on over a comma.
pub(super) fn quote_paths(text: &str, locate: Locator) -> String {
    let pieces = split(text);
    let mut items = Vec::new();
    let mut rest = &pieces[..];
    while !rest.is_empty() {
        let (parts, later) = rest.split_at(path_length(rest, locate).unwrap_or(1));
        let item = parts.join(",");
        items.push(match item.split_once('=') {
            Some((key, path)) if parts.len() > 1 => format!("{key}={}", quote(path.trim())),
            _ => item,
        });
        rest = later;
    }
    items.join(",")
}

/// How many of the pieces make up the first option, if its value is a path without quotes.
fn path_length(pieces: &[String], locate: Locator) -> Option<usize> {
    let (key, start) = pieces[0].split_once('=').filter(|(_, start)| !start.contains('"'))?;
    let key = key.trim();
    let exists = |&length: &usize| {
        let path = format!("{start},{}", pieces[1..length].join(","));
        let path = locate(key, path.trim()).unwrap_or_else(|| PathBuf::from(path.trim()));
        // A log need not exist yet, but its folder does.
        let ends_folder = pieces[length - 1].contains(['/', '\\']);
        path.exists() || ends_folder && path.parent().is_some_and(Path::is_dir)
    };
    let existing = (2..=pieces.len().min(MAX_COMMAS_IN_PATH + 1)).rev().find(exists);
    // A file that is missing should still be known by its whole name.
    let is_no_option = |piece: &&String| !piece.contains('=') && !piece.trim().is_empty();
    let up_to_next_option = 1 + pieces[1..].iter().take_while(is_no_option).count();
    existing.or(is_path(key, start).then_some(up_to_next_option))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comma_within_quotes_ends_no_option() {
        assert_eq!(split(r#"a="x,b=1",c=2"#), [r#"a="x,b=1""#, "c=2"]);
        assert_eq!(split(r#"a=",",c="2""#), [r#"a=",""#, r#"c="2""#]);
        assert_eq!(split(r#"a="x,c=2"#), [r#"a="x"#, "c=2"]);
    }

    #[test]
    fn a_path_runs_on_to_a_new_file_in_a_folder_that_exists() {
        let new_file = || std::env::temp_dir().join("not-yet-written.log");
        let locate = |_: &str, path: &str| (path == "a,b=2,c/out").then(new_file);
        assert_eq!(quote_paths("log=a,b=2,c/out,d=e/f", &locate), r#"log="a,b=2,c/out",d=e/f"#);
    }

    #[test]
    fn a_path_runs_on_as_far_as_it_names_a_file() {
        let locate = |_: &str, path: &str| (path == "a=1,b=2/w").then(std::env::temp_dir);
        for (typed, meant) in [
            ("weights=a=1,b=2/w,b=3", r#"weights="a=1,b=2/w",b=3"#),
            ("json,option.Net=a=1,b=2/w", r#"json,option.Net="a=1,b=2/w""#),
            ("log=new, too/out,b=3", r#"log="new, too/out",b=3"#),
            ("weights=w,model=nets/a,", "weights=w,model=nets/a,"),
            (r#"cwd="a,b",level=1,depth"#, r#"cwd="a,b",level=1,depth"#),
        ] {
            assert_eq!(quote_paths(typed, &locate), meant);
        }
    }
}
