//! What the host's side of each protocol must do, and the parts that they share.

use tetrarch_core::{Action, Briefing, Forfeit, OpenGame, Reason, Seed, Side, Turn, quoted};

use super::exchange::Exchange;

pub(super) trait HostProtocol: Send {
    /// Opens the conversation with a fresh process, and sets its options. Returns what its user
    /// should know.
    fn greet(
        &mut self,
        exchange: &mut Exchange,
        options: &[(String, String)],
    ) -> Result<Vec<String>, Forfeit>;

    /// The names of the options that it said it has.
    fn announced(&self) -> &[String] {
        &[]
    }

    fn new_game(&mut self, exchange: &mut Exchange, side: Side, seed: Seed) -> Result<(), Forfeit>;

    fn brief(&mut self, _link: &mut Exchange, _briefing: &Briefing) -> Result<(), Forfeit> {
        Ok(())
    }

    fn ask(&mut self, exchange: &mut Exchange, turn: &Turn) -> Result<MoveReply, Forfeit>;

    fn end_game(&mut self, _link: &mut Exchange, _winner: Option<Side>) -> Result<(), Forfeit> {
        Ok(())
    }

    /// The line that tells it to end.
    fn quit_command(&self) -> &'static str {
        "quit"
    }
}

/// A guest's move, not yet checked.
pub(super) struct MoveReply {
    /// Empty if the line names none.
    pub name: String,
    pub line: String,
}

impl MoveReply {
    pub fn action(self, turn: &Turn) -> Result<Action, Forfeit> {
        let cause = match turn.observation.parse_action(&self.name) {
            Ok(action) => return Ok(action),
            Err(_) if self.name.eq_ignore_ascii_case("resign") => {
                return Err(Reason::Resigned.because("resigned"));
            }
            Err(_) if self.name.is_empty() => "it names no move".to_owned(),
            Err(error) => error.to_string(),
        };
        Err(Reason::Illegal.because(format!("answered {}, but {cause}", quoted(&self.line))))
    }
}

pub(super) fn open_game(turn: &Turn) -> OpenGame {
    turn.observation.open_game().expect("a rulebook offers only protocols that can express it")
}

/// The moves that a guest with a board of its own has been told.
#[derive(Debug, Default)]
pub(super) struct SentMoves(Option<Vec<(Side, String)>>);

impl SentMoves {
    /// Takes `moves` as told. Returns those that are news, or `None` if the guest's board must be
    /// set up afresh.
    pub fn update<'a>(&mut self, moves: &'a [(Side, String)]) -> Option<&'a [(Side, String)]> {
        let known = self.0.replace(moves.to_vec())?;
        moves.strip_prefix(&known[..])
    }

    /// Adds a move that the guest has played on its own board.
    pub fn push(&mut self, side: Side, name: String) {
        self.0.iter_mut().for_each(|moves| moves.push((side, name.clone())));
    }
}
