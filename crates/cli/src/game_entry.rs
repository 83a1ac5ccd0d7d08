//! A game, and the commands that work for it.

use tetrarch_core::{
    Alternating, Booked, Error, MapCommand, MapGame, Result, Simultaneous, Solvable,
};
use tetrarch_nn::Trainable;
use tetrarch_records::Recorded;
use tetrarch_web::PageGame;

use crate::arguments::Command;
use crate::commands::tournament::{ConfigureGame, TournamentGame};
use crate::commands::{
    ablate, analyze, bench, best, book, convert, engine, eval, lab, matches, new_bot, perft, play,
    replay, solve, train, tune, weights,
};
use crate::console::Console;
use crate::flags::matches::{MatchFlags, MatchGame};

type Handler<A> = fn(&A, &Console) -> Result<()>;
/// It is given the game's name.
type Train = fn(&'static str, &train::Arguments, &Console) -> Result<()>;
/// Does some work with the game, under the rules and on the set-ups that the flags name.
type WithMatchGame = fn(&MatchFlags, &dyn Fn(&MatchGame) -> Result<()>) -> Result<()>;

/// A game that the commands can be run on. Each capability is added by itself:
///
/// ```
/// # use tetrarch_cli::GameEntry;
/// # use tetrarch_core::Solvable;
/// # use tetrarch_records::Recorded;
/// fn entry<G: Recorded + Solvable>() -> GameEntry {
///     GameEntry::new::<G>().with_solver::<G>()
/// }
/// ```
#[derive(Debug, Clone, Copy)]
pub struct GameEntry {
    pub(crate) name: &'static str,
    pub(crate) own_command: Option<MapCommand>,
    pub(crate) page_game: fn() -> PageGame,
    pub(crate) tournament_game: ConfigureGame,
    with_match_game: WithMatchGame,
    play: Handler<play::Arguments>,
    replay: Handler<replay::Arguments>,
    new_bot: Handler<new_bot::Arguments>,
    engine: Handler<engine::Arguments>,
    weights: Handler<weights::Arguments>,
    bench: Handler<bench::Arguments>,
    optional: OptionalCommands,
}

#[derive(Debug, Clone, Copy, Default)]
struct OptionalCommands {
    best: Option<Handler<best::Arguments>>,
    eval: Option<Handler<eval::Arguments>>,
    solve: Option<Handler<solve::Arguments>>,
    convert: Option<Handler<convert::Arguments>>,
    analyze: Option<Handler<analyze::Arguments>>,
    book: Option<Handler<book::Arguments>>,
    train: Option<Train>,
    perft: Option<Handler<perft::Arguments>>,
    host: Option<Handler<()>>,
}

fn with_alternating<G: Recorded>(
    flags: &MatchFlags,
    work: &dyn Fn(&MatchGame) -> Result<()>,
) -> Result<()> {
    flags.maps.refuse(G::NAME)?;
    let rulebook = flags.rules.rulebook::<G>()?;
    let setups = flags.recorded_openings(rulebook)?;
    work(&MatchGame { rulebook: &rulebook, setups, is_on_maps: false })
}

fn with_maps<G: MapGame + 'static>(
    flags: &MatchFlags,
    work: &dyn Fn(&MatchGame) -> Result<()>,
) -> Result<()> {
    let game = flags.rules.map_game::<G>(flags.maps.move_limit)?;
    let setups = flags.listed_maps(&game)?;
    work(&MatchGame { rulebook: &game, setups, is_on_maps: true })
}

impl GameEntry {
    /// A game with alternating turns, under its [`NAME`](tetrarch_core::Game::NAME). It has every
    /// command but `solve`, `train` and `book`.
    pub fn new<G: Recorded>() -> Self {
        Self {
            name: G::NAME,
            own_command: None,
            page_game: PageGame::alternating::<G>,
            tournament_game: TournamentGame::alternating::<G>,
            with_match_game: with_alternating::<G>,
            play: play::alternating::run::<G>,
            replay: replay::alternating::run::<G>,
            new_bot: |arguments, console| {
                new_bot::run(&Alternating::<G>::default(), None, arguments, console)
            },
            engine: engine::run::<G>,
            weights: |arguments, console| {
                weights::run(&Alternating::<G>::default(), arguments, console)
            },
            bench: bench::run::<G>,
            optional: OptionalCommands {
                best: Some(best::run::<G>),
                eval: Some(eval::run::<G>),
                convert: Some(convert::run::<G>),
                analyze: Some(analyze::run::<G>),
                perft: Some(perft::run::<G>),
                ..OptionalCommands::default()
            },
        }
    }

