//! Our own process as a JavaScript bot's host. It speaks the JSON protocol, after a line with its plan.
//!
//! QuickJS is built without its modules for files and processes, so a bot has only the contest's API.

use std::cell::Cell;
use std::io::{self, Write};
use std::rc::Rc;
use std::time::{Duration, Instant};

use rquickjs::context::EvalOptions;
use rquickjs::convert::Coerced;
use rquickjs::{Context, Ctx, FromJs, Function, Object, Persistent, Runtime};
use serde_json::{Value, json};
use tetrarch_core::{Error, Forfeit, Reason, Result};

/// For the bot's calls. The thread has far more, for QuickJS's own.
const STACK_BYTES: usize = 8 << 20;
const SHOWN_FRAMES: usize = 10;

/// Fields drop in this order, and the API must go before its runtime.
struct Bot<'a> {
    api: Option<Persistent<Object<'static>>>,
    context: Context,
    deadline: Rc<Cell<Option<Instant>>>,
    plan: &'a Value,
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn run<'js, T: FromJs<'js>>(scope: &Ctx<'js>, source: &Value, name: &str) -> rquickjs::Result<T> {
    let mut options = EvalOptions::default();
    (options.strict, options.filename) = (false, Some(name.to_owned()));
    // QuickJS would take a NUL for the end.
    scope.eval_with_options(text(source).replace('\0', "\\0"), options)
}

impl<'a> Bot<'a> {
    fn start(
        plan: &'a Value,
        seed: u32,
        observation: &str,
        millis: Option<u64>,
    ) -> Result<Self, Forfeit> {
        let failure =
            |error: rquickjs::Error| Reason::Crash.because(format!("has no runtime: {error}"));
        let (runtime, deadline) = (Runtime::new().map_err(failure)?, Rc::new(Cell::new(None)));
        let alarm = Rc::clone(&deadline);
        runtime.set_interrupt_handler(Some(Box::new(move || {
            alarm.get().is_some_and(|it| Instant::now() >= it)
        })));
        runtime.set_memory_limit((plan["megabytes"].as_u64().unwrap_or_default() as usize) << 20);
        runtime.set_max_stack_size(STACK_BYTES);
        let mut bot =
            Self { api: None, context: Context::full(&runtime).map_err(failure)?, deadline, plan };
        bot.api = Some(bot.within(millis, |scope| {
            let log = |line: Coerced<String>| _ = writeln!(io::stderr(), "{}", line.0);
            let install: Function = run(&scope, &plan["api"], "<host>")?;
            let api: Object = install.call((
                Function::new(scope.clone(), log)?,
                seed,
                plan["date_speed"].as_f64(),
            ))?;
            api.get::<_, Function>("show")?.call::<_, ()>((observation,))?;
            for script in plan["scripts"].as_array().into_iter().flatten() {
                run::<()>(&scope, &script["source"], text(&script["name"]))?;
            }
            Ok(Persistent::save(&scope, api))
        })?);
        Ok(bot)
    }

    fn within<T>(
        &self,
        millis: Option<u64>,
        work: impl FnOnce(Ctx) -> rquickjs::Result<T>,
    ) -> Result<T, Forfeit> {
        self.deadline.set(millis.map(|millis| Instant::now() + Duration::from_millis(millis)));
        self.context.with(|scope| {
            work(scope.clone()).map_err(|error| match self.deadline.get().zip(millis) {
                Some((deadline, millis)) if Instant::now() >= deadline => Reason::Time.because(
                    format!("was still running after {millis} ms{}", self.place(&scope.catch())),
                ),
                _ if error.is_exception() => self.complaint(&scope),
                _ => Reason::Crash.because(format!("failed: {error}")),
            })
        })
    }

    fn complaint(&self, scope: &Ctx) -> Forfeit {
        let thrown = scope.catch();
        let (cause, place) = (thrown.get::<Coerced<String>>().ok(), self.place(&thrown));
        // With no room even for an error, QuickJS throws null.
        match cause.filter(|cause| !thrown.is_null() && !cause.ends_with("out of memory")) {
            Some(cause) => Reason::Crash.because(format!("threw {}{place}", cause.0)),
            None => {
                let limit = format!("its {} MB (see the option memory)", self.plan["megabytes"]);
                Reason::Memory.because(format!("ran out of {limit}{place}"))
            }
        }
    }

