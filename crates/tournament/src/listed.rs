//! The players that a tournament's file lists by a spec, and their files.

use std::path::PathBuf;

use tetrarch_arena::Database;
use tetrarch_core::{Error, Limit, Result, Setups};
use tetrarch_protocol::{
    BotSources, Exclusions, FileHistory, FileWatch, Identity, PathResolver, ResolvedEntry,
    WatchedBot, identify,
};

use crate::bundle;
use crate::config::{Listed, Sandboxed};
use crate::participants::EntryLoader;
use crate::task::Launch;

pub(crate) struct ListedPlayer<'a> {
    pub listed: &'a Listed,
    /// Its code and options.
    pub content: Identity,
    pub limit: Option<Limit>,
    pub launch: Launch,
}

pub(crate) struct ListedPlayers<'a> {
    pub players: Vec<ListedPlayer<'a>>,
    pub watch: FileWatch,
    /// How each of the watch's bots is started.
    pub watched: Vec<Launch>,
}

/// One whose files have been found, but not read.
struct FoundPlayer<'a> {
    listed: &'a Listed,
    resolved: ResolvedEntry,
    /// `None` if it is built in.
    sources: Option<BotSources>,
}

impl<'a> FoundPlayer<'a> {
    fn new(listed: &'a Listed, loader: &EntryLoader) -> Result<Self> {
        let site = PathResolver { home: loader.config.home.clone(), copy: None };
        let resolved = ResolvedEntry::new(&listed.spec, site)?;
        if let Setups::Listed(list) = loader.setups {
            list.iter().try_for_each(|setup| resolved.entry.check_setup(&**setup))?;
        }
        for path in &listed.files {
            path.metadata()
                .map_err(|it| Error::input(format!("files: {}: {it}", path.display())))?;
        }
        let mut sources = resolved.sources(loader.rulebook)?;
        if let Some(sources) = &mut sources {
            sources.own.extend_from_slice(&listed.files);
        }
        Ok(Self { listed, resolved, sources })
    }

    fn own_paths(&self) -> &[PathBuf] {
        self.sources.as_ref().map_or(&[], |sources| &sources.own)
    }
}

/// The files and folders that other players name, and this one does not.
fn paths_of_others<'a>(
    player: &FoundPlayer,
    all: &'a [FoundPlayer],
) -> impl Iterator<Item = &'a PathBuf> {
    let paths = all.iter().flat_map(FoundPlayer::own_paths);
    paths.filter(|path| !player.own_paths().iter().any(|own| own.starts_with(path)))
}

impl<'a> ListedPlayers<'a> {
    pub fn read(loader: &EntryLoader<'a>, history: &FileHistory) -> Result<Self> {
        let config = loader.config;
        let by_spec = config.listed.iter().filter(|it| it.source(&config.home).is_none());
        let find = |listed| FoundPlayer::new(listed, loader).map_err(|it| listed.blame(config, it));
        let all: Vec<_> = by_spec.map(find).collect::<Result<_>>()?;

        let mut bots = Vec::new();
        let mut launches = Vec::new();
        for (number, found) in all.iter().enumerate() {
            let is_guest = found.sources.is_some();
            let is_sandboxed = is_guest && config.sandboxed == Sandboxed::Everybody;
            let bundle = (loader.is_remote || is_sandboxed).then(|| loader.bundle(number));
            if let Some(mut sources) = found.sources.clone() {
                if is_sandboxed {
                    sources.shared.clear();
                }
                let mut others = Exclusions::default();
                others.extend(paths_of_others(found, &all).filter(|path| path.is_dir()));
                let name = found.listed.name.clone();
                bots.push(WatchedBot { name, sources, others, runs_in_place: bundle.is_none() });
            }
            let home = config.home.clone();
            launches.push(Launch::new(&found.listed.spec, home, bundle, is_guest, is_sandboxed));
        }
        let watch = FileWatch::new(
            bots,
            &config.own_files(),
            Some(&config.database),
            history,
            Database::owns,
        );

        let mut players = Vec::new();
        let mut watched = Vec::new();
        for (found, launch) in all.iter().zip(launches) {
            let FoundPlayer { listed, resolved, .. } = found;
            let blame = |error| listed.blame(config, error);
            let fingerprint = match resolved.entry.built_in().filter(|_| !launch.is_guest) {
                Some(spec) => {
                    let agent = loader.rulebook.agent(spec, &loader.conditions.resources);
                    agent.map_err(blame)?.fingerprint().into_bytes()
                }
                None => {
                    watched.push(launch.clone());
                    watch.fingerprint(watched.len() - 1).to_vec()
                }
            };
            if let Some(bundle) = &launch.bundle {
                let mut private = watch.exclusions().clone();
                if launch.is_sandboxed {
                    private.extend(paths_of_others(found, &all));
                }
                let paths = resolved.paths_to_copy(found.sources.as_ref(), &private);
                paths.and_then(|paths| bundle::pack_mirrored(paths, bundle)).map_err(blame)?;
            }
            let content = identify(&[resolved.canonical.as_bytes(), &fingerprint]);
            players.push(ListedPlayer { listed, content, limit: resolved.entry.limit(), launch });
        }
        Ok(Self { players, watch, watched })
    }
}
