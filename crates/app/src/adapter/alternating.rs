//! Games with alternating turns.

use std::io::{BufRead, Read};
use std::sync::Arc;
use std::time::Duration;

use tetrarch_core::{
    Alternating, BenchPart, BySide, GameRecord, GameState, History, Observation, Protocol, Request,
    Result, Rulebook, Seed, Setup,
};
use tetrarch_protocol::engine::{self, EngineOutput, EngineSettings};
use tetrarch_records::{Format, Reader, Recorded, Writer};

use super::{BenchSettings, GameAdapter, ReadItems, ReadOptions};
use crate::analysis::Analysis;
use crate::profile::GameProfile;

pub(crate) struct AlternatingAdapter<G> {
    profile: Arc<GameProfile>,
    rulebook: Alternating<G>,
}

impl<G: Recorded> AlternatingAdapter<G> {
    pub fn new() -> Self {
        let profile = GameProfile {
            name: G::NAME,
            title: G::TITLE,
            sides: BySide(G::SIDES.map(|side| side.name)),
            letters: BySide(G::SIDES.map(|side| side.letter)),
            guide: G::GUIDE,
            rules: G::RULES,
            variants: G::VARIANTS.iter().map(|variant| variant.name).collect(),
            move_limit: None,
            players: G::PLAYERS.iter().map(|(name, _)| *name).chain(["mcts", "random"]).collect(),
            opponent: G::OPPONENT,
            levels: G::LEVELS,
            has_teams: false,
            has_positions: true,
            has_benchmark: true,
            has_margins: G::POINTS.is_some(),
            pace: Duration::from_millis(700),
            formats: G::FORMATS,
            maps: None,
            contest: None,
        };
        Self { profile: Arc::new(profile), rulebook: Alternating::default() }
    }

    fn with_rulebook(&self, rulebook: Alternating<G>) -> Arc<dyn GameAdapter> {
        Arc::new(Self { profile: Arc::clone(&self.profile), rulebook })
    }
}

impl<G: Recorded> GameAdapter for AlternatingAdapter<G> {
    fn profile(&self) -> &GameProfile {
        &self.profile
    }

    fn rulebook(&self) -> &dyn Rulebook {
        &self.rulebook
    }

    fn under_rules(&self, name: &str) -> Result<Arc<dyn GameAdapter>> {
        Ok(self.with_rulebook(self.rulebook.under_rules(name)?))
    }

    fn in_variant(&self, name: &str) -> Result<Arc<dyn GameAdapter>> {
        Ok(self.with_rulebook(self.rulebook.in_variant(name)?))
    }

    fn usual_setup(&self, _: Seed) -> Result<Arc<dyn Setup>> {
        self.rulebook.parse_setup("")
    }

    fn new_state(&self, setup: &str, _: Seed) -> Result<Box<dyn GameState>> {
        // A set-up's moves are from the standard start, in every variant.
        let standard = Alternating::<G>::default().under_rules(self.rulebook.rules())?;
        Ok(Box::new(standard.parse_opening(setup)?))
    }

    fn position(&self, position: Option<&str>, moves: &str) -> Result<Box<dyn GameState>> {
        let start = match position {
            Some(text) => self.rulebook.parse_position(text)?,
            None => self.rulebook.start(),
        };
        Ok(Box::new(History::<G>::parse(start, moves)?))
    }

    fn state_behind(&self, observation: &dyn Observation) -> Option<Box<dyn GameState>> {
        Some(History::<G>::of(observation).duplicate())
    }

    fn read<'a>(&self, input: Box<dyn Read + 'a>, options: ReadOptions) -> Result<ReadItems<'a>> {
        let mut reader = Reader::<G>::with_files(input, options.path, options.beside)
            .in_variant(self.rulebook.variant().name)?;
        if options.overrides_rules {
            reader = reader.under_rules(self.rulebook.rules())?;
        }
        Ok(Box::new(if options.skips_moves { reader.skipping_moves() } else { reader }))
    }

    fn format(&self, name: &str) -> Result<Format> {
        Format::named::<G>(name)
    }

    fn write(&self, writer: &mut Writer, record: &GameRecord) -> Result<Vec<u8>> {
        writer.add::<G>(record)
    }

    fn serve_engine(
        &self,
        protocol: Protocol,
        settings: EngineSettings,
        input: Box<dyn BufRead + Send>,
        output: EngineOutput,
    ) -> Result<()> {
        engine::serve(self.rulebook, protocol, settings, input, output)
    }

    fn bench<'a>(&self, settings: BenchSettings<'a>) -> Result<Vec<BenchPart<'a>>> {
        let mut player = G::player(settings.player, &settings.resources)?;
        let search =
            move || player.choose(&G::start(), &Request::new(settings.limit, settings.stop)).nodes;
        Ok(vec![perft_part::<G>(settings), ("midgame", Box::new(search))])
    }

    fn analysis(&self) -> Option<&dyn Analysis> {
        Some(&self.rulebook)
    }
}

pub(crate) fn perft_part<G: tetrarch_core::Game>(settings: BenchSettings<'_>) -> BenchPart<'_> {
    let BenchSettings { resources, stop, .. } = settings;
    let count = move || {
        G::perft(&G::start(), G::BENCH_PERFT_DEPTH, resources.kernel, stop).unwrap_or_default()
    };
    ("perft", Box::new(count))
}
