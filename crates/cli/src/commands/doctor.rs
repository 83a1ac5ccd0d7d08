//! `doctor`: what Tetrarch has found on this machine, and what to do about the rest.

use std::ffi::OsStr;
use std::process::{Command, Stdio};

use serde::Serialize;
use tetrarch_core::Result;
use tetrarch_core::cpu::InstructionSet;
use tetrarch_files::python;
use tetrarch_protocol::Sandbox;
use tetrarch_report::sanitize;

use crate::console::Console;
use crate::python_package;

const GET_PYTHON: &str =
    "install it from python.org, or with your package manager, and put it on the PATH";
const GET_NODE: &str =
    "install it from nodejs.org, or with your package manager, and put it on the PATH";

#[derive(Serialize)]
struct Finding {
    name: &'static str,
    found: Option<String>,
    needed_for: &'static str,
    remedy: Option<String>,
}

impl Finding {
    fn new(name: &'static str, needed_for: &'static str, outcome: Result<String, String>) -> Self {
        Self { name, needed_for, found: outcome.clone().ok(), remedy: outcome.err() }
    }

    fn text(&self) -> String {
        let Self { name, needed_for, .. } = self;
        let remedy = sanitize(self.remedy.as_deref().unwrap_or_default());
        match &self.found {
            Some(found) => format!("{name:<10} {}", sanitize(found)),
            None => format!("{name:<10} missing; only {needed_for} need it\n{:<10} {remedy}", ""),
        }
    }
}

/// What a program says its version is. Python 2 says that on standard error.
fn version(program: impl AsRef<OsStr>) -> Option<String> {
    let output = Command::new(program).arg("--version").stdin(Stdio::null()).output().ok()?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).trim().to_owned();
    output.status.success().then_some(text)
}

pub(crate) fn run(console: &Console) -> Result<()> {
    let kernels = Vec::from_iter(InstructionSet::available().iter().map(ToString::to_string));
    let kernel = format!("{} (this CPU has {})", console.kernel, kernels.join(", "));
    let interpreter = |program: Option<&str>, prefix: &str| {
        let version = version(program?).filter(|it| it.starts_with(prefix))?;
        Some(format!("{version}, at {}", program?))
    };
    let python_3 = interpreter(Some(python::version_3()), "Python 3").ok_or(GET_PYTHON.into());
    let python_2 = interpreter(python::version_2(), "Python 2").ok_or(python::HOW_TO_GET_2.into());
    let package = python_package::find().map(|python| format!("in {}", python.display()));
    let sandbox = Sandbox::default().diagnose()?;
    let sandbox = sandbox.map_or(Ok("bubblewrap works".into()), Err);

    let system = format!("{} {}", std::env::consts::OS, std::env::consts::ARCH);
    let findings = [
        Finding::new(
            "tetrarch",
            "everything",
            Ok(format!("{}, for {system}", env!("CARGO_PKG_VERSION"))),
        ),
        Finding::new("kernel", "the engines", Ok(kernel)),
        Finding::new("python3", "bots in Python", python_3),
        Finding::new("python2", "contests' bots in Python 2.7", python_2),
        Finding::new("package", "features in Python and clusters", package),
        Finding::new("node", "bots that ask for Node", version("node").ok_or(GET_NODE.into())),
        Finding::new("sandbox", "tournaments' submissions and --sandbox", sandbox),
    ];
    findings.iter().try_for_each(|finding| console.report(finding, finding.text()))
}
