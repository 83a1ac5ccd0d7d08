//! Playing by UGI.

use std::time::Duration;

use tetrarch_core::{
    Alternating, Certainty, Choice, Clock, Error, Game, History, Limit, Options, Resources, Result,
    Rulebook, Score, Side, StopSignal, quoted,
};

use super::inbox::{LineKind, Responder, first_word, wait_for};
use super::settings::{EngineOutput, NAME, VERSION};
use super::state::{EngineState, SearchOrder};

const MAX_SCORED_MOVES: usize = 64;

pub(super) struct UgiEngine<'a, G: Game> {
    rulebook: Alternating<G>,
    state: EngineState<G>,
    /// `None` after a position that could not be read, so that no answer is about an older one.
    game: Option<History<G>>,
    scored_moves: usize,
    output: EngineOutput<'a>,
}

fn is_endless(arguments: &str) -> bool {
    arguments.split_whitespace().any(|word| word.eq_ignore_ascii_case("infinite"))
}

impl<'a, G: Game> UgiEngine<'a, G> {
    pub fn new(rulebook: Alternating<G>, state: EngineState<G>, output: EngineOutput<'a>) -> Self {
        let game = Some(History::new(rulebook.start(), &[]));
        Self { rulebook, state, game, scored_moves: 1, output }
    }

    fn introduce(&self) {
        let settings = &self.state.settings;
        let spin = |name, default, most| {
            format!("option name {name} type spin default {default} min 1 max {most}")
        };
        let combo = |name, default, choices: &[&str]| {
            let choices = choices.join(" var ");
            format!("option name {name} type combo default {default} var {choices}")
        };
        let variants: Vec<_> = G::VARIANTS.iter().map(|variant| variant.name).collect();
        let mut lines = vec![
            format!("id name {NAME} {VERSION}\nid author the {NAME} project"),
            spin("Threads", settings.resources.threads, Resources::MAX_THREADS),
            spin("Hash", settings.resources.hash_megabytes, Resources::MAX_HASH_MEGABYTES),
            spin("MultiPV", self.scored_moves, MAX_SCORED_MOVES),
            format!("option name Player type string default {}", settings.player),
        ];
        lines.extend((G::RULES.len() > 1).then(|| combo("Rules", self.rulebook.rules(), G::RULES)));
        let variant = self.rulebook.variant().name;
        lines.extend((variants.len() > 1).then(|| combo("Variant", variant, &variants)));
        lines.push("ugiok".to_owned());
        (self.output)(&lines.join("\n"));
    }

    fn set_option(&mut self, arguments: &str) -> Result<()> {
        let (name, value) = first_word(arguments).1.split_once(" value ").unwrap_or_default();
        let name = name.trim().to_lowercase();
        let value = value.trim();
        let number = |key, most| {
            let number = format!("{key}={value}").parse::<Options>()?.number(key, 1..=most)?;
            Result::<_>::Ok(number.unwrap_or(1))
        };
        match name.as_str() {
            "" => Err(Error::input("write setoption name NAME value VALUE")),
            "multipv" => number("multipv", MAX_SCORED_MOVES).map(|count| self.scored_moves = count),
            "threads" => self.state.change(|settings| {
                number("threads", Resources::MAX_THREADS)
                    .map(|count| settings.resources.threads = count)
            }),
            "hash" => self.state.change(|settings| {
                let size = number("hash", Resources::MAX_HASH_MEGABYTES);
                size.map(|size| settings.resources.hash_megabytes = size)
            }),
            "rules" => self.rulebook.under_rules(value).map(|rulebook| self.start_over(rulebook)),
            "variant" => self.rulebook.in_variant(value).map(|rulebook| self.start_over(rulebook)),
            "player" => {
                self.state.change(|settings| value.parse().map(|spec| settings.player = spec))
            }
            _ => self.state.set_player_option(&name, value),
        }
    }

    fn start_over(&mut self, rulebook: Alternating<G>) {
        self.state.new_game();
        self.rulebook = rulebook;
        self.game = Some(History::new(rulebook.start(), &[]));
    }

    fn set_position(&mut self, arguments: &str) -> Result<()> {
        self.game = None;
        let words: Vec<_> = arguments.split_whitespace().collect();
        let mut parts = words.splitn(2, |word| word.eq_ignore_ascii_case("moves"));
        let start = match parts.next().unwrap_or_default() {
            [word] | [_, word] if word.eq_ignore_ascii_case("startpos") => self.rulebook.start(),
            [word, position @ ..] if word.eq_ignore_ascii_case("fen") => {
                self.rulebook.parse_position(&position.join(" "))?
            }
            _ => return Err(Error::input("write position startpos or position fen POSITION")),
        };
        let moves = parts.next().unwrap_or_default().iter();
        let moves: Vec<_> = moves.map(|&name| if name == "0000" { "pass" } else { name }).collect();
        self.game = Some(History::parse(start, &moves.join(" "))?);
        Ok(())
    }

    fn game(&self) -> Result<&History<G>> {
        self.game.as_ref().ok_or_else(|| Error::input("the last position was not valid"))
    }

