//! A person's orders for one agent: single keys on a terminal, and otherwise lines.

use std::io::IsTerminal;

use terminal::{Key, Term};
use tetrarch_core::{Result, StopSignal};

use crate::input::Input;

pub(super) enum KeyCommand {
    /// It need not be legal.
    Action(String),
    /// Whatever the teammate suggests.
    Suggestion,
    Quit,
}

pub(super) struct Keyboard {
    /// For up, down, right, left and space, and then any others.
    actions: &'static [&'static str],
    /// `None` where keys are read.
    lines: Option<Input>,
}

impl Keyboard {
    pub fn new(actions: &'static [&'static str], is_on_screen: bool) -> Self {
        let reads_keys = is_on_screen && std::io::stdin().is_terminal();
        Self { actions, lines: (!reads_keys).then(Input::from_standard_input) }
    }

    pub fn help(&self) -> String {
        match self.lines {
            None => {
                let key =
                    |(key, action): (&str, &&str)| format!("{key}: {}. ", action.to_lowercase());
                let others = self.actions[5..].iter().map(|action| &action[..1]);
                let keys: String =
                    ["Space"].into_iter().chain(others).zip(&self.actions[4..]).map(key).collect();
                format!("Arrows: move. {keys}Enter: the suggested move. q: quit.")
            }
            Some(_) => format!(
                "Type {}, an empty line for the suggestion, or quit.",
                self.actions.join(", ")
            ),
        }
    }

    fn read_word(&self, word: &str) -> KeyCommand {
        let has_initial = |action: &&&str| action[..1].eq_ignore_ascii_case(word);
        match word.to_lowercase().as_str() {
            "" => KeyCommand::Suggestion,
            "q" | "quit" | "exit" => KeyCommand::Quit,
            _ => KeyCommand::Action(
                self.actions.iter().find(has_initial).unwrap_or(&word).to_string(),
            ),
        }
    }

    pub fn next_command(&self, stop: &StopSignal) -> Result<KeyCommand> {
        if let Some(lines) = &self.lines {
            return Ok(lines
                .next_line(stop)?
                .map_or(KeyCommand::Quit, |line| self.read_word(&line)));
        }
        let keys = [Key::ArrowUp, Key::ArrowDown, Key::ArrowRight, Key::ArrowLeft, Key::Char(' ')];
        loop {
            let Ok(key) = Term::stdout().read_key() else { return Ok(KeyCommand::Quit) };
            return Ok(match (keys.iter().position(|known| *known == key), key) {
                (Some(index), _) => KeyCommand::Action(self.actions[index].to_owned()),
                (_, Key::Enter) => KeyCommand::Suggestion,
                (_, Key::Char('\x04') | Key::CtrlC) => KeyCommand::Quit,
                (_, Key::Char(letter)) => self.read_word(&letter.to_string()),
                _ => continue,
            });
        }
    }
}