    /// The innermost place in the bot's own scripts. The calls that led there go to its log.
    fn place(&self, thrown: &rquickjs::Value) -> String {
        let stack: String =
            thrown.as_object().and_then(|it| it.get("stack").ok()).unwrap_or_default();
        let in_frame = |frame: &str| {
            let mut names =
                self.plan["scripts"].as_array()?.iter().map(|script| text(&script["name"]));
            names.find_map(|name| {
                let (_, rest) = frame
                    .split_once(&format!("({name}:"))
                    .or(frame.split_once(&format!("at {name}:")))?;
                Some(format!(", at {name}:{}", rest.split([':', ')']).next()?))
            })
        };
        let frames: Vec<_> = stack.lines().filter(|frame| in_frame(frame).is_some()).collect();
        frames
            .iter()
            .skip(1)
            .take(SHOWN_FRAMES)
            .for_each(|frame| _ = writeln!(io::stderr(), "{frame}"));
        frames.first().and_then(|frame| in_frame(frame)).unwrap_or_default()
    }

    fn call<T: for<'js> FromJs<'js>>(&self, name: &str, millis: Option<u64>) -> Result<T, Forfeit> {
        self.within(millis, |scope| run(&scope, &self.plan["calls"][name], "<host>"))
    }

    fn take_turn(&self, observation: &str, millis: Option<u64>) -> Result<String, Forfeit> {
        self.within(millis, |scope| {
            let api = self.api.clone().expect("it has started").restore(&scope)?;
            api.get::<_, Function>("show")?.call::<_, ()>((observation,))?;
            let value: rquickjs::Value = run(&scope, &self.plan["calls"]["move"], "<host>")?;
            api.get::<_, Function>("name")?.call((value,))
        })
    }
}

struct Host<'a> {
    plan: &'a Value,
    seed: u32,
    bot: Option<Bot<'a>>,
}

impl Host<'_> {
    fn answer(&mut self, message: &Value) -> Result<Option<Value>, Forfeit> {
        let (plan, observation) = (self.plan, message["observation"].to_string());
        let scale = message["alarm_scale"].as_f64().unwrap_or(1.0);
        let setup = plan["setup_ms"].as_f64().map(|millis| (millis * scale) as u64);
        Ok(match (text(&message["type"]), &self.bot) {
            ("hello", _) => {
                let patience = setup.map(|millis| millis / 2);
                if !Bot::start(plan, 0, text(&plan["sample"]), patience)?
                    .call::<bool>("check", patience)?
                {
                    return Err(Reason::Crash.because("defines no function make_move"));
                }
                Some(
                    json!({ "type": "ready", "version": 1, "briefings": true, "notices": plan["notices"] }),
                )
            }
            ("new_game", _) => {
                (self.seed, self.bot) = (message["seed"].as_u64().unwrap_or_default() as u32, None);
                None
            }
            ("briefing", _) => {
                self.bot
                    .insert(Bot::start(plan, self.seed, &observation, setup)?)
                    .call::<()>("begin", setup)?;
                Some(json!({ "type": "briefed" }))
            }
            ("turn", Some(bot)) => {
                let name = bot.take_turn(&observation, message["limit"]["alarm_ms"].as_u64())?;
                Some(json!({ "type": "move", "move": name }))
            }
            _ => None,
        })
    }
}

fn converse() -> io::Result<()> {
    let mut messages =
        io::stdin().lines().map(|line| io::Result::Ok(serde_json::from_str::<Value>(&line?)?));
    let plan = messages.next().transpose()?.unwrap_or_default();
    let mut host = Host { plan: &plan, seed: 0, bot: None };
    while let Some(message) = messages.next().transpose()?.filter(|it| it["type"] != "quit") {
        let complaint = |it: Forfeit| {
            Some(json!({ "type": "error", "reason": it.reason.name(), "message": it.detail }))
        };
        if let Some(mut answer) = host.answer(&message).unwrap_or_else(complaint) {
            answer["id"] = message["id"].clone();
            writeln!(io::stdout(), "{answer}")?;
        }
    }
    Ok(())
}

pub(crate) fn serve() -> Result<()> {
    let thread = std::thread::Builder::new().stack_size(4 * STACK_BYTES).spawn(converse);
    let served = thread.and_then(|thread| thread.join().expect("it does not panic"));
    served.map_err(|error| Error::Failure(format!("the bot's host: {error}")))
}
