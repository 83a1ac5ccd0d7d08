//! `new-bot`: a small working bot to start from.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use serde::Serialize;
use tetrarch_app::GameEntry;
use tetrarch_core::{ContestTemplate, Error, Result};
use tetrarch_files::Claim;
use tetrarch_files::command_line::{quote, quote_for_prompt};
use tetrarch_protocol::PYTHON_BOARD;

use crate::console::Console;
use crate::flags::GameName;

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Language {
    #[value(alias = "py")]
    Python,
    #[value(alias = "js")]
    Javascript,
    Rust,
    /// As the game's contest takes it, such as myTeam.py or mybot.js
    #[value(alias = "myteam", alias = "team", alias = "mybot")]
    Contest,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum TemplateKind {
    /// A whole program, which speaks the JSON protocol
    #[value(alias = "json")]
    Protocol,
    /// Only the Python function choose_move(position)
    #[value(alias = "choose_move", alias = "choose-move")]
    Function,
}

#[derive(Debug, clap::Args)]
pub(crate) struct NewBotArguments {
    #[command(flatten)]
    game: GameName,

    /// The language to write it in
    #[arg(long, value_enum, ignore_case = true, default_value = "python")]
    language: Language,

    /// How much of the bot is yours
    #[arg(long, value_enum, ignore_case = true, default_value = "protocol")]
    kind: TemplateKind,

    /// The folder to write it to; no file there is replaced [default: GAME-bot]
    #[arg(long, value_name = "FOLDER")]
    output: Option<PathBuf>,
}

#[derive(Serialize)]
struct NewBotJson<'a> {
    files: Vec<Cow<'a, str>>,
    build: Option<String>,
    spec: String,
    command: String,
}

/// A bot that has not been written yet.
struct BotTemplate {
    /// Each file's path and contents, with the one to edit first.
    files: Vec<(&'static str, &'static str)>,
    /// The function to improve.
    hook: &'static str,
    /// The command that builds it, if it needs one.
    build: Option<String>,
    /// Its name as a player.
    spec: String,
}

impl Language {
    fn starter(self, folder: &Path, contest: Option<ContestTemplate>) -> Option<BotTemplate> {
        let path = |name| quote(&folder.join(name).to_string_lossy()).into_owned();
        let guest = |files, build, command: String| BotTemplate {
            files,
            hook: "choose",
            build,
            spec: format!("json:{command}"),
        };
        Some(match self {
            Self::Python => {
                let files = vec![("bot.py", include_str!("../../templates/bot.py")), PYTHON_BOARD];
                guest(files, None, format!("{PYTHON} {}", path("bot.py")))
            }
            Self::Javascript => {
                let files = vec![("bot.mjs", include_str!("../../templates/bot.mjs"))];
                guest(files, None, format!("node {}", path("bot.mjs")))
            }
            Self::Rust => {
                let files = vec![
                    ("src/main.rs", include_str!("../../templates/bot.rs")),
                    ("Cargo.toml", include_str!("../../templates/manifest.toml")),
                ];
                let manifest = path("Cargo.toml");
                let target = path("target");
                let build = format!(
                    "cargo build --release --manifest-path {manifest} --target-dir {target}"
                );
                guest(files, Some(build), path("target/release/bot"))
            }
            Self::Contest => {
                let ContestTemplate { file, source, hook } = contest?;
                let spec = folder.join(file).to_string_lossy().into_owned();
                BotTemplate { files: vec![(file, source)], hook, build: None, spec }
            }
        })
    }
}

fn function_starter(folder: &Path) -> BotTemplate {
    BotTemplate {
        files: vec![("bot.py", include_str!("../../templates/function_bot.py")), PYTHON_BOARD],
        hook: "choose_move",
        build: None,
        spec: folder.join("bot.py").to_string_lossy().into_owned(),
    }
}

pub(crate) fn run(game: &GameEntry, arguments: &NewBotArguments, console: &Console) -> Result<()> {
    let contest = game.profile().contest;
    let game = game.name();
    let mut folder = arguments.output.clone().unwrap_or_else(|| format!("{game}-bot").into());
    // An interpreter would take such a path for a flag.
    if folder.to_string_lossy().starts_with('-') {
        folder = Path::new(".").join(folder);
    }
    let starter = match (arguments.kind, arguments.language) {
        (TemplateKind::Protocol, language) => language.starter(&folder, contest),
        (TemplateKind::Function, Language::Python) => Some(function_starter(&folder)),
        (TemplateKind::Function, _) => {
            return Err(Error::input("--kind function is for --language python only"));
        }
    };
    let BotTemplate { files: sources, hook, build, spec } =
        starter.ok_or_else(|| Error::input(format!("--language: {game} has no contest")))?;
    let paths: Vec<_> = sources.iter().map(|(name, _)| folder.join(name)).collect();
    if let Some(path) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(
            Error::input("exists already; choose another folder with --output").at(path.display())
        );
    }
    for (path, (_, contents)) in paths.iter().zip(sources) {
        let parent = path.parent().unwrap_or(&folder);
        std::fs::create_dir_all(parent).map_err(|error| {
            Error::input(format!("cannot be made: {error}")).at(parent.display())
        })?;
        Claim::new(path)?.write(contents.as_bytes())?;
    }

    let play = format!("tetrarch match {game} {} random", quote_for_prompt(&spec));
    let command = build.iter().chain([&play]).cloned().collect::<Vec<_>>().join(" && ");
    let files: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
    let text = format!(
        "Wrote {}. Improve its function `{hook}`, and play it with:\n\n{command}",
        files[0]
    );
    console.report(&NewBotJson { files, build, spec, command }, text)
}