    /// A game that is played on maps.
    pub fn on_maps<G: MapGame + 'static>() -> Self {
        Self {
            name: G::NAME,
            own_command: G::MAP_COMMAND,
            page_game: PageGame::on_maps::<G>,
            tournament_game: TournamentGame::on_maps::<G>,
            with_match_game: with_maps::<G>,
            play: |arguments, console| {
                arguments.place.refuse(G::NAME)?;
                play::on_map::run::<G>(None, arguments, console)
            },
            replay: replay::on_map::run::<G>,
            new_bot: |arguments, console| {
                new_bot::run(&G::default(), Some(G::TEMPLATE), arguments, console)
            },
            engine: engine::run_on_maps::<G>,
            weights: |arguments, console| weights::run(&G::default(), arguments, console),
            bench: bench::run_on_maps::<G>,
            optional: OptionalCommands {
                host: Some(|(), _| G::serve_bot()),
                ..OptionalCommands::default()
            },
        }
    }

    /// Such a game whose turns are simultaneous, and whose positions can be set up, searched and solved.
    pub fn simultaneous<G: Simultaneous + 'static>() -> Self {
        let mut entry = Self::on_maps::<G>();
        entry.play = |arguments, console| {
            let start = arguments.place.is_set_up().then(|| arguments.place.on_map::<G>());
            let position = start.transpose()?.map(|(_, game)| game.position());
            play::on_map::run::<G>(position.as_deref(), arguments, console)
        };
        entry.optional.best = Some(best::run_simultaneous::<G>);
        entry.optional.eval = Some(eval::run_simultaneous::<G>);
        entry.optional.solve = Some(solve::simultaneous::run::<G>);
        entry
    }

    /// Adds `solve`, and the solver's part of `bench`.
    pub fn with_solver<G: Recorded + Solvable>(mut self) -> Self {
        self.optional.solve = Some(solve::alternating::run::<G>);
        self.bench = bench::run_with_solver::<G>;
        self
    }

    /// Adds `train`.
    pub fn with_trainer<G: Trainable>(mut self) -> Self {
        self.optional.train = Some(train::run::<G>);
        self
    }

    /// Adds `book`.
    pub fn with_book<G: Recorded + Booked>(mut self) -> Self {
        self.optional.book = Some(book::run::<G>);
        self
    }

    /// The names of the commands that do not work for it.
    pub(crate) fn missing_commands(&self) -> Vec<&'static str> {
        let optional = &self.optional;
        let commands = [
            ("best", optional.best.is_some()),
            ("eval", optional.eval.is_some()),
            ("solve", optional.solve.is_some()),
            ("convert", optional.convert.is_some()),
            ("analyze", optional.analyze.is_some()),
            ("book", optional.book.is_some()),
            ("train", optional.train.is_some()),
            ("perft", optional.perft.is_some()),
        ];
        commands.into_iter().filter(|(_, works)| !works).map(|(name, _)| name).collect()
    }

    /// The handler of an optional command, or else a refusal that says what the game `lacks`.
    fn offered<T>(&self, handler: Option<T>, lacks: &str) -> Result<T> {
        handler.ok_or_else(|| {
            let missing = self.missing_commands().join(", ");
            let rest =
                (!missing.is_empty()).then(|| format!("; it has every command but {missing}"));
            Error::input(format!("{} has no {lacks}{}", self.name, rest.unwrap_or_default()))
        })
    }

    /// Runs a command that names this game.
    pub(crate) fn run(&self, command: &Command, console: &Console) -> Result<()> {
        let optional = &self.optional;
        match command {
            Command::Play(arguments) => (self.play)(arguments, console),
            Command::Replay(arguments) => (self.replay)(arguments, console),
            Command::NewBot(arguments) => (self.new_bot)(arguments, console),
            Command::Engine(arguments) => (self.engine)(arguments, console),
            Command::Weights(arguments) => (self.weights)(arguments, console),
            Command::Bench(arguments) => (self.bench)(arguments, console),
            Command::Best(arguments) => {
                self.offered(optional.best, "positions to set up")?(arguments, console)
            }
            Command::Eval(arguments) => {
                self.offered(optional.eval, "positions to set up")?(arguments, console)
            }
            Command::Solve(arguments) => {
                self.offered(optional.solve, "solver")?(arguments, console)
            }
            Command::Convert(arguments) => {
                self.offered(optional.convert, "other formats")?(arguments, console)
            }
            Command::Analyze(arguments) => {
                self.offered(optional.analyze, "review")?(arguments, console)
            }
            Command::Book(arguments) => {
                self.offered(optional.book, "opening book")?(arguments, console)
            }
            Command::Train(arguments) => {
                self.offered(optional.train, "network to train")?(self.name, arguments, console)
            }
            Command::Perft(arguments) => {
                self.offered(optional.perft, "move tree")?(arguments, console)
            }
            Command::Host(_) => self.offered(optional.host, "contest")?(&(), console),
            Command::Match(arguments) => (self.with_match_game)(&arguments.terms, &|game| {
                matches::run(game, arguments, console)
            }),
            Command::Tune(arguments) => (self.with_match_game)(&arguments.terms, &|game| {
                lab::unless_interrupted(tune::run(game, arguments, console), console)
            }),
            Command::Ablate(arguments) => (self.with_match_game)(&arguments.terms, &|game| {
                lab::unless_interrupted(ablate::run(game, arguments, console), console)
            }),
            Command::Serve(_) | Command::Tournament(_) | Command::Completions { .. } => {
                unreachable!("these name no game")
            }
        }
    }
}
