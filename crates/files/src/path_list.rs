//! Several paths in one argument.

/// Each costs a look at the disk.
const MAX_SEPARATORS_IN_PATH: usize = 16;

/// The paths of a list such as `lib.js,bot.js` or `lib.js+bot.js`. A comma or a plus is part of a
/// path where that makes it the name of a file.
///
/// ```
/// let paths = tetrarch_files::split_paths("a,b/lib.js, gone.js", |path| path == "a,b/lib.js");
/// assert_eq!(paths, ["a,b/lib.js", "gone.js"]);
/// ```
pub fn split_paths(list: &str, is_file: impl Fn(&str) -> bool) -> Vec<&str> {
    let mut paths = Vec::new();
    let mut rest = Some(list);
    while let Some(text) = rest {
        let separators = text.match_indices([',', '+']).map(|(at, _)| at);
        let ends = Vec::from_iter(separators.chain([text.len()]).take(MAX_SEPARATORS_IN_PATH + 1));
        let end = *ends.iter().find(|&&end| is_file(text[..end].trim())).unwrap_or(&ends[0]);
        paths.push(text[..end].trim());
        rest = text.get(end + 1..);
    }
    paths
}
