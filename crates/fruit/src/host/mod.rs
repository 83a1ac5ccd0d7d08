//! Running a bot that was written for the contest: in our own QuickJS, under Node, or under Python.

mod config;
mod messages;
mod quickjs;
mod scripts;

use std::path::{Path, PathBuf};
use std::time::Duration;

use config::{CommonHostConfig, JsCalls, JsHostConfig, JsScript, PythonHostConfig};
pub(crate) use quickjs::serve as serve_in_quickjs;
use scripts::ScriptLanguage;
use tetrarch_core::{ContestClocks, Error, Hosting, Observation, Options, Result, quoted};
use tetrarch_files as files;
use tetrarch_files::{OwnCommand, python};

use crate::rules::FruitRules;
use crate::view::PlayerView;
use crate::{generator, json};

const MOVE_TIME: Duration = Duration::from_secs(10);
const CLOCKS: ContestClocks = ContestClocks {
    // Loading the scripts and `new_game` each get a move's time.
    briefing: Duration::from_secs(25),
    each_move: MOVE_TIME,
    warnings: 1,
    alarm: MOVE_TIME,
    total: Duration::from_secs(7 * 24 * 3600),
};
const MAX_SCRIPT_MEGABYTES: u64 = 8;
const HEAP_MEGABYTES: u32 = 512;

/// `game` is the name by which our own program is asked to be the host.
pub(crate) fn hosting(game: &str, name: &str, mut options: Options) -> Result<Option<Hosting>> {
    let Some((language, scripts)) = scripts::find(name)? else { return Ok(None) };
    let clocks = options.switch("clocks")?.unwrap_or(true).then_some(CLOCKS);
    let sample = PlayerView { position: generator::numbered(1), rules: FruitRules::default() };
    let common = CommonHostConfig {
        sample: sample.to_json().to_string(),
        setup_ms: clocks.map(|_| MOVE_TIME.as_millis() as u64),
    };
    let hosting = match language {
        ScriptLanguage::JavaScript => for_javascript(game, &scripts, &mut options, common)?,
        ScriptLanguage::Python => for_python(&scripts, &mut options, common)?,
    };
    options.finish()?;
    Ok(Some(Hosting { clocks, ..hosting }))
}

fn for_javascript(
    game: &str,
    scripts: &[PathBuf],
    options: &mut Options,
    common: CommonHostConfig,
) -> Result<Hosting> {
    let wants_node = options.parsed("runtime", |text| match text.to_lowercase().as_str() {
        runtime @ ("node" | "quickjs") => Ok(runtime == "node"),
        _ => Err(Error::input(format!("expected quickjs or node, not {}", quoted(text)))),
    })?;
    let node = options.parsed("node", python::named)?;
    let date_speed = options.number("date_speed", 1.0..=10_000.0)?.unwrap_or(1.0);
    let megabytes = options.number("memory", 8..=1 << 16)?.unwrap_or(HEAP_MEGABYTES);
    let script = |path: &PathBuf| {
        let source = files::read_text(path, MAX_SCRIPT_MEGABYTES)?;
        Ok(JsScript { name: path.to_string_lossy().into_owned(), source })
    };
    let mut notices = Vec::new();
    if date_speed != 1.0 {
        notices.push(format!(
            "its Date runs {date_speed} times as fast, which weakens a bot that watches the clock"
        ));
    }
    let config = JsHostConfig {
        common,
        scripts: scripts.iter().map(script).collect::<Result<_>>()?,
        api: include_str!("../../hosts/api.js").to_owned(),
        calls: JsCalls::default(),
        date_speed,
        megabytes,
        notices,
    };

    let words = if wants_node.unwrap_or(node.is_some()) {
        let node = node.unwrap_or_else(|| "node".into());
        let heap = format!("--max-old-space-size={megabytes}");
        vec![node, heap, "-e".into(), include_str!("../../hosts/node.cjs").into()]
    } else {
        [OwnCommand::get()?.words, vec!["host".into(), game.into()]].concat()
    };
    Ok(Hosting {
        words,
        preamble: json::to_value(&config).to_string(),
        sources: scripts.to_vec(),
        ..Hosting::default()
    })
}

fn for_python(
    scripts: &[PathBuf],
    options: &mut Options,
    common: CommonHostConfig,
) -> Result<Hosting> {
    let usual = || python::version_2().unwrap_or_else(python::version_3).to_owned();
    let python = options.parsed("python", python::named)?.unwrap_or_else(usual);
    // The host reads them itself. This refuses one that is missing or too large.
    for path in scripts {
        files::read(path, MAX_SCRIPT_MEGABYTES)?;
    }
    let folder_of = |script: &PathBuf| Some(Path::new(".").join(script.parent()?));
    let files = scripts.iter().map(|path| path.to_string_lossy().into_owned()).collect();
    Ok(Hosting {
        preamble: json::to_value(&PythonHostConfig { common, files }).to_string(),
        words: [&python, "-B", "-u", "-c", include_str!("../../hosts/host.py")]
            .map(String::from)
            .into(),
        // So that sets of strings have the same order in every run.
        environment: vec![("PYTHONHASHSEED", "0")],
        sources: scripts.iter().cloned().chain(scripts.iter().filter_map(folder_of)).collect(),
        ..Hosting::default()
    })
}
