//! Other programs as players. Nothing that one says or does is trusted.

mod contest;
mod debugger;
mod exchange;
mod gtp;
mod host;
mod json;
mod limiter;
mod log;
mod nboard;
mod process;
mod sandbox;
mod spec;
mod streams;
mod system;
mod ugi;
mod watchdog;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use contest::{ContestTimer, ENDLESS};
use debugger::DebuggerLink;
use exchange::{Allowance, Exchange, ExchangeTime};
use host::HostProtocol;
use log::GameLog;
use process::Process;
pub use sandbox::Sandbox;
pub(crate) use spec::GuestSpec;
use tetrarch_core::{
    Action, Agent, Briefing, Error, Forfeit, Limit, PlayerLog, Protocol, Reason, Result, Rulebook,
    Seat, Seed, Side, StopSignal, Timings, Turn,
};
use watchdog::ProcessLimits;

use crate::{Conditions, RunningPlayer};

/// How the refusal of a guest begins.
pub const CANNOT_START: &str = "cannot start: ";
/// What comes before the end of its standard error there.
pub const ERRORS_FOLLOW: &str = "; its standard error ends:\n";
const SHOWN_ERROR_CHARS: usize = 1500;
const SHOWN_TRACEBACK_CHARS: usize = 4000;
/// How often a guest that is killed is given another try. It may be killing itself.
pub const RETRIES_AFTER_KILL: u32 = 2;
const STARTUP_FLAG: &str = "--startup";
/// The sizes of numerical libraries' thread pools, which would otherwise have a thread for each core.
const THREAD_POOL_VARIABLES: [&str; 5] = [
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMEXPR_NUM_THREADS",
];
/// An alarm that rang early is stretched by this much more than the machine was slow.
const ALARM_SLACK: f64 = 1.4;
const MAX_ALARM_SCALE: f64 = 1000.0;

pub(crate) struct Guest {
    spec: GuestSpec,
    program: PathBuf,
    conditions: Conditions,
    host: Box<dyn HostProtocol>,
    process: Option<Process>,
    /// For a contest's bot.
    timer: Option<ContestTimer>,
    /// After a fault nothing is known of its state, so it is killed, and replaced for the next game.
    is_sound: bool,
    /// The time of its turns in this game, which stands in where its CPU time is unknown.
    thinking: Duration,
    timings: Timings,
    log: GameLog,
    /// How often it has been asked to act in this game, and whether it failed the last time.
    actions: (usize, bool),
    debugger: Option<DebuggerLink>,
    last_exchange: ExchangeTime,
    /// See [`Exchange::alarm_scale`].
    alarm_scale: f64,
    /// Why its last fault may not be its own.
    was_killed: bool,
    was_hurried: bool,
    /// What its host said then, which names the line at which the bot was.
    early_alarm: Option<Forfeit>,
}

/// Whether a guest has failed by taking too long, to start or later.
pub fn is_timeout(forfeit: &Forfeit) -> bool {
    forfeit.reason == Reason::Time || forfeit.detail.contains(STARTUP_FLAG)
}

