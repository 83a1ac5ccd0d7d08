//! The terminal: results on standard output, progress on standard error, and Ctrl-C.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::OnceLock;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{Error, Result, StopSignal};
use tetrarch_files as files;

/// The status by which shells know that Ctrl-C ended a program.
pub(crate) const INTERRUPTED: u8 = 130;

#[derive(Debug, clap::Args)]
pub(crate) struct GlobalFlags {
    /// Print JSON Lines, and nothing else, on standard output
    #[arg(long, global = true, help_heading = "Global options")]
    pub json: bool,

    /// The instruction set to compute with: auto, avx512, avx2, neon or portable
    #[arg(long, global = true, help_heading = "Global options")]
    #[arg(env = "TETRARCH_KERNEL", default_value = "auto", value_name = "NAME")]
    pub kernel: InstructionSet,

    /// When to use colour; auto honours NO_COLOR
    #[arg(long, global = true, help_heading = "Global options")]
    #[arg(default_value = "auto", value_name = "WHEN")]
    pub color: clap::ColorChoice,
}

pub(crate) struct Console {
    pub json: bool,
    pub kernel: InstructionSet,
    colour: ColorChoice,
    stop: OnceLock<StopSignal>,
}

impl Console {
    pub fn new(globals: &GlobalFlags) -> Self {
        let colour = match globals.color {
            clap::ColorChoice::Auto => AutoStream::choice(&std::io::stdout()),
            clap::ColorChoice::Always => ColorChoice::Always,
            clap::ColorChoice::Never => ColorChoice::Never,
        };
        Self { json: globals.json, kernel: globals.kernel, colour, stop: OnceLock::new() }
    }

    pub fn has_colour(&self) -> bool {
        self.colour != ColorChoice::Never
    }

    /// From the first call on, Ctrl-C raises this signal, and only a second one kills.
    pub fn stop(&self) -> &StopSignal {
        self.stop.get_or_init(|| {
            let stop = StopSignal::default();
            let signal = stop.clone();
            let on_interrupt = move || {
                if signal.raise() {
                    std::process::exit(INTERRUPTED.into());
                }
            };
            // Without the handler Ctrl-C still ends the program, only with no last words.
            ctrlc::set_handler(on_interrupt).ok();
            stop
        })
    }

    pub fn was_interrupted(&self) -> bool {
        self.stop.get().is_some_and(StopSignal::is_raised)
    }

    /// Writes to standard output at once. A closed pipe ends the program quietly.
    pub fn print(&self, text: impl Display) -> Result<()> {
        let mut out = AutoStream::new(std::io::stdout().lock(), self.colour);
        match out.write_all(text.to_string().as_bytes()).and_then(|()| out.flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => {
                files::release_locks();
                std::process::exit(0)
            }
            Err(error) => Err(Error::Failure(format!("cannot write the output: {error}"))),
            Ok(()) => Ok(()),
        }
    }

    /// A line for people only.
    pub fn say(&self, text: impl Display) -> Result<()> {
        if self.json { Ok(()) } else { self.print(format_args!("{text}\n")) }
    }

    /// A part of a conversation, which under `--json` moves to standard error.
    pub fn tell(&self, text: impl Display) -> Result<()> {
        if self.json {
            note(&text);
        }
        self.say(text)
    }

    /// One result, in the form that was asked for.
    pub fn report(&self, json: &impl Serialize, text: impl Display) -> Result<()> {
        if self.json { self.print(json_line(json)) } else { self.say(text) }
    }
}

pub(crate) fn json_line(json: &impl Serialize) -> String {
    serde_json::to_string(json).expect("our structs have only strings for keys") + "\n"
}

/// A line on standard error that may hold other people's text.
pub(crate) fn notify(text: &str) {
    note(tetrarch_report::sanitize(text));
}

/// Makes a write past the system's limit on a file's size an error like any other, and not our end.
pub(crate) fn survive_size_limits() {
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::new(false.into()))
        .ok();
}

/// A line on standard error.
pub(crate) fn note(text: impl Display) {
    writeln!(std::io::stderr(), "{text}").ok();
}

/// A bar of `length` steps, or with none a spinner. It shows only on a terminal.
pub(crate) fn progress(length: Option<u64>) -> ProgressBar {
    let template = match length {
        Some(_) => "{bar:24} {pos}/{len} {elapsed} {wide_msg}",
        None => "{spinner} {elapsed} {wide_msg}",
    };
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    let bar = length.map_or_else(ProgressBar::new_spinner, ProgressBar::new);
    let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}
