//! Mazes by name: our own, `RANDOM<seed>`, and files.

use std::path::Path;
use std::sync::Arc;

use tetrarch_core::{Error, Result, quoted};
use tetrarch_files as files;

use super::Maze;
use super::random::Flavour;

pub(crate) const STANDARD: &str = "harbour";
const BUILT_IN: [(&str, &str); 4] = [
    (STANDARD, include_str!("../../mazes/harbour.lay")),
    ("cloister", include_str!("../../mazes/cloister.lay")),
    ("orchard", include_str!("../../mazes/orchard.lay")),
    ("yard", include_str!("../../mazes/yard.lay")),
];
pub(crate) const NAMES: [&str; 4] = [BUILT_IN[0].0, BUILT_IN[1].0, BUILT_IN[2].0, BUILT_IN[3].0];
const MAX_MEGABYTES: u64 = 1;

/// A maze with the name that makes it again anywhere, which a file's has not.
pub(crate) type NamedMaze = (Option<String>, Arc<Maze>);

pub(crate) fn random(seed: u128, flavour: Flavour) -> NamedMaze {
    let words = (128 - seed.leading_zeros()).div_ceil(32);
    let words: Vec<_> = (0..words).map(|word| (seed >> (32 * word)) as u32).collect();
    let suffix = match flavour {
        Flavour::Rmit => "",
        Flavour::Plain => ":plain",
        Flavour::Upf => ":upf",
    };
    (Some(format!("RANDOM{seed}{suffix}")), Arc::new(flavour.maze(&words)))
}

fn parse_random(seed_and_flavour: &str) -> Result<NamedMaze> {
    let (seed, flavour) = seed_and_flavour.split_once(':').unwrap_or((seed_and_flavour, "rmit"));
    let flavour = match flavour.trim() {
        "rmit" => Flavour::Rmit,
        "plain" => Flavour::Plain,
        "upf" => Flavour::Upf,
        other => {
            let cause = format!("unknown flavour {}; use rmit, plain or upf", quoted(other));
            return Err(Error::input(cause));
        }
    };
    let seed = match seed.trim() {
        "" => 0,
        digits => digits.parse().map_err(|_| {
            Error::input("a seed is a whole number of up to 38 digits, as in RANDOM23")
        })?,
    };
    // As in the contest, no seed means any. The name that is returned tells which it was.
    let any = || {
        let time = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
        time.as_nanos() % 99_999_999 + 1
    };
    Ok(random(if seed == 0 { any() } else { seed }, flavour))
}

pub(crate) fn find(name: &str) -> Result<NamedMaze> {
    let word = name.trim().to_lowercase();
    let path = Path::new(name);
    if let Some((name, text)) = BUILT_IN.iter().find(|(known, _)| *known == word) {
        return Ok((Some((*name).to_owned()), Arc::new(Maze::parse(text)?)));
    }
    let is_path = path.exists() || name.contains(['.', '/', '\\']);
    if let Some(rest) = word.strip_prefix("random").filter(|_| !is_path) {
        return parse_random(rest).map_err(|error| error.at(quoted(name)));
    }
    // The contest names a maze without its folder and its extension.
    let short = [format!("{name}.lay"), format!("layouts/{name}.lay")];
    let found = short.iter().map(Path::new).find(|path| path.is_file());
    let path = match found {
        Some(found) if !path.is_file() => found,
        _ if is_path => path,
        _ => {
            let name = quoted(name);
            let names = NAMES.join(", ");
            return Err(Error::input(format!(
                "unknown maze {name}; use a .lay file, RANDOM<seed>, or one of {names}"
            )));
        }
    };
    let maze = Maze::parse(&files::read_text(path, MAX_MEGABYTES)?);
    Ok((None, Arc::new(maze.map_err(|error| error.at(path.display()))?)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maze::UNREACHABLE;

    #[test]
    fn our_mazes_are_connected_and_the_same_for_both_teams() {
        for (name, _) in BUILT_IN {
            let maze = find(name).unwrap().1;
            assert!(!maze.distances_from([maze.starts[0]]).contains(&UNREACHABLE), "{name}");
            let marks = maze.rows.concat().replace('2', "1").replace('4', "3");
            assert_eq!(marks, String::from_iter(marks.chars().rev()), "{name}");
        }
    }
}
