//! The page's files, and one file that holds all that a replay needs.

use std::borrow::Cow;
use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;
use tetrarch_core::to_json;

#[derive(rust_embed::Embed)]
#[folder = "page"]
struct Files;

const TYPES: [(&str, &str); 4] = [
    (".html", "text/html; charset=utf-8"),
    (".css", "text/css; charset=utf-8"),
    (".js", "text/javascript; charset=utf-8"),
    (".svg", "image/svg+xml"),
];

/// A file's media type and contents.
pub(crate) fn find(path: &str) -> Option<(&'static str, Cow<'static, [u8]>)> {
    // A debugging build reads the folder itself, and must not be led out of it.
    let is_plain = !path.contains("..") && !path.contains([':', '\\']) && !path.starts_with('/');
    let &(_, kind) = TYPES.iter().find(|(ending, _)| is_plain && path.ends_with(ending))?;
    let bytes = match path {
        "replay.html" => replay_shell("replay/saved.js").into_bytes().into(),
        _ => Files::get(path)?.data,
    };
    Some((kind, bytes))
}

fn text(path: &str) -> String {
    let file = Files::get(path).unwrap_or_else(|| panic!("the page has no {path}"));
    String::from_utf8_lossy(&file.data).into_owned()
}

/// Where `target` leads from the module at `path`.
fn resolve(path: &str, target: &str) -> String {
    let mut parts: Vec<_> = path.split('/').collect();
    parts.pop();
    for part in target.split('/').filter(|part| *part != ".") {
        if part == ".." { _ = parts.pop() } else { parts.push(part) }
    }
    parts.join("/")
}

/// Adds a module, and all that it imports, as `data:` addresses. Nothing is relative to such an
/// address, so each import is renamed to its whole path.
fn inline(path: &str, modules: &mut BTreeMap<String, String>) {
    const FROM: &str = " from \"";
    if modules.contains_key(path) {
        return;
    }
    // A place-holder, so that a cycle of imports ends.
    modules.insert(path.to_owned(), String::new());
    let mut source = String::new();
    for line in text(path).lines() {
        match line.strip_suffix(".js\";").and_then(|line| line.split_once(FROM)) {
            Some((names, target)) => {
                let target = resolve(path, target) + ".js";
                source += &format!("{names}{FROM}{target}\";\n");
                inline(&target, modules);
            }
            None => source += &format!("{line}\n"),
        }
    }
    let address = format!("data:text/javascript;base64,{}", BASE64_STANDARD.encode(source));
    modules.insert(path.to_owned(), address);
}

/// The page for a request without the token. Its style and script are inside it, under `nonce`.
pub(crate) fn locked_page(nonce: &str) -> String {
    text("locked.html")
        .replace("NONCE", nonce)
        .replace("/* styles */", &text("style/base.css"))
        .replace("/* script */", &text("locked.js"))
}

/// The page of a static site that shows the replay in `games/NAME.js`, given `#NAME`.
pub fn site_player() -> String {
    replay_shell("replay/published.js").replace("script-src", "script-src 'self' file:")
}

/// A page that needs no other file, and runs the module at `entry`.
pub(crate) fn replay_shell(entry: &str) -> String {
    let mut modules = BTreeMap::new();
    inline(entry, &mut modules);
    let styles =
        ["base", "layout", "boards", "watch"].map(|name| text(&format!("style/{name}.css")));
    text("replay/shell.html")
        .replace("replay/saved.js", entry)
        .replace("/* styles */", &styles.concat())
        .replace("{ \"imports\": {} }", &to_json(&ImportMap { imports: modules }).to_string())
}

#[derive(Serialize)]
struct ImportMap<T> {
    imports: T,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_whole_page_is_small() {
        let bytes: usize = Files::iter().map(|path| text(&path).len()).sum();
        assert!((10_000..400_000).contains(&bytes), "{bytes}");
    }

    #[test]
    fn no_path_leads_out_of_the_page() {
        assert!(find("main.js").is_some());
        for path in ["../page/main.js", "/etc/x.js", "boards/../main.js", "types.d.ts", ""] {
            assert!(find(path).is_none(), "{path}");
        }
    }
}
