//! Our own process as a JavaScript bot's host. It speaks the JSON protocol, after a line with its
//! configuration.
//!
//! QuickJS is built without its modules for files and processes, so a bot has only the contest's
//! API.

use std::cell::Cell;
use std::io::{self, Write};
use std::rc::Rc;
use std::time::{Duration, Instant};

use rquickjs::context::EvalOptions;
use rquickjs::convert::Coerced;
use rquickjs::{Context, Ctx, FromJs, Function, Object, Persistent, Runtime};
use tetrarch_core::{Error, Forfeit, Reason, Result};

use super::config::JsHostConfig;
use super::messages::{BotRequest, BotRequestKind, BotResponse, BotResponseBody};

/// For the bot's calls. The thread has far more, for QuickJS's own.
const STACK_BYTES: usize = 8 << 20;
const SHOWN_FRAMES: usize = 10;

/// Fields drop in this order, and the API must go before its runtime.
struct JsBot<'a> {
    api: Option<Persistent<Object<'static>>>,
    context: Context,
    deadline: Rc<Cell<Option<Instant>>>,
    config: &'a JsHostConfig,
}

fn run<'js, T: FromJs<'js>>(scope: &Ctx<'js>, source: &str, name: &str) -> rquickjs::Result<T> {
    let mut options = EvalOptions::default();
    options.strict = false;
    options.filename = Some(name.to_owned());
    // QuickJS would take a NUL for the end.
    scope.eval_with_options(source.replace('\0', "\\0"), options)
}

impl<'a> JsBot<'a> {
    fn start(
        config: &'a JsHostConfig,
        seed: u32,
        observation: &str,
        timeout_ms: Option<u64>,
    ) -> Result<Self, Forfeit> {
        let no_runtime =
            |error: rquickjs::Error| Reason::Crash.because(format!("has no runtime: {error}"));
        let runtime = Runtime::new().map_err(no_runtime)?;
        let deadline = Rc::new(Cell::new(None));
        let shared_deadline = Rc::clone(&deadline);
        runtime.set_interrupt_handler(Some(Box::new(move || {
            shared_deadline.get().is_some_and(|it| Instant::now() >= it)
        })));
        runtime.set_memory_limit((config.megabytes as usize) << 20);
        runtime.set_max_stack_size(STACK_BYTES);
        let mut bot = Self {
            api: None,
            context: Context::full(&runtime).map_err(no_runtime)?,
            deadline,
            config,
        };
        bot.api = Some(bot.with_timeout(timeout_ms, |scope| {
            let log_line = |line: Coerced<String>| log(&line.0);
            let install: Function = run(&scope, &config.api, "<host>")?;
            let api: Object =
                install.call((Function::new(scope.clone(), log_line)?, seed, config.date_speed))?;
            api.get::<_, Function>("show")?.call::<_, ()>((observation,))?;
            for script in &config.scripts {
                run::<()>(&scope, &script.source, &script.name)?;
            }
            Ok(Persistent::save(&scope, api))
        })?);
        Ok(bot)
    }

    fn with_timeout<T>(
        &self,
        timeout_ms: Option<u64>,
        work: impl FnOnce(Ctx) -> rquickjs::Result<T>,
    ) -> Result<T, Forfeit> {
        self.deadline
            .set(timeout_ms.map(|timeout_ms| Instant::now() + Duration::from_millis(timeout_ms)));
        self.context.with(|scope| {
            work(scope.clone()).map_err(|error| match self.deadline.get().zip(timeout_ms) {
                Some((deadline, timeout_ms)) if Instant::now() >= deadline => {
                    Reason::Time.because(format!(
                        "was still running after {timeout_ms} ms{}",
                        self.source_location(&scope.catch())
                    ))
                }
                _ if error.is_exception() => self.describe_exception(&scope),
                _ => Reason::Crash.because(format!("failed: {error}")),
            })
        })
    }

    fn describe_exception(&self, scope: &Ctx) -> Forfeit {
        let thrown = scope.catch();
        let cause = thrown.get::<Coerced<String>>().ok();
        let source_location = self.source_location(&thrown);
        // With no room even for an error, QuickJS throws null.
        match cause.filter(|cause| !thrown.is_null() && !cause.ends_with("out of memory")) {
            Some(cause) => Reason::Crash.because(format!("threw {}{source_location}", cause.0)),
            None => {
                let limit = format!("its {} MB (see the option memory)", self.config.megabytes);
                Reason::Memory.because(format!("ran out of {limit}{source_location}"))
            }
        }
    }

