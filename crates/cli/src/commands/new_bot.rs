//! `new-bot`: a small working bot to start from.

use std::path::{Path, PathBuf};

use serde_json::json;
use shell_words::quote;
use tetrarch_core::{Error, Result, Rulebook, files};

use crate::arguments::GameName;
use crate::console::Console;

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Language {
    #[value(alias = "py")]
    Python,
    #[value(alias = "js")]
    Javascript,
    Rust,
}

#[derive(Debug, clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    game: GameName,

    /// The language to write it in
    #[arg(long, value_enum, ignore_case = true, default_value = "python")]
    language: Language,

    /// The folder to write it to; no file there is replaced [default: GAME-bot]
    #[arg(long, value_name = "FOLDER")]
    output: Option<PathBuf>,
}

impl Language {
    /// Each file's path and contents, with the one to edit first.
    fn files(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Python => &[("bot.py", include_str!("../../templates/bot.py"))],
            Self::Javascript => &[("bot.mjs", include_str!("../../templates/bot.mjs"))],
            Self::Rust => &[
                ("src/main.rs", include_str!("../../templates/bot.rs")),
                ("Cargo.toml", include_str!("../../templates/manifest.toml")),
            ],
        }
    }

    /// The command that builds the bot, if it needs one, and the command that runs it.
    fn commands(self, folder: &Path) -> (Option<String>, String) {
        let path = |name| quote(&folder.join(name).to_string_lossy()).into_owned();
        match self {
            Self::Python => (None, format!("{PYTHON} {}", path("bot.py"))),
            Self::Javascript => (None, format!("node {}", path("bot.mjs"))),
            Self::Rust => {
                let (manifest, target) = (path("Cargo.toml"), path("target"));
                let build = format!(
                    "cargo build --release --manifest-path {manifest} --target-dir {target}"
                );
                (Some(build), path("target/release/bot"))
            }
        }
    }
}

pub(super) fn run(rulebook: &dyn Rulebook, arguments: &Arguments, console: &Console) -> Result<()> {
    let (game, language) = (rulebook.game(), arguments.language);
    let mut folder = arguments.output.clone().unwrap_or_else(|| format!("{game}-bot").into());
    // An interpreter would take such a path for a flag.
    if folder.to_string_lossy().starts_with('-') {
        folder = Path::new(".").join(folder);
    }
    let paths: Vec<_> = language.files().iter().map(|(name, _)| folder.join(name)).collect();
    if let Some(path) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(
            Error::input("exists already; choose another folder with --output").at(path.display())
        );
    }
    for (path, (_, contents)) in paths.iter().zip(language.files()) {
        let parent = path.parent().unwrap_or(&folder);
        std::fs::create_dir_all(parent).map_err(|error| {
            Error::input(format!("cannot be made: {error}")).at(parent.display())
        })?;
        files::write_atomically(path, contents.as_bytes())?;
    }

    let (build, launch) = language.commands(&folder);
    let spec = format!("json:{launch}");
    let play = format!("tetrarch match {game} {} random", quote(&spec));
    let command = build.iter().chain([&play]).cloned().collect::<Vec<_>>().join(" && ");
    let files: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
    let text = format!(
        "Wrote {}. Improve its function `choose`, and play it with:\n\n{command}",
        files[0]
    );
    console
        .report(&json!({ "files": files, "build": build, "spec": spec, "command": command }), text)
}
