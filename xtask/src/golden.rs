//! `cargo xtask golden`: the recorded cases in `fixtures`.
//!
//! `NAME.c` is run from its own folder, and standard output must equal `NAME.expected`.

use std::fs;

use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use crate::process::{self, Outcome};
use crate::project::{self, Flavour};

const SUITES: [&str; 4] = ["golden", "bsd28", "dialects", "departures"];

/// What the originals complained of too. A case records these, but not the warnings of traps.
const HISTORIC: [&str; 4] = ["error:", "redefined", "argument mismatch", "missing endif"];

/// Run the recorded cases
#[derive(clap::Args)]
pub struct Arguments {
    /// A suite (golden, bsd28, dialects or departures), or part of a case's name
    #[arg(value_name = "SUITE|PATTERN")]
    pattern: Option<String>,
    /// Record the present output as the expected one, and show each change
    #[arg(long)]
    update: bool,
    /// Test this binary, and not a fresh build
    #[arg(long, value_name = "EXE")]
    binary: Option<String>,
}

/// One recorded case.
pub struct Case {
    /// `SUITE/NAME`.
    pub name: String,
    source: Utf8PathBuf,
}

/// `NAME.toml`.
#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    args: Vec<String>,
    /// Phrases that standard error must have. Without any, it may only warn of traps.
    stderr: Vec<String>,
    fails: bool,
}

/// The cases of the suite that `pattern` names, or else those whose name contains it.
pub fn cases(pattern: &str) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for suite in SUITES {
        for entry in project::root()
            .join("fixtures")
            .join(suite)
            .read_dir_utf8()?
        {
            let source = entry?.into_path();
            let name = format!("{suite}/{}", source.file_stem().unwrap_or_default());
            let is_wanted = if SUITES.contains(&pattern) {
                suite == pattern
            } else {
                name.contains(pattern)
            };
            if is_wanted && source.extension() == Some("c") {
                cases.push(Case { name, source });
            }
        }
    }
    ensure!(!cases.is_empty(), "no case matches `{pattern}`");
    cases.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(cases)
}

impl Case {
    /// Runs the case. An error says what was wrong, with a diff if it was the output.
    pub fn check(&self, binary: &Utf8Path) -> Result<()> {
        self.check_with(&[binary.as_str()])
    }

    /// Runs the case with a program and its first arguments, such as an emulator and the binary.
    pub fn check_with(&self, program: &[&str]) -> Result<()> {
        let Some(output) = self.output(program)? else {
            return Ok(());
        };
        let path = self.expected_path();
        let expected = fs::read(&path).with_context(|| format!("can't read {path}"))?;
        ensure!(
            output == expected,
            "output differs\n{}",
            diff(&expected, &output)
        );
        Ok(())
    }

    fn update(&self, binary: &Utf8Path) -> Result<()> {
        let expected = fs::read(self.expected_path()).ok();
        if let Some(output) = self.output(&[binary.as_str()])?
            && expected.as_ref() != Some(&output)
        {
            println!(
                "{}: updated\n{}",
                self.name,
                diff(&expected.unwrap_or_default(), &output)
            );
            fs::write(self.expected_path(), output)?;
        }
        Ok(())
    }

    fn expected_path(&self) -> Utf8PathBuf {
        self.source.with_extension("expected")
    }

    /// Checks the status and the messages, and gives the output unless the case is meant to fail.
    fn output(&self, program: &[&str]) -> Result<Option<Vec<u8>>> {
        let settings_path = self.source.with_extension("toml");
        let mut settings = Settings::default();
        if settings_path.exists() {
            settings = toml::from_str(&fs::read_to_string(&settings_path)?)?;
        }
        let mut command = process::command(program[0], self.source.with_file_name(""));
        command
            .args(&program[1..])
            .args(&settings.args)
            .args(self.source.file_name());
        let Outcome {
            status,
            stdout,
            stderr,
        } = process::capture(&mut command, 60)?;
        match status.filter(|_| !stderr.contains("panicked at")) {
            None => bail!("it crashed or ran out of time\n{stderr}"),
            Some(status) => ensure!(
                (status != 0) == settings.fails,
                "exit status {status}\n{stderr}"
            ),
        }
        for phrase in &settings.stderr {
            ensure!(
                stderr.contains(phrase),
                "standard error lacks `{phrase}`\n{stderr}"
            );
        }
        ensure!(
            !settings.stderr.is_empty() || !HISTORIC.iter().any(|phrase| stderr.contains(phrase)),
            "unexpected message\n{stderr}"
        );
        Ok((!settings.fails).then_some(stdout))
    }
}

/// A unified diff in which every byte shows, and so does each line's end.
pub fn diff(expected: &[u8], actual: &[u8]) -> String {
    let visible = |text: &[u8]| -> String {
        let lines = text.split_inclusive(|&byte| byte == b'\n');
        lines
            .map(|line| pdp11_cpp::internal::printable(line) + "\n")
            .collect()
    };
    let (expected, actual) = (visible(expected), visible(actual));
    let diff = similar::TextDiff::from_lines(&expected, &actual);
    diff.unified_diff().header("expected", "actual").to_string()
}

/// Runs the command.
pub fn run(arguments: &Arguments) -> Result<()> {
    let cases = cases(arguments.pattern.as_deref().unwrap_or_default())?;
    let binary = project::named_or_built(arguments.binary.as_deref(), Flavour::Debug)?;
    let check = if arguments.update {
        Case::update
    } else {
        Case::check
    };
    check_all(&cases, |case| check(case, &binary))
}

/// Prints each failure and the totals, and fails if any case did.
pub(crate) fn check_all(cases: &[Case], check: impl Fn(&Case) -> Result<()>) -> Result<()> {
    let mut failed = 0;
    for case in cases {
        if let Err(error) = check(case) {
            println!("{}: {error:#}", case.name);
            failed += 1;
        }
    }
    println!("{} passed, {failed} failed", cases.len() - failed);
    ensure!(failed == 0, "some cases failed");
    Ok(())
}
