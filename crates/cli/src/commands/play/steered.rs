//! A session in which the person steers one agent by keys, or only watches.

use std::time::Instant;

use tetrarch_app::{MapProfile, Session, Waiting};
use tetrarch_core::{Drawing, PlayedMove, Result, Seat, Seed, Side};
use tetrarch_report::sanitize;

use super::steering::{KeyCommand, Keyboard};
use crate::console::Console;
use crate::picture::Screen;

struct SteeredGame<'a> {
    session: &'a mut Session,
    console: &'a Console,
    screen: Screen<'a>,
    /// Who plays, and how to read the picture.
    captions: Vec<String>,
}

/// Plays until the game ends, or the person leaves it.
pub(super) fn play(
    session: &mut Session,
    maps: MapProfile,
    notices: &[String],
    seed: Seed,
    console: &Console,
) -> Result<()> {
    let sides = session.game().profile().sides;
    let [first, second] =
        Side::BOTH.map(|side| format!("{} is {}", sides[side], session.names()[side]));
    let mut captions = vec![format!("{first}, {second}; seed {}.", seed.0)];
    captions.extend(maps.legend.lines().map(String::from));
    captions.extend(notices.iter().map(|notice| format!("note: {notice}")));
    let screen = Screen::new(console);
    if !screen.is_live() {
        captions.drain(..).try_for_each(|line| console.tell(sanitize(&line)))?;
    }
    let keyboard = session.person().map(|_| Keyboard::new(maps.steering, screen.is_live()));
    let mut game = SteeredGame { session, console, screen, captions };
    let mut shown = Instant::now();
    loop {
        match (game.session.next(console.stop()), &keyboard) {
            (Waiting::Person, Some(keyboard)) => {
                if !game.persons_turn(keyboard)? {
                    return Ok(());
                }
            }
            (Waiting::Player(seat), Some(_)) => game.session.move_player(seat, console.stop()),
            (Waiting::Player(seat), None) => game.watch(seat, &mut shown)?,
            (Waiting::Over, _) if game.session.result().forfeit.is_none() => {
                return game.show(None, &[]);
            }
            _ => return Ok(()),
        }
    }
}

impl SteeredGame<'_> {
    /// Lets a player move, and shows the turn if that ends it. `shown` is when the last one was.
    fn watch(&mut self, seat: Seat, shown: &mut Instant) -> Result<()> {
        let seats = self.session.state().seats_to_act().len();
        let turns = self.session.turns();
        self.session.move_player(seat, self.console.stop());
        let first = self
            .session
            .moves()
            .nth_back(seats - 1)
            .filter(|_| self.session.turns() > turns)
            .cloned();
        // Where pictures do not replace each other, one for each round is enough.
        let Some(first) = first.filter(|first| self.screen.is_live() || first.seat == Seat(0))
        else {
            return Ok(());
        };
        self.show(Some(&first), &[])?;
        if self.screen.is_live() {
            std::thread::sleep(self.session.game().profile().pace.saturating_sub(shown.elapsed()));
        }
        *shown = Instant::now();
        Ok(())
    }

    /// Returns false if the person leaves the game.
    fn persons_turn(&mut self, keyboard: &Keyboard) -> Result<bool> {
        let stop = self.console.stop();
        let suggestion = self.session.hint(stop);
        // Where the person plays alone, a suggestion that nobody asked for would spoil the game.
        let shown = suggestion.as_ref().filter(|_| self.session.game().profile().has_teams);
        let mut prompt = match shown {
            Some(PlayedMove { seat, name, .. }) => {
                format!("You steer agent {}. Your team suggests {name}.", seat.0)
            }
            None if self.session.state().seats_to_act().len() > 1 => {
                "Your move. Neither side sees the other's until both have chosen.".to_owned()
            }
            None => "Your move.".to_owned(),
        };
        loop {
            self.show(shown, &[prompt, keyboard.help()])?;
            let name = match keyboard.next_command(stop)? {
                KeyCommand::Action(name) => name,
                KeyCommand::Suggestion => {
                    suggestion.as_ref().map(|it| it.name.clone()).unwrap_or_default()
                }
                KeyCommand::Quit => return Ok(false),
            };
            if self.session.choose(&name).is_ok() {
                return Ok(true);
            }
            let legal = self.session.choices().unwrap_or_default();
            prompt = format!("From here you can only choose {}.", legal.join(", "));
        }
    }

    fn show(&mut self, noted: Option<&PlayedMove>, prompts: &[String]) -> Result<()> {
        let viewer = self.session.viewer();
        if viewer.is_none() && self.console.json {
            return Ok(());
        }
        let notes = noted.and_then(|played| Some((played.seat, played.notes.as_ref()?)));
        let Drawing::Map(mut picture) = self.session.state().drawing(viewer, notes) else {
            return Ok(());
        };
        picture.captions.extend(prompts.iter().chain(&self.captions).cloned());
        self.screen.show(&picture)
    }
}