impl Guest {
    pub fn seat(
        spec: GuestSpec,
        rulebook: &dyn Rulebook,
        limit: Option<Limit>,
        conditions: &Conditions,
        stop: &StopSignal,
    ) -> Result<RunningPlayer> {
        let hosting = spec.hosting.as_ref();
        let timer = hosting.map(|it| ContestTimer::new(it.clocks, limit, conditions.margin));
        let limit = timer.as_ref().map(ContestTimer::limit).or(limit);
        let limit = limit.unwrap_or(conditions.default_limit);
        let training_games = hosting.map_or(0, |hosting| hosting.training_games);
        let alarm = timer.as_ref().and_then(ContestTimer::alarm);
        spec.protocol.check(rulebook.game(), rulebook.protocols())?;
        let host: Box<dyn HostProtocol> = match spec.protocol {
            Protocol::Ugi => Box::new(ugi::UgiHost::new(&spec)),
            Protocol::NBoard => Box::new(nboard::NBoardHost::new(limit, rulebook)?),
            Protocol::Gtp => Box::new(gtp::GtpHost::new(limit, rulebook)?),
            Protocol::Json => Box::new(json::JsonHost::new(rulebook, alarm)),
        };
        let mut guest = Self {
            program: spec.program()?,
            spec,
            timer,
            conditions: *conditions,
            host,
            process: None,
            is_sound: false,
            thinking: Duration::ZERO,
            timings: Timings::default(),
            log: GameLog::default(),
            actions: (0, false),
            debugger: conditions.is_debugged.then(DebuggerLink::open).transpose()?,
            last_exchange: ExchangeTime::default(),
            alarm_scale: 1.0,
            was_killed: false,
            was_hurried: false,
            early_alarm: None,
        };
        let launched = guest.launch(stop);
        let mut notices = launched.map_err(|it| refusal(&it, &guest.end_game(None).errors))?;
        notices.extend(guest.timer.as_ref().and_then(ContestTimer::notice));
        notices.extend((training_games > 0).then(|| {
            format!(
                "each job first plays {training_games} games with each side, which do not count"
            )
        }));
        let announced = guest.host.announced().to_vec();
        Ok(RunningPlayer { agent: Box::new(guest), limit, notices, training_games, announced })
    }

    /// Starts a fresh process, and again if the machine may have spoilt that. Returns its notices.
    fn launch(&mut self, stop: &StopSignal) -> Result<Vec<String>, Forfeit> {
        let mut kills = 0;
        loop {
            let launched = self.try_launch(stop);
            let was_killed = std::mem::take(&mut self.was_killed);
            let was_hurried = std::mem::take(&mut self.was_hurried);
            kills += u32::from(was_killed);
            if !(was_hurried || was_killed && kills <= RETRIES_AFTER_KILL) {
                return launched;
            }
        }
    }

    fn command(&self) -> Command {
        let sandbox = self.spec.sandbox.as_ref();
        let mut command = match sandbox {
            Some(sandbox) => {
                let own = self.spec.temporary_folder().expect("a guest in a sandbox is a copy");
                let folder = self.spec.folder.as_deref().filter(|folder| folder.starts_with(own));
                sandbox.command(&self.program, own, folder.unwrap_or(own))
            }
            None => Command::new(&self.program),
        };
        // If the guest is this program, it should think with one thread, as built-in players do.
        command.args(&self.spec.words[1..]).env("TETRARCH_THREADS", "1");
        for name in THREAD_POOL_VARIABLES {
            if sandbox.is_some() || std::env::var_os(name).is_none() {
                command.env(name, "1");
            }
        }
        command.envs(self.spec.hosting.iter().flat_map(|hosting| hosting.environment.clone()));
        // There Python would read our messages in the system's code page.
        if cfg!(windows) {
            command.env("PYTHONIOENCODING", "utf-8");
        }
        self.debugger.iter().for_each(|debugger| debugger.attach(&mut command));
        if let Some(folder) = &self.spec.folder {
            command.current_dir(folder);
        }
        command
    }

    fn try_launch(&mut self, stop: &StopSignal) -> Result<Vec<String>, Forfeit> {
        self.process = None;
        self.was_killed = false;
        let limits = ProcessLimits {
            megabytes: self.conditions.memory_megabytes,
            threads: self.spec.sandbox.as_ref().map_or(u64::MAX, Sandbox::threads),
            share: self.conditions.share,
            always_suspends: self.conditions.suspend,
        };
        let process = Process::spawn(&mut self.command(), limits, self.conditions.is_debugged)
            .map_err(|error| Reason::Start.because(format!("could not be run: {error}")))?;
        self.process = Some(process);
        let options = self.spec.options.clone();
        let preamble = self.spec.hosting.as_ref().map(|hosting| hosting.preamble.clone() + "\n");
        let notices = self.converse(self.startup(), stop, |host, exchange| {
            exchange.send(&preamble.unwrap_or_default())?;
            host.greet(exchange, &options)
        });
        self.timings.startup = self.last_exchange.charged;
        // Starting is no part of any game.
        self.process.as_mut().and_then(Process::take_cpu);
        notices
    }

