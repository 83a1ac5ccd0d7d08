//! Fruitbots as the arena and the commands see it.

use std::path::Path;
use std::sync::Arc;

use rand::RngExt;
use serde_json::Value;
use tetrarch_core::{
    Agent, BenchPart, ContestBots, ContestTemplate, Error, GameState, Hosting, Limit, MapGame,
    Observation, Options, Parameter, PlayerSpec, Protocol, RandomAgent, Records, Referee,
    Resources, Result, Roster, Rulebook, Seed, Setup, Setups, Side, Simultaneous, Solution,
    StopSignal, Uct, quoted,
};
use tetrarch_files as files;

use crate::best::{RacePlayer, TOP_LEVEL};
use crate::generator::{self, KIT_BOARDS};
use crate::mcts::Mcts;
use crate::nearest::Nearest;
use crate::notation::{self, SIDE_NAMES};
use crate::paranoid::Paranoid;
use crate::position::FruitPosition;
use crate::referee::FruitReferee;
use crate::rules::FruitRules;
use crate::start::{self, GameStart};
use crate::view::PlayerView;
use crate::{bench, host, picture, solver, trace};

const STANDARD_BOARD: u64 = 1;
const MAX_BOARD_MEGABYTES: u64 = 1;
const PLAYERS: Roster<dyn Agent> = Roster {
    title: "Fruitbots",
    makers: &[
        ("best", |options, resources| Ok(Box::new(RacePlayer::from_options(options, resources)?))),
        ("paranoid", |options, _| Ok(Box::new(Paranoid::from_options(options)?))),
        ("mcts", |options, _| Ok(Box::new(Mcts(Uct::from_options(options)?)))),
        ("nearest", |_, _| Ok(Box::new(Nearest))),
        ("random", |_, _| Ok(Box::new(RandomAgent::default()))),
    ],
    others: &["and any bot by its path, as in ./mybot.js"],
};

/// Fruitbots, under one set of rules.
#[derive(Debug, Clone, Copy, Default)]
pub struct Fruitbots {
    rules: FruitRules,
}

/// Where a match's game starts.
struct BoardSetup {
    /// The board's number, or else the position.
    text: String,
    game_start: GameStart,
}

impl Setup for BoardSetup {
    fn text(&self) -> &str {
        &self.text
    }

    fn is_symmetric(&self) -> bool {
        self.game_start.position.is_symmetric()
    }

    fn start(&self, _: Seed) -> Box<dyn Referee> {
        Box::new(FruitReferee::new(self.game_start.clone()))
    }
}

/// A lone row of digits could hold no start, so it is a number.
fn is_number(text: &str) -> bool {
    text.trim().bytes().all(|byte| byte.is_ascii_digit())
}

/// Reads a board's number, a position, or the set-up of a trace.
fn parse_start(text: &str) -> Result<(Option<u64>, FruitPosition)> {
    let text = text.trim();
    if text.starts_with('{') {
        let game: Value =
            serde_json::from_str(text).map_err(|it| Error::input(format!("not JSON: {it}")))?;
        return start::from_trace(&game, None).map(|game_start| (None, game_start.position));
    } else if !is_number(text) {
        return notation::parse(text).map(|position| (None, position));
    }
    let number = if text.is_empty() { Ok(STANDARD_BOARD) } else { text.parse() };
    let number = number.ok().filter(|number| *number < 1 << 53);
    let number = number.ok_or_else(|| {
        Error::input(format!("{} is too large for a board's number", quoted(text)))
    })?;
    Ok((Some(number), generator::numbered(number)))
}

impl Fruitbots {
    fn setup(self, (number, position): (Option<u64>, FruitPosition)) -> BoardSetup {
        let text = number.map_or_else(|| position.to_string(), |number| number.to_string());
        let stall_limit = Some(position.board.stall_limit());
        BoardSetup {
            text,
            game_start: GameStart { number, position, rules: self.rules, stall_limit },
        }
    }

    fn random_setup(self, seed: Seed) -> Arc<dyn Setup> {
        let number = seed.random().random_range(0..KIT_BOARDS);
        Arc::new(self.setup((Some(number), generator::numbered(number))))
    }
}

