//! The names of entries that anyone may read.

use crate::TournamentConfig;

const FILE_OPTIONS: [&str; 7] = ["weights", "features", "book", "cwd", "log", "python", "node"];

/// Whether a spec is a built-in player whose options are all numbers, times and switches.
fn is_plain(spec: &str) -> bool {
    let is_word =
        |text: &str| text.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
    let is_plain_option = |option: &str| {
        let option = option.to_lowercase();
        let Some((key, value)) = option.split_once('=') else { return false };
        let key = key.trim();
        let value = value.trim();
        let is_switch = ["on", "off", "true", "false"].contains(&value);
        let is_number = ["time", "nodes", "clock"].contains(&key) || value.parse::<f64>().is_ok();
        is_word(key) && (is_switch || is_number && !FILE_OPTIONS.contains(&key))
    };
    match spec.split_once(':') {
        Some((name, options)) => is_word(name.trim()) && options.split(',').all(is_plain_option),
        None => is_word(spec.trim()),
    }
}

impl TournamentConfig {
    /// A listed player with no name goes by its spec. One that may name a file or a command becomes
    /// `player N`, by its place in the list.
    pub fn public_names(&self, names: &[String]) -> Vec<String> {
        let mut names = names.to_vec();
        for (number, listed) in (1..).zip(&self.listed) {
            let is_private = listed.name == listed.spec && !is_plain(&listed.spec);
            let player = names.iter().position(|name| is_private && *name == listed.spec);
            let Some(player) = player else { continue };
            let mut name = format!("player {number}");
            while names.iter().any(|other| other.eq_ignore_ascii_case(&name)) {
                name.push('*');
            }
            names[player] = name;
        }
        names
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_spec_that_can_name_no_file_is_plain() {
        for spec in ["best", "net-flips", "best:level=3, time=50ms,book=off", "classic:area=-0.5"] {
            assert!(is_plain(spec), "{spec}");
        }
        for spec in ["a/b", "a.py", "json:bot", "best:weights=2026", "baseline:x=y", "ugi:a=1 b"] {
            assert!(!is_plain(spec), "{spec}");
        }
    }
}