    fn query(&self, question: &str) -> Result<()> {
        let game = self.game()?;
        let outcome = G::outcome(game.position());
        let answer = match question.to_lowercase().as_str() {
            "p1turn" => (game.mover() == Side::First).to_string(),
            "gameover" => outcome.is_some().to_string(),
            "result" => match outcome.map(|outcome| outcome.winner) {
                None => "none".to_owned(),
                Some(None) => "draw".to_owned(),
                Some(Some(side)) => format!("p{}win", side.index() + 1),
            },
            _ => return Err(Error::input(format!("unknown query {}", quoted(question)))),
        };
        (self.output)(&format!("response {answer}"));
        Ok(())
    }

    fn search(&mut self, arguments: &str, stop: &StopSignal) -> Result<Option<G::Move>> {
        let position = self.game()?.position().clone();
        let output = self.output;
        let order = parse_go(arguments, G::mover(&position), stop)?;
        let order = SearchOrder { moves: self.scored_moves, scores_mirror_images: false, ..order };
        let report = |choices: &[Choice<G::Move>], time: Duration| {
            for (rank, choice) in (1..).zip(choices) {
                let Choice { depth, nodes, certainty, .. } = choice;
                let rank = if order.moves > 1 { format!(" multipv {rank}") } else { String::new() };
                let score = score_text(choice.score);
                let time = time.as_millis();
                let certainty = certainty_text(*certainty);
                let line: String = choice.line.iter().map(|step| format!(" {step}")).collect();
                output(&format!(
                    "info depth {depth}{rank} score {score} {certainty} time {time} nodes {nodes} pv{line}"
                ));
            }
        };
        let choice = self.state.search(&position, &order, &report);
        if is_endless(arguments) {
            wait_for(stop);
        }
        Ok(choice.best_move())
    }

    fn complain(&self, error: &Error) {
        (self.output)(&format!("info string error: {error}"));
    }
}

/// UGI counts a forced win in the winner's moves.
fn score_text(score: Score) -> String {
    match score.plies_to_end() {
        Some(plies) => {
            format!("mate {}{}", if score.is_loss() { "-" } else { "" }, plies.div_ceil(2))
        }
        None => format!("cp {}", score.hundredths()),
    }
}

/// UGI has no words for this, and a host skips those that it does not know.
fn certainty_text(certainty: Certainty) -> String {
    let confidence = certainty.confidence().map(|percent| format!(" confidence {percent}"));
    format!("certainty {}{}", certainty.name(), confidence.unwrap_or_default())
}

fn parse_go<'a>(arguments: &str, mover: Side, stop: &'a StopSignal) -> Result<SearchOrder<'a>> {
    let words: Vec<_> = arguments.split_whitespace().collect();
    let number = |key: &str| {
        let Some(at) = words.iter().position(|word| word.eq_ignore_ascii_case(key)) else {
            return Ok(None);
        };
        // A clock that has run out may be shown as negative.
        let number = words.get(at + 1).and_then(|word| word.parse::<i64>().ok());
        let number = number.ok_or_else(|| Error::input(format!("{key} needs a whole number")))?;
        Result::<_>::Ok(Some(number.clamp(0, 1 << 50).cast_unsigned()))
    };
    let time = |key: &str| number(key).map(|millis| millis.map(Duration::from_millis));
    let player = mover.index() + 1;
    let increment = time(&format!("p{player}inc"))?.unwrap_or_default();
    let depth = number("depth")?.map(|depth| depth.clamp(1, Limit::MAX_DEPTH.into()) as u8);
    let limits = [
        is_endless(arguments).then_some(Limit::None),
        time("movetime")?.map(Limit::Time),
        time(&format!("p{player}time"))?
            .map(|remaining| Limit::Clock(Clock { remaining, increment })),
        number("nodes")?.map(Limit::Nodes),
        depth.map(Limit::Depth),
    ];
    let order = SearchOrder::new(limits.into_iter().flatten().next(), stop);
    Ok(SearchOrder { max_depth: depth.unwrap_or(u8::MAX), ..order })
}

impl<G: Game> Responder for UgiEngine<'_, G> {
    fn kind_of(line: &str) -> LineKind {
        let (command, arguments) = first_word(line);
        match command.as_str() {
            "go" if is_endless(arguments) => LineKind::EndlessSearch,
            "go" => LineKind::Search,
            "isready" => LineKind::Probe("readyok"),
            "stop" => LineKind::Stop,
            "quit" => LineKind::Quit,
            _ => LineKind::Plain,
        }
    }

    fn obey(&mut self, line: &str, stop: &StopSignal) {
        let (command, arguments) = first_word(line);
        let mut result = Ok(());
        match command.as_str() {
            "ugi" => self.introduce(),
            "isready" => (self.output)("readyok"),
            "uginewgame" => self.start_over(self.rulebook),
            "setoption" => result = self.set_option(arguments),
            "position" => result = self.set_position(arguments),
            "query" => result = self.query(arguments),
            "go" => {
                let step = self.search(arguments, stop).inspect_err(|error| self.complain(error));
                let name = step.ok().flatten().map_or("none".to_owned(), |step| step.to_string());
                (self.output)(&format!("bestmove {name}"));
            }
            "" | "stop" | "quit" => {}
            _ => result = Err(Error::input(format!("unknown command {}", quoted(&command)))),
        }
        result.unwrap_or_else(|error| self.complain(&error));
    }
}
