//! The scripts that a bot's name stands for: a file, a folder, or a list of files.

use std::path::{Path, PathBuf};

use tetrarch_core::{Error, Result};
use tetrarch_files as files;

const MAX_SCRIPTS: usize = 100;
const MAX_PAGE_MEGABYTES: u64 = 1;
/// The kit's own scripts, which its page loads beside the bot's.
const KIT: [&str; 7] = ["board", "grid", "player", "simplebot", "seedrandom", "jquery", "game-api"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ScriptLanguage {
    JavaScript,
    Python,
}

fn language(path: &Path) -> Option<ScriptLanguage> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "js" => Some(ScriptLanguage::JavaScript),
        "py" => Some(ScriptLanguage::Python),
        _ => None,
    }
}

/// The files in the order in which they are loaded, if `name` is meant as a bot.
pub(super) fn find(name: &str) -> Result<Option<(ScriptLanguage, Vec<PathBuf>)>> {
    let path = Path::new(name);
    // A folder named `best` is no reason to play it.
    if !name.contains(['/', '\\', '.']) {
        return Ok(None);
    }
    let scripts = if path.is_dir() {
        in_folder(path)?
    } else if path.exists() {
        vec![path.to_owned()]
    } else {
        files::split_paths(name, |file| Path::new(file).is_file())
            .into_iter()
            .map(PathBuf::from)
            .collect()
    };
    let Some(kind) = scripts.last().and_then(|last| language(last)) else {
        return match path.metadata() {
            Ok(_) => Ok(None),
            Err(error) => Err(Error::input(format!("cannot be read: {error}"))),
        };
    };
    if scripts.len() > MAX_SCRIPTS {
        return Err(Error::input(format!("a bot has at most {MAX_SCRIPTS} scripts")));
    } else if scripts.iter().any(|script| language(script) != Some(kind)) {
        return Err(Error::input("a bot's scripts are all .js, or all .py"));
    }
    Ok(Some((kind, scripts)))
}

fn in_folder(folder: &Path) -> Result<Vec<PathBuf>> {
    let page = folder.join("game.html");
    if page.is_file() {
        let page = files::read_text(&page, MAX_PAGE_MEGABYTES)?;
        let scripts = on_page(&page).into_iter().map(|name| folder.join(name));
        let scripts: Vec<_> = scripts.filter(|script| script.is_file()).collect();
        if !scripts.is_empty() {
            return Ok(scripts);
        }
    }
    let entries = folder.read_dir().map_err(|it| Error::input(format!("cannot be read: {it}")))?;
    let mut all: Vec<_> =
        entries.flatten().map(|entry| entry.path()).filter(|it| it.is_file()).collect();
    let is_main =
        |path: &PathBuf| path.file_stem().is_some_and(|it| it.eq_ignore_ascii_case("mybot"));
    all.sort_by_key(|path| (is_main(path), path.clone()));
    let of =
        |kind| all.iter().filter(|path| language(path) == Some(kind)).cloned().collect::<Vec<_>>();
    match (of(ScriptLanguage::JavaScript), &of(ScriptLanguage::Python)[..]) {
        (scripts, _) if !scripts.is_empty() => Ok(scripts),
        // Python's other files are modules, which the bot imports.
        (_, [one]) => Ok(vec![one.clone()]),
        (_, [.., main]) if is_main(main) => Ok(vec![main.clone()]),
        _ => Err(Error::input("holds no .js file, and no mybot.py")),
    }
}

/// The sources of a page's scripts, but for the kit's.
fn on_page(page: &str) -> Vec<String> {
    let mut parts = page.split("<!--");
    let start = parts.next().unwrap_or_default();
    let page = parts
        .fold(start.to_owned(), |page, part| page + part.split_once("-->").unwrap_or_default().1);
    let source = |tag: &str| {
        let tag = tag.split('>').next()?;
        let attribute =
            tag.to_ascii_lowercase().strip_prefix("script")?.find("src")? + "scriptsrc".len();
        let value = tag[attribute..].trim_start_matches([' ', '=', '"', '\'']);
        value.split(['"', '\'', '?']).next().map(|it| it.trim().to_owned())
    };
    let is_kits = |path: &str| {
        let file = path.rsplit('/').next().unwrap_or(path);
        let is_asset =
            path.contains("assets/") || file.starts_with("game-api") || file.starts_with("jquery");
        is_asset
            && KIT
                .iter()
                .any(|name| file.strip_prefix(name).is_some_and(|it| it.starts_with(['.', '-'])))
    };
    page.split('<').filter_map(source).filter(|path| !is_kits(path)).collect()
}

#[test]
fn a_page_gives_the_bots_scripts_in_order() {
    let page = r#"<script src="assets/js/board.js"></script><SCRIPT type='text/javascript' SRC = 'my lib.js'>
        </SCRIPT><!-- <script src="old.js"></script> --><script src="player.js?v=2"></script>
        <script>var src = 1;</script><script src="assets/js/jquery.min.js"></script><script src=mybot.js>"#;
    assert_eq!(on_page(page), ["my lib.js", "player.js", "mybot.js"]);
}
