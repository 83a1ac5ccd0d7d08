//! Capture the Flag as the arena and the commands see it.

use std::sync::Arc;
use std::time::Duration;

use rand::RngExt;
use serde_json::Value;
use tetrarch_core::{
    Agent, BenchPart, ContestBots, ContestTemplate, Error, GameState, Hosting, MapCommand, MapGame,
    Observation, Options, Parameter, PlayerSpec, Protocol, RandomAgent, Records, Referee,
    Resources, Result, Roster, Rulebook, Seed, Setup, Setups, Side, StopSignal,
};

use crate::attacker::{Attacker, AttackerSettings};
use crate::best::{PuctTeam, TOP_LEVEL};
use crate::maze::Maze;
use crate::maze::catalogue::{self, NamedMaze};
use crate::maze::random::Flavour;
use crate::referee::CaptureReferee;
use crate::rules::{CaptureRules, MAX_MOVE_LIMIT, RULE_OPTIONS, STANDARD_MOVE_LIMIT};
use crate::{bench, host, observation, picture, record, team};

/// Stands in a set-up's text for the name of a maze from a file.
const UNNAMED: &str = "maze";
const PLAYERS: Roster<dyn Agent> = Roster {
    title: "Capture the Flag",
    makers: &[
        ("best", |options, resources| {
            Ok(Box::new(PuctTeam::from_options(options, resources.kernel)?))
        }),
        ("attacker", |options, _| {
            Ok(Box::new(Attacker::new(AttackerSettings::from_options(options)?, Seed::default())))
        }),
        ("random", |_, _| Ok(Box::new(RandomAgent::default()))),
    ],
    others: &[host::BASELINE, "and any team's .py file"],
};

/// Pac-Man Capture the Flag, under one set of rules and one move limit.
#[derive(Debug, Clone)]
pub struct Capture {
    rules: CaptureRules,
    rules_name: Arc<str>,
    move_limit: u32,
}

impl Default for Capture {
    fn default() -> Self {
        Self::new(CaptureRules::default(), STANDARD_MOVE_LIMIT)
    }
}

struct MazeSetup {
    /// `NAME MOVE_LIMIT ROW/ROW/...`. A seed alone does not identify a maze.
    text: String,
    maze: Arc<Maze>,
    game: Capture,
}

impl MazeSetup {
    fn referee(&self, seed: Seed) -> CaptureReferee {
        CaptureReferee::new(Arc::clone(&self.maze), self.game.rules, self.game.move_limit, seed)
    }
}

impl Setup for MazeSetup {
    fn text(&self) -> &str {
        &self.text
    }

    fn start(&self, seed: Seed) -> Box<dyn Referee> {
        Box::new(self.referee(seed))
    }
}

impl Capture {
    fn new(rules: CaptureRules, move_limit: u32) -> Self {
        Self { rules, rules_name: rules.to_string().into(), move_limit }
    }

    fn setup(&self, (name, maze): NamedMaze) -> MazeSetup {
        let mut text = format!("{} {} ", name.as_deref().unwrap_or(UNNAMED), self.move_limit);
        for row in &maze.rows {
            // Like any unknown mark, a slash is floor.
            text.extend(row.chars().map(|mark| if mark == '/' { ' ' } else { mark }).chain(['/']));
        }
        text.pop();
        MazeSetup { text, maze, game: self.clone() }
    }

    /// Reads a set-up's text, or the name of a maze.
    fn parse_maze_setup(&self, text: &str) -> Result<MazeSetup> {
        let words: Vec<_> = text.trim().splitn(3, ' ').collect();
        Ok(match words[..] {
            [""] => self.setup(catalogue::find(catalogue::STANDARD)?),
            [name, limit, rows] if rows.starts_with('%') => {
                let game = self.with_move_limit(limit.parse().unwrap_or_default())?;
                game.setup((Some(name.to_owned()), Arc::new(Maze::from_rows(rows.split('/'))?)))
            }
            _ => self.setup(catalogue::find(text)?),
        })
    }

    fn with_move_limit(&self, move_limit: u32) -> Result<Self> {
        if !(1..=MAX_MOVE_LIMIT).contains(&move_limit) {
            return Err(Error::input(format!("a move limit runs from 1 to {MAX_MOVE_LIMIT}")));
        }
        Ok(Self { move_limit, ..self.clone() })
    }
}