    /// The innermost place in the bot's own scripts. The calls that led there go to its log.
    fn source_location(&self, thrown: &rquickjs::Value) -> String {
        let stack: String =
            thrown.as_object().and_then(|it| it.get("stack").ok()).unwrap_or_default();
        let in_frame = |frame: &str| {
            let mut names = self.config.scripts.iter().map(|script| &script.name);
            names.find_map(|name| {
                let (_, rest) = frame
                    .split_once(&format!("({name}:"))
                    .or(frame.split_once(&format!("at {name}:")))?;
                Some(format!(", at {name}:{}", rest.split([':', ')']).next()?))
            })
        };
        let frames: Vec<_> = stack.lines().filter(|frame| in_frame(frame).is_some()).collect();
        for frame in frames.iter().skip(1).take(SHOWN_FRAMES) {
            log(frame);
        }
        frames.first().and_then(|frame| in_frame(frame)).unwrap_or_default()
    }

    fn call<T: for<'js> FromJs<'js>>(
        &self,
        code: &str,
        timeout_ms: Option<u64>,
    ) -> Result<T, Forfeit> {
        self.with_timeout(timeout_ms, |scope| run(&scope, code, "<host>"))
    }

    fn take_turn(&self, observation: &str, timeout_ms: Option<u64>) -> Result<String, Forfeit> {
        self.with_timeout(timeout_ms, |scope| {
            let api = self.api.clone().expect("it has started").restore(&scope)?;
            api.get::<_, Function>("show")?.call::<_, ()>((observation,))?;
            let value: rquickjs::Value = run(&scope, &self.config.calls.make_move, "<host>")?;
            api.get::<_, Function>("name")?.call((value,))
        })
    }
}

struct QuickJsHost<'a> {
    config: &'a JsHostConfig,
    seed: u32,
    bot: Option<JsBot<'a>>,
}

impl<'a> QuickJsHost<'a> {
    fn handle(&mut self, request: &BotRequest) -> Result<Option<BotResponseBody<'a>>, Forfeit> {
        let config = self.config;
        let scale = request.alarm_scale.unwrap_or(1.0);
        let setup_ms = config.common.setup_ms.map(|millis| (millis as f64 * scale) as u64);
        Ok(match (request.kind, &self.bot) {
            (BotRequestKind::Hello, _) => {
                let timeout_ms = setup_ms.map(|millis| millis / 2);
                let bot = JsBot::start(config, 0, &config.common.sample, timeout_ms)?;
                if !bot.call::<bool>(&config.calls.check, timeout_ms)? {
                    return Err(Reason::Crash.because("defines no function make_move"));
                }
                Some(BotResponseBody::Ready {
                    version: 1,
                    briefings: true,
                    notices: &config.notices,
                })
            }
            (BotRequestKind::NewGame, _) => {
                self.seed = request.seed;
                self.bot = None;
                None
            }
            (BotRequestKind::Briefing, _) => {
                let bot =
                    JsBot::start(config, self.seed, &request.observation.to_string(), setup_ms)?;
                self.bot.insert(bot).call::<()>(&config.calls.begin, setup_ms)?;
                Some(BotResponseBody::Briefed)
            }
            (BotRequestKind::Turn, Some(bot)) => {
                let action =
                    bot.take_turn(&request.observation.to_string(), request.limit.alarm_ms)?;
                Some(BotResponseBody::Move { action })
            }
            _ => None,
        })
    }
}

fn message_loop() -> io::Result<()> {
    let mut lines = io::stdin().lines();
    let Some(first_line) = lines.next() else { return Ok(()) };
    let config: JsHostConfig = serde_json::from_str(&first_line?)?;
    let mut host = QuickJsHost { config: &config, seed: 0, bot: None };
    for line in lines {
        let request: BotRequest = serde_json::from_str(&line?)?;
        if request.kind == BotRequestKind::Quit {
            break;
        }
        let body = match host.handle(&request) {
            Ok(Some(body)) => body,
            Ok(None) => continue,
            Err(forfeit) => {
                BotResponseBody::Error { reason: forfeit.reason.name(), message: forfeit.detail }
            }
        };
        let response = serde_json::to_string(&BotResponse { body, id: request.id })?;
        writeln!(io::stdout(), "{response}")?;
    }
    Ok(())
}

/// Writes to the game's log. A log that has been closed is no fault of the bot's.
fn log(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub(crate) fn serve() -> Result<()> {
    let thread = std::thread::Builder::new().stack_size(4 * STACK_BYTES).spawn(message_loop);
    let served = thread.and_then(|thread| thread.join().expect("it does not panic"));
    served.map_err(|error| Error::Failure(format!("the bot's host: {error}")))
}