impl Rulebook for Fruitbots {
    fn game(&self) -> &'static str {
        Self::NAME
    }

    fn title(&self) -> &'static str {
        PLAYERS.title
    }

    fn rules(&self) -> &str {
        self.rules.name()
    }

    fn with_rules(&self, name: &str) -> Result<Box<dyn Rulebook>> {
        Ok(Box::new(Self { rules: FruitRules::named(name)? }))
    }

    fn side_name(&self, side: Side) -> &'static str {
        SIDE_NAMES[side.index()]
    }

    fn protocols(&self) -> &'static [Protocol] {
        &[Protocol::Json]
    }

    fn default_setups(&self) -> Result<Setups> {
        let game = *self;
        Ok(Setups::Generated(Arc::new(move |seed| game.random_setup(seed))))
    }

    fn parse_setup(&self, text: &str) -> Result<Arc<dyn Setup>> {
        let setup = self.setup(parse_start(text)?);
        match setup.start(Seed::default()).outcome() {
            Some(_) => Err(Error::input("the game is already over there")),
            None => Ok(Arc::new(setup)),
        }
    }

    fn parse_observation(&self, json: &Value) -> Result<Box<dyn Observation>> {
        Ok(Box::new(PlayerView::from_json(json, self.rules)?))
    }

    fn agent(&self, spec: &PlayerSpec, resources: &Resources) -> Result<Box<dyn Agent>> {
        PLAYERS.make(spec, resources).map(|(agent, _)| agent)
    }

    fn parameters(&self, spec: &PlayerSpec) -> Result<Vec<Parameter>> {
        PLAYERS.make(spec, &Resources::default()).map(|(_, parameters)| parameters)
    }

    /// `paranoid` passes unless it has searched five turns.
    fn few_nodes(&self) -> u64 {
        10_000
    }

    fn adjustable_player(&self) -> &'static str {
        "paranoid"
    }

    fn contest_bots(&self) -> ContestBots {
        ContestBots {
            files: &["mybot.js", "mybot.py"],
            hooks: &["make_move"],
            shared_scope: Some("js"),
            index: Some("game.html"),
        }
    }

    fn host(&self, name: &str, options: Options) -> Result<Option<Hosting>> {
        host::hosting(Self::NAME, name, options)
    }
}

impl MapGame for Fruitbots {
    const NAME: &'static str = "fruit";
    const RULES: &'static [&'static str] = &["kit", "server"];
    const HAS_POSITIONS: bool = true;
    const HAS_BENCHMARK: bool = true;
    const MAP_HELP: &'static str = "a board's number or file";
    const TEMPLATE: Option<ContestTemplate> = Some(ContestTemplate {
        file: "mybot.js",
        source: include_str!("../template/mybot.js"),
        hook: "make_move",
    });
    const STEERING: &'static [&'static str] = &["north", "south", "east", "west", "take", "pass"];
    const LEGEND: &'static str = picture::LEGEND;
    const GUIDE: &'static [&'static str] = &[
        "Each turn both players choose at once: a step, taking the fruit on their square, or a pass.",
        "A fruit that both take in the same turn is split in halves.",
        "Whoever holds more of a type wins it, and whoever wins more types wins the game.",
        "The game also ends if nothing is taken for a long time.",
    ];
    const OPPONENTS: &'static [&'static str] = &["best", "paranoid", "mcts", "nearest", "random"];
    const LEVELS: u8 = TOP_LEVEL;

    fn configured(rules: Option<&str>, _: Option<u32>) -> Result<Self> {
        let rules = rules.map(FruitRules::named).transpose()?;
        Ok(Self { rules: rules.unwrap_or_default() })
    }

    fn map(&self, name: &str) -> Result<Arc<dyn Setup>> {
        if is_number(name) {
            return self.parse_setup(name).map_err(|error| error.at("--map"));
        }
        let text = files::read_text(Path::new(name), MAX_BOARD_MEGABYTES)?;
        let setup = if text.trim().is_empty() {
            Err(Error::input("holds no board"))
        } else {
            self.parse_setup(&text)
        };
        setup.map_err(|error| error.at(name))
    }

    fn any_map(&self, seed: Seed) -> Result<Arc<dyn Setup>> {
        Ok(self.random_setup(seed))
    }

    fn new_state(&self, setup: &str, _: Seed) -> Result<Box<dyn GameState>> {
        Ok(Box::new(FruitReferee::new(self.setup(parse_start(setup)?).game_start)))
    }

    fn after(&self, start: &str, turns: &str) -> Result<Box<dyn GameState>> {
        let (_, mut position) = parse_start(start)?;
        for (number, steps) in (1..).zip(notation::parse_turns(turns)?) {
            if position.verdict().is_some() {
                return Err(Error::input(format!("turn {number}: the game is already over")));
            }
            position.play(steps);
        }
        Ok(Box::new(FruitReferee::new(GameStart {
            number: None,
            position,
            rules: self.rules,
            stall_limit: None,
        })))
    }

    fn read_records(bytes: &[u8], rules: Option<&str>) -> Result<Records> {
        Ok(trace::read(bytes, rules.map(FruitRules::named).transpose()?))
    }

    fn serve_bot() -> Result<()> {
        host::serve_in_quickjs()
    }

    fn bench<'a>(
        player: &PlayerSpec,
        resources: &Resources,
        stop: &'a StopSignal,
    ) -> Result<Vec<BenchPart<'a>>> {
        bench::parts(player, resources, stop)
    }
}

impl Simultaneous for Fruitbots {
    fn solve(
        observation: &dyn Observation,
        limit: Limit,
        resources: &Resources,
        stop: &StopSignal,
    ) -> Solution {
        solver::report(&PlayerView::of(observation).position, limit, resources, stop)
    }
}
