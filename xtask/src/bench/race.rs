//! Times commands against one another.

use std::fs::File;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use wait4::Wait4;

use crate::process;

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
struct Lap {
    time: Duration,
    peak_memory: u64,
    succeeded: bool,
}

/// One command of a race.
#[derive(Clone)]
pub struct Entrant {
    pub label: String,
    /// The program and its arguments.
    pub words: Vec<String>,
    pub stdin: Option<Utf8PathBuf>,
}

impl Entrant {
    pub fn new(label: &str, words: impl IntoIterator<Item: ToString>) -> Self {
        Self {
            label: label.to_owned(),
            words: words.into_iter().map(|word| word.to_string()).collect(),
            stdin: None,
        }
    }

    pub fn reading(mut self, stdin: &Utf8Path) -> Self {
        self.stdin = Some(stdin.to_owned());
        self
    }
}

/// Runs a command, and prints its lap.
///
/// This has a process to itself, because a child's peak starts at its parent's.
pub fn measure(words: &[String]) -> Result<()> {
    let mut command = std::process::Command::new(&words[0]);
    command
        .args(&words[1..])
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let start = Instant::now();
    let used = command.spawn()?.wait4()?;
    let lap = Lap {
        time: start.elapsed(),
        peak_memory: used.rusage.maxrss,
        succeeded: used.status.success(),
    };
    Ok(serde_json::to_writer(std::io::stdout(), &lap)?)
}

/// Makes a directory, or empties it.
pub fn empty_directory(path: &Utf8Path) -> Result<()> {
    if path.exists() {
        std::fs::remove_dir_all(path)?;
    }
    Ok(std::fs::create_dir_all(path)?)
}

pub struct Track<'a> {
    pub directory: &'a Utf8Path,
    pub rounds: usize,
    /// Runs before each entrant, off the clock.
    pub prepare: &'a dyn Fn() -> Result<()>,
}

impl Track<'_> {
    /// Runs the entrants in turn, round after round, and prints each median against the first's.
    pub fn race(&self, title: &str, entrants: &[Entrant]) -> Result<()> {
        self.race_for_medians(title, entrants).map(drop)
    }

    /// The same, and gives the medians in milliseconds.
    pub fn race_for_medians(&self, title: &str, entrants: &[Entrant]) -> Result<Vec<f64>> {
        let mut laps = vec![Vec::<Lap>::new(); entrants.len()];
        for round in 0..self.rounds {
            for (entrant, laps) in entrants.iter().zip(&mut laps) {
                // One that takes seconds has little noise, and would take minutes.
                let is_slow = laps
                    .first()
                    .is_some_and(|lap| lap.time > Duration::from_secs(5));
                if round == 0 || !is_slow {
                    laps.push(self.lap(entrant)?);
                }
            }
        }
        ensure!(
            laps[0].iter().all(|lap| lap.succeeded),
            "{title}: {} failed",
            entrants[0].label
        );
        println!("\n{title}");
        let mut medians = Vec::new();
        for (entrant, laps) in entrants.iter().zip(&mut laps) {
            laps.sort_by_key(|lap| lap.time);
            let median = laps[laps.len() / 2].time.as_secs_f64() * 1e3;
            medians.push(median);
            let ratio = median / medians[0];
            let peak = laps.iter().map(|lap| lap.peak_memory).max().unwrap_or(0) as f64 / 1e6;
            let remark = if laps.iter().all(|lap| lap.succeeded) {
                ""
            } else {
                "  (reports errors)"
            };
            println!(
                "  {:<28}{median:>10.1} ms{ratio:>8.2}x{peak:>8.1} MB{remark}",
                entrant.label
            );
        }
        Ok(medians)
    }

    /// Runs an entrant for what it leaves behind.
    pub fn run_once(&self, entrant: &Entrant) -> Result<()> {
        ensure!(self.lap(entrant)?.succeeded, "{} failed", entrant.label);
        Ok(())
    }

    fn lap(&self, entrant: &Entrant) -> Result<Lap> {
        (self.prepare)()?;
        let mut command = process::command(std::env::current_exe()?, self.directory);
        command
            .args(["measure", "command", "--"])
            .args(&entrant.words);
        if let Some(path) = &entrant.stdin {
            command.stdin(File::open(path)?);
        }
        let output = command.stderr(Stdio::inherit()).output()?;
        serde_json::from_slice(&output.stdout)
            .with_context(|| format!("can't time {}", entrant.label))
    }
}