    /// Passes an answer on, unless the time that it took forfeits.
    fn charge<T>(
        &mut self,
        seat: Seat,
        is_move: bool,
        answer: Result<T, Forfeit>,
    ) -> Result<T, Forfeit> {
        let spent = self.last_exchange.charged;
        self.thinking += spent;
        let longest =
            if is_move { &mut self.timings.slowest_move } else { &mut self.timings.setup };
        *longest = spent.max(*longest);
        let charged = self.timer.as_mut().map_or(Ok(()), |it| it.charge(seat, spent, is_move));
        answer.and_then(|answer| charged.map(|()| answer))
    }

    fn close_log_piece(&mut self, action: Option<usize>) {
        if let Some(process) = &self.process {
            self.log.add(action, process.take_printed());
        }
    }

    fn startup(&self) -> Allowance {
        Allowance { time: self.conditions.startup, flag: STARTUP_FLAG }
    }

    fn allowance_for(&self, limit: &Limit) -> Allowance {
        let Conditions { margin, timeout, .. } = self.conditions;
        match limit {
            Limit::Time(time) => Allowance { time: *time + margin, flag: "--margin" },
            Limit::Clock(clock) => Allowance { time: clock.remaining + margin, flag: "--margin" },
            _ => Allowance { time: timeout, flag: "--timeout" },
        }
    }

    fn converse<T>(
        &mut self,
        allowance: Allowance,
        stop: &StopSignal,
        talk: impl FnOnce(&mut dyn HostProtocol, &mut Exchange) -> Result<T, Forfeit>,
    ) -> Result<T, Forfeit> {
        let allowance = match self.conditions.is_debugged {
            true => Allowance { time: ENDLESS, ..allowance },
            false => allowance,
        };
        let process =
            self.process.as_mut().ok_or_else(|| Reason::Start.because("is not running"))?;
        let mut exchange = Exchange::open(process, allowance, stop);
        exchange.alarm_scale = self.alarm_scale;
        let result = talk(&mut *self.host, &mut exchange);
        self.last_exchange = exchange.close();
        let reason = result.as_ref().err().map(|forfeit| forfeit.reason);
        self.is_sound = reason.is_none_or(|reason| reason == Reason::Resigned);
        self.was_killed = !self.is_sound && process.was_killed();
        match result {
            Err(forfeit) if forfeit.reason == Reason::Time && !stop.is_raised() => {
                Err(self.review_timeout(forfeit))
            }
            result => result,
        }
    }

    /// The host of a contest's bot interrupts it by the wall clock, which is too soon if it was kept
    /// waiting for a core.
    fn review_timeout(&mut self, forfeit: Forfeit) -> Forfeit {
        let ExchangeTime { wall, charged, has_expired } = self.last_exchange;
        if has_expired {
            // A stretched alarm rings too late once the machine is quiet again.
            return self.early_alarm.take().unwrap_or(forfeit);
        }
        let owed = wall.div_f64(self.alarm_scale);
        if self.timer.is_some()
            && charged + self.conditions.margin < owed
            && self.alarm_scale < MAX_ALARM_SCALE
        {
            self.was_hurried = true;
            self.alarm_scale = (ALARM_SLACK * wall.div_duration_f64(charged)).min(MAX_ALARM_SCALE);
            self.early_alarm = Some(forfeit.clone());
        }
        forfeit
    }
}

/// Whether a log shows the frames of a Python exception.
pub fn has_traceback(log: &str) -> bool {
    log.contains("  File \"")
}

fn refusal(forfeit: &Forfeit, errors: &str) -> Error {
    let errors = errors.trim();
    let shown = if has_traceback(errors) { SHOWN_TRACEBACK_CHARS } else { SHOWN_ERROR_CHARS };
    let start = errors.char_indices().rev().take(shown).last();
    let errors = start.map(|(at, _)| format!("{ERRORS_FOLLOW}{}", &errors[at..]));
    let errors = errors.unwrap_or_default();
    Error::input(format!("{CANNOT_START}it {}{errors}", forfeit.detail))
}

