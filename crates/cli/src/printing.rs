//! Numbers and moves as the commands print them.

use std::time::{Duration, Instant};

use indicatif::HumanCount;
use serde::Serialize;
use serde_json::Value;
use tetrarch_core::{Certainty, Choice, Error, Notes, Score};
use tetrarch_protocol::{ERRORS_FOLLOW, has_traceback};
use tetrarch_report::{CertaintyJson, sanitize};

use crate::console;

/// The result of `work`, and the wall time that it took.
pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let started = Instant::now();
    (work(), started.elapsed())
}

/// Tells the user what should be known before play begins, and returns that.
pub(crate) fn announce(notices: impl IntoIterator<Item: AsRef<str>>) -> Vec<String> {
    let notices: Vec<_> = notices.into_iter().map(|notice| sanitize(notice.as_ref())).collect();
    notices.iter().for_each(|notice| console::note(format_args!("note: {notice}")));
    notices
}

/// A guest's lines, set off from our own words.
pub(crate) fn set_off(log: &str) -> impl Iterator<Item = String> {
    log.lines().map(|line| format!("  | {}", sanitize(line)))
}

/// The same for the end of a log.
pub(crate) fn last_lines(log: &str) -> impl Iterator<Item = String> {
    const LINES: usize = 12;
    const WIDTH: usize = 300;
    let lines = log.lines().skip(log.lines().count().saturating_sub(LINES));
    let end_of = |line: &str| -> String {
        line.chars().skip(line.chars().count().saturating_sub(WIDTH)).collect()
    };
    lines.map(move |line| format!("  | {}", sanitize(&end_of(line))))
}

/// A player's notes on one line, each after two spaces.
pub(crate) fn notes_text<'a>(notes: impl Iterator<Item = (&'a String, &'a Value)>) -> String {
    let notes: Notes = notes.map(|(key, value)| (key.clone(), value.clone())).collect();
    let note = |(key, text): (&str, String)| format!("  {key} {text}").trim_end().to_owned();
    note_texts(&notes).into_iter().map(note).collect()
}

/// Each note that says something, as its name and its text. A score's text ends with its certainty.
pub(crate) fn note_texts(notes: &Notes) -> Vec<(&str, String)> {
    let certainty = Certainty::from_notes(notes);
    let said_with_score = certainty.map(Certainty::notes).unwrap_or_default();
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let mut texts = Vec::new();
    for (key, value) in notes.iter().filter(|&(key, value)| said_with_score.get(key) != Some(value))
    {
        let mut text = match value {
            Value::Bool(true) => String::new(),
            Value::Bool(false) | Value::Null => continue,
            Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(" "),
            Value::Object(fields) if fields.values().all(Value::is_number) => {
                let fields = fields.iter().map(|(name, number)| format!("{name}:{number}"));
                fields.collect::<Vec<_>>().join(" ")
            }
            _ => plain(value),
        };
        if let Some(certainty) = certainty.filter(|_| key == "score") {
            text += &format!(", {certainty}");
        }
        texts.push((key.as_str(), text));
    }
    texts
}

pub(crate) fn rate(nodes: u64, time: Duration) -> f64 {
    nodes as f64 / time.as_secs_f64().max(1e-9)
}

/// Such as `1,200,000 nodes in 0.100 s (12.0 M/s)`.
pub(crate) fn effort(nodes: u64, time: Duration) -> String {
    let seconds = time.as_secs_f64();
    let millions = rate(nodes, time) / 1e6;
    format!("{} nodes in {seconds:.3} s ({millions:.1} M/s)", HumanCount(nodes))
}

/// A line for a progress bar.
pub(crate) fn thinking(Choice { depth, score, certainty, line, .. }: &Choice<String>) -> String {
    format!("depth {depth}  {score}, {certainty}  {}", line.join(" "))
}

/// The fields that every search prints.
#[derive(Serialize)]
pub(crate) struct ChoiceJson<'a> {
    r#move: Option<&'a String>,
    pub score: Option<Score>,
    #[serde(flatten)]
    pub certainty: CertaintyJson,
    depth: u8,
    nodes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    seconds: Option<f64>,
    pv: &'a [String],
}

impl<'a> ChoiceJson<'a> {
    pub fn new(choice: &'a Choice<String>, time: Option<Duration>) -> Self {
        Self {
            r#move: choice.line.first(),
            score: Some(choice.score),
            certainty: Some(choice.certainty).into(),
            depth: choice.depth,
            nodes: choice.nodes,
            seconds: time.map(|time| time.as_secs_f64()),
            pv: &choice.line,
        }
    }
}

/// What follows this in an error is the traceback of a user's feature.
pub const TRACEBACK_FOLLOWS: &str = "; in Python:\n";

/// Ends with one plain line, whatever a path may hold. A traceback keeps its own lines.
pub(crate) fn show_error(error: &Error) {
    let message = format!("error: {error}");
    let of_guest = message.split_once(ERRORS_FOLLOW).filter(|(_, log)| has_traceback(log));
    let (line, log) = of_guest.or(message.split_once(TRACEBACK_FOLLOWS)).unwrap_or((&message, ""));
    set_off(log).for_each(console::note);
    console::note(Vec::from_iter(line.split(char::is_control).map(str::trim_start)).join(" "));
}
