//! Telling which version of Python a team was written for.

use std::path::{Path, PathBuf};

use super::quotients;
use super::tokens::{self, Line, STRING, is_word, nesting};

const MAX_FILES: usize = 64;
const MAX_FILE_MEGABYTES: u64 = 2;
/// A team is handed in with these, and the first is the only one that it really runs.
const COURSE_MODULES: [&str; 6] =
    ["util", "capture", "game", "captureAgents", "layout", "distanceCalculator"];
const MODULES_OF_2: [&str; 5] = ["Queue", "cPickle", "cStringIO", "StringIO", "sets"];
const MODULES_OF_3: [&str; 7] =
    ["contest", "dataclasses", "enum", "pathlib", "queue", "statistics", "typing"];
const NAMES_OF_2: [&str; 6] =
    ["xrange", "iteritems", "itervalues", "iterkeys", "has_key", "maxint"];
const NAMES_OF_3: [&str; 5] =
    ["create_team", "nonlocal", "lru_cache", "perf_counter", "process_time"];
/// A file with one of these may be written for both.
const SIGNS_OF_BOTH: [&str; 4] = ["ImportError", "NameError", "six", "version_info"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum PythonVersion {
    Two,
    Three,
}

/// What one file shows.
#[derive(Default)]
struct Evidence {
    /// The other version cannot run it.
    needs: Option<PythonVersion>,
    /// Python 3 can read it, but would fail if it came to certain lines.
    suggests_2: bool,
    calls_print: bool,
    /// Dotted names, some of which may be no modules.
    imports: Vec<String>,
}

/// Python 3, unless there is reason to think otherwise.
pub(super) fn of_team(file: &Path) -> PythonVersion {
    let folder = file.parent().unwrap_or(file);
    let mut files = vec![file.to_owned()];
    let mut own: Vec<Evidence> = Vec::new();
    while let Some(path) = files.get(own.len()).filter(|_| own.len() < MAX_FILES) {
        let evidence = Evidence::of_file(path).unwrap_or_default();
        if let Some(version) = evidence.needs {
            return version;
        }
        let imports = evidence.imports.iter().filter(|it| !COURSE_MODULES.contains(&it.as_str()));
        for module in imports.filter_map(|name| module_file(folder, name)) {
            if !files.contains(&module) {
                files.push(module);
            }
        }
        own.push(evidence);
    }
    // Some courses have each team in `teams/NAME`, below their own files.
    let above = folder.parent().filter(|it| it.ends_with("teams")).and_then(Path::parent);
    let version_in = |folder: &Path| {
        COURSE_MODULES.iter().find_map(|name| {
            let evidence = Evidence::of_file(&module_file(folder, name)?)?;
            evidence.needs.or(evidence.calls_print.then_some(PythonVersion::Three))
        })
    };
    let course = version_in(folder).or_else(|| version_in(above?));
    let is_suggested = own.iter().any(|it| it.suggests_2);
    course.unwrap_or(if is_suggested { PythonVersion::Two } else { PythonVersion::Three })
}

fn module_file(folder: &Path, name: &str) -> Option<PathBuf> {
    let path = folder.join(name.replace('.', "/").trim_start_matches('/'));
    [path.with_extension("py"), path.join("__init__.py")].into_iter().find(|it| it.is_file())
}

impl Evidence {
    fn of_file(path: &Path) -> Option<Self> {
        let source = tetrarch_files::read(path, MAX_FILE_MEGABYTES).ok()?;
        Some(Self::of_source(&String::from_utf8_lossy(&source)))
    }

    fn of_source(source: &str) -> Self {
        let lines = tokens::lines(source);
        let any_line = |test: &dyn Fn(&[&str]) -> bool| lines.iter().any(|line| test(&line.tokens));
        let mentions = |names: &[&str]| any_line(&|line| line.iter().any(|it| names.contains(it)));
        let imports: Vec<_> = lines.iter().flat_map(|line| imports(&line.tokens)).collect();
        let is_for_both = mentions(&SIGNS_OF_BOTH);
        let imports_any = |names: &[&str]| {
            let is_named =
                |name: &String| name.split('.').next().is_some_and(|it| names.contains(&it));
            !is_for_both && imports.iter().any(is_named)
        };
        let has_print_function = mentions(&["print_function"]);
        let needs = if any_line(&has_syntax_of_2) || lines.windows(2).any(mixes_tabs) {
            Some(PythonVersion::Two)
        } else {
            let needs_3 = any_line(&has_syntax_of_3)
                || (!has_print_function && any_line(&prints_with_keywords))
                || mentions(&NAMES_OF_3)
                || imports_any(&MODULES_OF_3);
            needs_3.then_some(PythonVersion::Three)
        };
        let defines_name_of_2 = any_line(
            &|line| matches!(line, ["def", name, ..] | [name, "=", ..] | ["from", .., name] if NAMES_OF_2.contains(name)),
        );
        let suggests_2 = needs.is_none()
            && (imports_any(&MODULES_OF_2)
                || (mentions(&NAMES_OF_2) && !is_for_both && !defines_name_of_2)
                || quotients::are_used_as_integers(&lines));
        Self {
            needs,
            suggests_2,
            calls_print: !has_print_function && mentions(&["print"]),
            imports,
        }
    }
}

fn imports(line: &[&str]) -> Vec<String> {
    let Some(keyword) = line.iter().position(|&it| it == "import") else { return Vec::new() };
    let name = |tokens: &[&str]| -> String {
        let tokens = tokens.iter().take_while(|&&it| it != "as" && it != ";");
        tokens.filter(|it| nesting(it) == 0).copied().collect()
    };
    let names = line[keyword + 1..].split(|&it| it == ",").map(name);
    if line[0] != "from" {
        return names.collect();
    }
    let package = name(&line[1..keyword]);
    names.map(|member| format!("{package}.{member}")).chain([package.clone()]).collect()
}

/// Each token with the number of brackets that are open after it.
fn with_depths<'a>(line: &'a [&'a str]) -> impl Iterator<Item = (&'a str, i32)> {
    line.iter().scan(0, |depth, &token| {
        *depth += nesting(token);
        Some((token, *depth))
    })
}

fn has_syntax_of_2(line: &[&str]) -> bool {
    let starts_value = |token: &str| {
        let is_keyword = ["if", "else", "for", "in", "is", "and", "or"].contains(&token);
        [STRING, "[", "{", ">>"].contains(&token) || (is_word(token) && !is_keyword)
    };
    let is_statement =
        |tokens: &[&str]| matches!(tokens, ["print" | "exec", next, ..] if starts_value(next));
    let is_long =
        |token: &str| token.strip_suffix('L').is_some_and(|it| it.parse::<u128>().is_ok());
    let mut clause = with_depths(line).take_while(|&token| token != (":", 0) && token != (";", 0));
    line.split(|&it| it == ":" || it == ";").any(is_statement)
        || (matches!(line[0], "except" | "raise") && clause.any(|token| token == (",", 0)))
        || line.iter().any(|&token| token == "`" || token == "<>" || is_long(token))
        || line.windows(2).any(|pair| matches!(pair, ["lambda", "("] | ["ur", STRING]))
}

/// Python 3 refuses indentation whose meaning depends on the width of a tab.
fn mixes_tabs(pair: &[Line]) -> bool {
    let width = |line: &Line| {
        line.indent
            .bytes()
            .fold(0, |width, it| if it == b'\t' { width / 8 * 8 + 8 } else { width + 1 })
    };
    let (first, second) = (&pair[0], &pair[1]);
    width(first).cmp(&width(second)) != first.indent.len().cmp(&second.indent.len())
}

fn has_syntax_of_3(line: &[&str]) -> bool {
    let has_annotation = match line {
        ["def", ..] => !line.contains(&"lambda") && with_depths(line).any(|it| it == (":", 1)),
        ["else" | "try" | "except" | "finally" | "lambda", ..] => false,
        [name, ":", ..] | ["self", ".", name, ":", ..] => is_word(name),
        _ => false,
    };
    has_annotation
        || (0..line.len()).any(|at| {
            matches!(
                line[at..],
                ["->" | ":=", ..]
                    | ["f" | "F" | "rf" | "fr", STRING, ..]
                    | ["super", "(", ")", ..]
                    | ["yield", "from", ..]
                    | ["math", ".", "inf", ..]
                    | ["random", ".", "choices", ..]
                    | ["[", "*", ..]
            )
        })
}

fn prints_with_keywords(line: &[&str]) -> bool {
    line[0] == "print" && with_depths(line).any(|token| token == ("=", 1))
}

#[cfg(test)]
mod tests {
    use super::PythonVersion::{Three, Two};
    use super::*;

    fn version(team: &str, beside: &[(&str, &str)]) -> PythonVersion {
        let folder = tempfile::tempdir().unwrap();
        for (name, source) in [("myTeam.py", team)].iter().chain(beside) {
            std::fs::write(folder.path().join(name), source).unwrap();
        }
        of_team(&folder.path().join("myTeam.py"))
    }

    #[test]
    fn python_2_shows_in_syntax_names_and_quotients() {
        for source in [
            "if x: print 'a'",
            "print >>log, x",
            "try: f()\nexcept KeyError, error: pass",
            "f = lambda (x, y): x",
            "x = 10L",
            "if x:\n        a()\n\tb()",
            "import os, Queue",
            "for k in d.iteritems(): pass",
            "for x in range(1, (width - 2) / 2): pass",
            "def f(s):\n  return s.hasWall(self.mid + 1, 2)\ndef g():\n  self.mid = width / 2",
            "mid = width / 2\nx = mid - 1\nwalls[x][y]",
            "def size(self):\n  return (w, w / 2)\ndef f(self):\n  s = self.size()\n  range(s[1])",
        ] {
            assert_eq!(version(source, &[]), Two, "{source}");
        }
    }

    #[test]
    fn nothing_else_is_taken_for_it() {
        for source in [
            "",
            "# print x\n'''\nprint x\n'''\ns = 'it\\'s `x` <> é'",
            "f = print if x else log\nprint(a,\n  b)",
            "try: f()\nexcept (KeyError, OSError): a, b = 1, 2",
            "from util import Queue",
            "xrange = range\nxrange(3)",
            "try: import Queue\nexcept ImportError: import queue",
            "def f(x: int): return xrange(x)",
            "print(f'{x}')\nrange(width / 2)",
            "range(int(width / 2), width // 2)",
            "mid = width / 2\nmid = int(mid)\nrange(mid)",
            "def f():\n  x = w / 2\ndef g(x):\n  range(x)",
            "s = [w, w / 2]\nrange(s[0], len(s))",
            "seen[width / 2][0]",
            "x = 'unclosed\\",
            "range(",
        ] {
            assert_eq!(version(source, &[]), Three, "{source}");
        }
    }

    #[test]
    fn imported_modules_count_and_then_the_courses_files() {
        let (old, new) = ("print 'x'", "print('x')");
        assert_eq!(version("from helper import *", &[("helper.py", old)]), Two);
        assert_eq!(
            version("import helper", &[("helper.py", "import myTeam"), ("old.py", old)]),
            Three
        );
        assert_eq!(version("x = 1", &[("util.py", old)]), Two);
        assert_eq!(version("super().f()", &[("game.py", old)]), Three);
        assert_eq!(version("def unused(): xrange(3)", &[("util.py", new)]), Three);

        let checkout = tempfile::tempdir().unwrap();
        std::fs::write(checkout.path().join("util.py"), old).unwrap();
        assert_eq!(of_team(&checkout.path().join("teams/ours/myTeam.py")), Two);
        assert_eq!(of_team(&checkout.path().join("other/ours/myTeam.py")), Three);
    }
}
