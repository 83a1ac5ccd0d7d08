//! Games on maps.

use std::io::{BufRead, Read};
use std::sync::Arc;

use tetrarch_core::{
    BenchPart, BySide, GameRecord, GameState, MapGame, Observation, Protocol, Result, Rulebook,
    Seed, Setup,
};
use tetrarch_files::{self as files, MAX_INPUT_MEGABYTES};
use tetrarch_protocol::engine::{self, EngineOutput, EngineSettings};
use tetrarch_records::ReadItem;

use super::{BenchSettings, GameAdapter, ReadItems, ReadOptions, does_not_apply};
use crate::profile::{GameProfile, MapProfile};

pub(crate) struct MapAdapter<G> {
    profile: Arc<GameProfile>,
    game: G,
    move_limit: Option<u32>,
}

impl<G: MapGame> MapAdapter<G> {
    pub fn new() -> Self {
        let game = G::default();
        let sides = BySide::from_fn(|side| game.side_name(side));
        let maps = MapProfile {
            names: G::MAPS,
            help: G::MAP_HELP,
            extension: G::MAP_EXTENSION,
            rule_options: G::RULE_OPTIONS,
            command: G::MAP_COMMAND,
            steering: G::STEERING,
            legend: G::LEGEND,
        };
        let profile = GameProfile {
            name: G::NAME,
            title: game.title(),
            sides,
            letters: BySide::from_fn(|side| sides[side].chars().next().unwrap_or('?')),
            guide: G::GUIDE,
            rules: G::RULES,
            variants: Vec::new(),
            move_limit: G::MOVE_LIMIT,
            players: G::OPPONENTS.to_vec(),
            opponent: "best",
            levels: G::LEVELS,
            has_teams: G::HAS_TEAMS,
            has_positions: G::HAS_POSITIONS,
            has_margins: true,
            has_benchmark: G::HAS_BENCHMARK,
            pace: G::PACE,
            formats: &[],
            maps: Some(maps),
            contest: G::TEMPLATE,
        };
        Self { profile: Arc::new(profile), game, move_limit: None }
    }

    fn configured(&self, rules: &str, move_limit: Option<u32>) -> Result<Arc<dyn GameAdapter>> {
        let game = G::configured(Some(rules), move_limit)?;
        Ok(Arc::new(Self { profile: Arc::clone(&self.profile), game, move_limit }))
    }
}

impl<G: MapGame> GameAdapter for MapAdapter<G> {
    fn profile(&self) -> &GameProfile {
        &self.profile
    }

    fn rulebook(&self) -> &dyn Rulebook {
        &self.game
    }

    fn under_rules(&self, name: &str) -> Result<Arc<dyn GameAdapter>> {
        self.configured(name, self.move_limit)
    }

    fn within_moves(&self, limit: u32) -> Result<Arc<dyn GameAdapter>> {
        G::MOVE_LIMIT.ok_or_else(|| does_not_apply(&self.profile))?;
        self.configured(self.game.rules(), Some(limit))
    }

    fn map(&self, name: &str) -> Result<Arc<dyn Setup>> {
        self.game.map(name)
    }

    fn usual_setup(&self, seed: Seed) -> Result<Arc<dyn Setup>> {
        self.game.any_map(seed)
    }

    fn new_state(&self, setup: &str, seed: Seed) -> Result<Box<dyn GameState>> {
        self.game.new_state(setup, seed)
    }

    fn position(&self, position: Option<&str>, moves: &str) -> Result<Box<dyn GameState>> {
        self.game.after(position.unwrap_or_default(), moves)
    }

    fn state_behind(&self, observation: &dyn Observation) -> Option<Box<dyn GameState>> {
        self.game.new_state(&observation.whole_position()?, Seed::default()).ok()
    }

    fn read<'a>(&self, input: Box<dyn Read + 'a>, options: ReadOptions) -> Result<ReadItems<'a>> {
        let bytes = files::read_stream(input, MAX_INPUT_MEGABYTES)?;
        let bytes = files::unpacked(bytes, MAX_INPUT_MEGABYTES)?;
        let records = G::read_records(&bytes, options.overrides_rules.then(|| self.game.rules()))?;
        Ok(Box::new((1..).zip(records).map(|(id, record)| match record {
            Ok(record) => ReadItem::Game(GameRecord { id, ..record }),
            Err(error) => ReadItem::Damaged(Some(id), error.at(format_args!("game {id}"))),
        })))
    }

    fn serve_engine(
        &self,
        protocol: Protocol,
        settings: EngineSettings,
        input: Box<dyn BufRead + Send>,
        output: EngineOutput,
    ) -> Result<()> {
        protocol.check(G::NAME, &[Protocol::Json])?;
        engine::serve_json(self.game.with_rules(self.game.rules())?, settings, input, output)
    }

    fn serve_bot(&self) -> Result<()> {
        G::serve_bot()
    }

    fn bench<'a>(&self, settings: BenchSettings<'a>) -> Result<Vec<BenchPart<'a>>> {
        G::bench(settings.player, &settings.resources, settings.stop)
    }
}