impl Agent for Guest {
    /// Its files are known by a [`FileWatch`](crate::FileWatch), which reads them before it starts.
    fn fingerprint(&self) -> String {
        let preamble = self.spec.hosting.as_ref().map_or("", |hosting| &hosting.preamble);
        // Where a copy lies differs from run to run.
        match self.spec.temporary_folder().and_then(Path::file_name) {
            Some(name) => preamble.replace(&*name.to_string_lossy(), ""),
            None => preamble.to_owned(),
        }
    }

    fn new_game(&mut self, side: Side, seed: Seed, stop: &StopSignal) -> Result<(), Forfeit> {
        self.timer.iter_mut().for_each(ContestTimer::new_game);
        let prepare = |guest: &mut Self| {
            guest.converse(guest.startup(), stop, |host, exchange| {
                host.new_game(exchange, side, seed)?;
                exchange.settle();
                Ok(())
            })
        };
        // What it did between games loses none, if a fresh process is then ready.
        let is_alive = self.process.as_ref().is_some_and(|process| process.exit_status().is_none());
        if is_alive && self.is_sound && prepare(self).is_ok() {
            return Ok(());
        }
        self.launch(stop).map_err(|forfeit| Reason::Start.because(forfeit.detail))?;
        prepare(self)
    }

    fn brief(&mut self, briefing: &Briefing) -> Result<(), Forfeit> {
        let allowance = self.timer.as_ref().map_or(self.startup(), ContestTimer::for_briefing);
        let heard = self
            .converse(allowance, briefing.stop, |host, exchange| host.brief(exchange, briefing));
        self.charge(briefing.seat, false, heard)
    }

    fn act(&mut self, turn: &Turn) -> Result<Action, Forfeit> {
        let allowance = self.timer.as_ref().and_then(ContestTimer::for_move);
        let allowance = allowance.unwrap_or(self.allowance_for(turn.limit));
        let (number, _) = self.actions;
        if number == 0 {
            self.close_log_piece(None);
        }
        let action = self.converse(allowance, turn.stop, |host, exchange| {
            host.ask(exchange, turn)?.action(turn)
        });
        self.close_log_piece(Some(number));
        self.actions = (number + 1, action.is_err());
        self.charge(turn.seat, true, action)
    }

    fn time_charged(&self) -> Option<Duration> {
        Some(if self.conditions.is_debugged { Duration::ZERO } else { self.last_exchange.charged })
    }

    fn end_game(&mut self, winner: Option<Side>) -> PlayerLog {
        let was_killed = std::mem::take(&mut self.was_killed);
        let was_hurried = std::mem::take(&mut self.was_hurried);
        if !was_hurried {
            self.alarm_scale = 1.0;
            self.early_alarm = None;
        }
        if self.is_sound {
            let never = StopSignal::default();
            self.converse(self.startup(), &never, |host, exchange| host.end_game(exchange, winner))
                .ok();
        }
        let thinking = std::mem::take(&mut self.thinking);
        let fresh = Timings { startup: self.timings.startup, ..Timings::default() };
        let mut timings = std::mem::replace(&mut self.timings, fresh);
        timings.warnings = self.timer.as_ref().map_or(0, ContestTimer::warnings);
        let log = std::mem::take(&mut self.log);
        let (actions, has_failed) = std::mem::take(&mut self.actions);
        let Some(process) = &mut self.process else { return PlayerLog::default() };
        let cpu = process.take_cpu();
        let is_kept = self.is_sound && !self.conditions.restart && !self.spec.restarts;
        if !is_kept {
            if self.is_sound {
                process.stop_gracefully(self.host.quit_command());
            }
            process.kill();
        }
        let log = log.finish(process.take_printed(), has_failed.then(|| actions - 1));
        self.process.take_if(|_| !is_kept);
        let (cpu, timings) = (cpu.or(Some(thinking)), Some(timings));
        PlayerLog { cpu, timings, was_killed, was_hurried, ..log }
    }
}

impl Drop for Guest {
    fn drop(&mut self) {
        if let Some(process) = &mut self.process {
            process.stop_gracefully(self.host.quit_command());
        }
    }
}
