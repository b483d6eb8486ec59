//! Running a preprocessor that may crash, hang or never stop writing.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use process_control::{ChildExt, Control};

const SETTINGS: [&str; 3] = ["PDP11_UNIVERSE", "PDP11_DIALECT", "PDP11_SYSROOT"];
const MOST_OUTPUT: usize = 512 << 20;

/// How a run ended.
pub struct Outcome {
    /// The exit status, unless it crashed or ran out of time.
    pub status: Option<i64>,
    /// Standard output.
    pub stdout: Vec<u8>,
    /// Standard error.
    pub stderr: String,
}

impl Outcome {
    /// Whether the exit status is 0.
    pub fn succeeded(&self) -> bool {
        self.status == Some(0)
    }

    /// One line on why it failed.
    pub fn complaint(&self) -> String {
        let mut lines = self.stderr.lines();
        let line = lines
            .clone()
            .find(|line| line.contains("error:"))
            .or(lines.next_back());
        match (self.status, line) {
            (None, _) => "it crashed or ran out of time".to_owned(),
            (_, Some(line)) => pdp11_cpp::internal::printable(line.as_bytes()),
            (Some(status), None) => format!("exit status {status}"),
        }
    }
}

/// A command that runs in `directory`, with none of the `PDP11_` settings.
pub fn command(program: impl AsRef<OsStr>, directory: impl AsRef<Path>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(directory).stdin(Stdio::null());
    for name in SETTINGS {
        command.env_remove(name);
    }
    command
}

/// Runs a command for at most `seconds`.
pub fn capture(command: &mut Command, seconds: u64) -> Result<Outcome> {
    let child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn();
    let mut length = 0;
    let output = child
        .with_context(|| format!("can't run {}", command.get_program().display()))?
        .controlled_with_output()
        .stdout_filter(move |piece: &[u8]| {
            length += piece.len();
            Ok(length <= MOST_OUTPUT)
        })
        .time_limit(Duration::from_secs(seconds))
        .terminate_for_timeout()
        .wait()?;
    let (status, stdout, stderr) = match output {
        Some(output) => (output.status.code(), output.stdout, output.stderr),
        None => Default::default(),
    };
    let stderr = String::from_utf8_lossy(&stderr).into_owned();
    Ok(Outcome {
        status,
        stdout,
        stderr,
    })
}

/// The absolute path of a program that is named by a path, or is on `PATH`.
pub fn find_program(name: &str) -> Result<Utf8PathBuf> {
    let path = which::which(name).with_context(|| format!("can't find the program {name}"))?;
    Ok(std::path::absolute(path)?.try_into()?)
}