impl Rulebook for Capture {
    fn game(&self) -> &'static str {
        Self::NAME
    }

    fn title(&self) -> &'static str {
        PLAYERS.title
    }

    fn rules(&self) -> &str {
        &self.rules_name
    }

    fn with_rules(&self, name: &str) -> Result<Box<dyn Rulebook>> {
        Ok(Box::new(Self::new(CaptureRules::named(name)?, self.move_limit)))
    }

    fn side_name(&self, side: Side) -> &'static str {
        team::side_name(side)
    }

    fn protocols(&self) -> &'static [Protocol] {
        &[Protocol::Json]
    }

    fn default_setups(&self) -> Result<Setups> {
        let game = self.clone();
        Ok(Setups::Generated(Arc::new(move |seed| {
            let number = seed.random().random_range(1..=u32::MAX);
            Arc::new(game.setup(catalogue::random(number.into(), Flavour::Rmit)))
        })))
    }

    fn parse_setup(&self, text: &str) -> Result<Arc<dyn Setup>> {
        Ok(Arc::new(self.parse_maze_setup(text)?))
    }

    fn parse_observation(&self, json: &Value) -> Result<Box<dyn Observation>> {
        Ok(Box::new(observation::from_json(json, self.rules)?))
    }

    fn agent(&self, spec: &PlayerSpec, resources: &Resources) -> Result<Box<dyn Agent>> {
        if spec.name() == host::BASELINE {
            return Err(Error::input("baseline is a Python team, which this command cannot run"));
        }
        PLAYERS.make(spec, resources).map(|(agent, _)| agent)
    }

    fn parameters(&self, spec: &PlayerSpec) -> Result<Vec<Parameter>> {
        PLAYERS.make(spec, &Resources::default()).map(|(_, parameters)| parameters)
    }

    fn few_nodes(&self) -> u64 {
        1500
    }

    fn adjustable_player(&self) -> &'static str {
        "attacker"
    }

    fn contest_bots(&self) -> ContestBots {
        let hooks = &["createTeam", "create_team"];
        ContestBots { files: &host::TEAM_FILES, hooks, ..ContestBots::default() }
    }

    fn host(&self, name: &str, options: Options) -> Result<Option<Hosting>> {
        host::hosting(name, options)
    }
}

impl MapGame for Capture {
    const NAME: &'static str = "capture";
    const RULES: &'static [&'static str] = &["maintained", "berkeley"];
    const RULE_OPTIONS: Option<&'static str> = Some(RULE_OPTIONS);
    const MOVE_LIMIT: Option<u32> = Some(STANDARD_MOVE_LIMIT);
    const HAS_BENCHMARK: bool = true;
    const MAP_HELP: &'static str = "a .lay file, RANDOM<seed>, harbour, cloister, orchard or yard";
    const MAP_EXTENSION: Option<&'static str> = Some("lay");
    const MAP_COMMAND: Option<MapCommand> = Some(MapCommand {
        name: "maze",
        about: "Draw a maze of Capture the Flag, with its dead ends",
        describe: |name| {
            Ok(picture::of_maze(&catalogue::find(name.unwrap_or(catalogue::STANDARD))?))
        },
    });
    const TEMPLATE: Option<ContestTemplate> = Some(ContestTemplate {
        file: "myTeam.py",
        source: include_str!("../python/template/myTeam.py"),
        hook: "chooseAction",
    });
    const STEERING: &'static [&'static str] = &["North", "South", "East", "West", "Stop"];
    const HAS_TEAMS: bool = true;
    const PACE: Duration = Duration::from_millis(40);
    const LEGEND: &'static str = picture::LEGEND;
    const GUIDE: &'static [&'static str] = &[
        "On its own half an agent is a ghost, and on the other a Pac-Man. Eat dots there, and carry them home to score.",
        "A ghost that touches a Pac-Man sends it back to its start, and its dots are dropped.",
        "A capsule scares the other team for 40 moves. A scared ghost can be eaten.",
        "A team sees an opponent only within five steps of one of its agents.",
        "The game ends when a team has brought home all but two dots, or when the moves run out. The higher score wins.",
    ];
    const OPPONENTS: &'static [&'static str] = &["best", "attacker", "random"];
    const LEVELS: u8 = TOP_LEVEL;
    const MAPS: &'static [&'static str] = &catalogue::NAMES;

    fn configured(rules: Option<&str>, move_limit: Option<u32>) -> Result<Self> {
        let rules = rules.map(CaptureRules::named).transpose()?;
        let game = Self::new(rules.unwrap_or_default(), STANDARD_MOVE_LIMIT);
        game.with_move_limit(move_limit.unwrap_or(STANDARD_MOVE_LIMIT))
    }

    fn map(&self, name: &str) -> Result<Arc<dyn Setup>> {
        Ok(Arc::new(self.setup(catalogue::find(name)?)))
    }

    fn new_state(&self, setup: &str, seed: Seed) -> Result<Box<dyn GameState>> {
        Ok(Box::new(self.parse_maze_setup(setup)?.referee(seed)))
    }

    fn read_records(bytes: &[u8], rules: Option<&str>) -> Result<Records> {
        Ok(Box::new(std::iter::once(record::read(
            bytes,
            rules.map(CaptureRules::named).transpose()?,
        ))))
    }

    fn bench<'a>(
        player: &PlayerSpec,
        resources: &Resources,
        stop: &'a StopSignal,
    ) -> Result<Vec<BenchPart<'a>>> {
        bench::parts(player, resources, stop)
    }
}
