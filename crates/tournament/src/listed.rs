//! The players that a tournament's file lists by a spec, and their files.

use std::path::{Path, PathBuf};

use tetrarch_arena::Database;
use tetrarch_core::{Error, Limit, Result, Setups};
use tetrarch_protocol::{
    Exclusions, FileHistory, FileWatch, Identity, Located, Site, Sources, WatchedBot, identify,
};

use crate::field::Registrar;
use crate::parcel::{self, Contents};
use crate::plan::{Listed, Sandboxed};
use crate::task::{Launch, MAX_PARCEL_MEGABYTES};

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
struct Found<'a> {
    listed: &'a Listed,
    located: Located,
    /// `None` if it is built in.
    sources: Option<Sources>,
}

impl<'a> Found<'a> {
    fn new(listed: &'a Listed, registrar: &Registrar) -> Result<Self> {
        let site = Site { home: registrar.plan.home.clone(), copy: None };
        let located = Located::new(&listed.spec, site)?;
        if let Setups::Listed(list) = registrar.setups {
            list.iter().try_for_each(|setup| located.entry.check_setup(&**setup))?;
        }
        for path in &listed.files {
            path.metadata()
                .map_err(|it| Error::input(format!("files: {}: {it}", path.display())))?;
        }
        let mut sources = located.sources(registrar.rulebook)?;
        if let Some(sources) = &mut sources {
            sources.own.extend_from_slice(&listed.files);
        }
        Ok(Self { listed, located, sources })
    }

    fn own_paths(&self) -> &[PathBuf] {
        self.sources.as_ref().map_or(&[], |sources| &sources.own)
    }

    /// Packs the files that its copy needs, which are none of the `private` ones.
    fn pack(&self, parcel: &Path, home: &Path, private: &Exclusions) -> Result<()> {
        let mut paths = vec![home.to_owned()];
        paths.extend_from_slice(&self.located.files);
        paths.extend(self.located.folder.clone().filter(|folder| folder.is_dir()));
        if let Some(sources) = &self.sources {
            let listing = sources.list_own(private);
            if let Some(folder) = listing.too_large {
                let cause = "is too large to copy; move the bot to a folder of its own";
                return Err(Error::input(cause).at(folder.display()));
            }
            // A hidden file is likelier a secret of the organiser's than a part of the bot.
            let is_hidden = |path: &PathBuf| {
                path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
                    && !sources.own.contains(path)
            };
            let files = listing.files.into_values().map(|file| file.path);
            paths.extend(files.filter(|path| !is_hidden(path)));
        }
        let contents: Contents =
            paths.into_iter().map(|path| (Site::mirrored(&path), path)).collect();
        parcel::pack(&contents, parcel, MAX_PARCEL_MEGABYTES)
    }
}

/// The files and folders that other players name, and this one does not.
fn paths_of_others<'a>(player: &Found, all: &'a [Found]) -> impl Iterator<Item = &'a PathBuf> {
    let paths = all.iter().flat_map(Found::own_paths);
    paths.filter(|path| !player.own_paths().iter().any(|own| own.starts_with(path)))
}

impl<'a> ListedPlayers<'a> {
    pub fn read(registrar: &Registrar<'a>, history: &FileHistory) -> Result<Self> {
        let plan = registrar.plan;
        let by_spec = plan.listed.iter().filter(|it| it.as_submission(&plan.home).is_none());
        let find = |listed| Found::new(listed, registrar).map_err(|it| listed.blame(plan, it));
        let all: Vec<_> = by_spec.map(find).collect::<Result<_>>()?;

        let mut bots = Vec::new();
        let mut launches = Vec::new();
        for (number, found) in all.iter().enumerate() {
            let is_guest = found.sources.is_some();
            let is_sandboxed = is_guest && plan.sandboxed == Sandboxed::Everybody;
            let parcel = (registrar.is_remote || is_sandboxed).then(|| registrar.parcel(number));
            if let Some(mut sources) = found.sources.clone() {
                if is_sandboxed {
                    sources.shared.clear();
                }
                let mut others = Exclusions::default();
                others.extend(paths_of_others(found, &all).filter(|path| path.is_dir()));
                let name = found.listed.name.clone();
                bots.push(WatchedBot { name, sources, others, runs_in_place: parcel.is_none() });
            }
            let (spec, home) = (found.listed.spec.clone(), plan.home.clone());
            launches.push(Launch { spec, home, parcel, is_guest, is_sandboxed });
        }
        let watch =
            FileWatch::new(bots, &plan.own_files(), Some(&plan.database), history, Database::owns);

        let mut players = Vec::new();
        let mut watched = Vec::new();
        for (found, launch) in all.iter().zip(launches) {
            let Found { listed, located, .. } = found;
            let blame = |error| listed.blame(plan, error);
            let edition = match located.entry.built_in().filter(|_| !launch.is_guest) {
                Some(spec) => {
                    let agent = registrar.rulebook.agent(spec, &registrar.conditions.resources);
                    agent.map_err(blame)?.edition().into_bytes()
                }
                None => {
                    watched.push(launch.clone());
                    watch.fingerprint(watched.len() - 1).to_vec()
                }
            };
            if let Some(parcel) = &launch.parcel {
                let mut private = watch.exclusions().clone();
                if launch.is_sandboxed {
                    private.extend(paths_of_others(found, &all));
                }
                found.pack(parcel, &plan.home, &private).map_err(blame)?;
            }
            let content = identify(&[located.essence.as_bytes(), &edition]);
            players.push(ListedPlayer { listed, content, limit: located.entry.limit(), launch });
        }
        Ok(Self { players, watch, watched })
    }
}
