//! `cargo xtask compare`: this preprocessor beside another.

mod generated;

use std::fmt;

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use indicatif::ProgressBar;
use pdp11_cpp::internal::{printable_path, toolchain_prefix};
use pdp11_cpp::{Options, SystemHeaders};
use rayon::prelude::*;

use crate::process::{self, Outcome};
use crate::project::{self, Flavour};

/// Check that another preprocessor gives the same output, over a tree or generated programs
#[derive(clap::Args)]
pub struct Arguments {
    /// The other preprocessor
    #[arg(long, value_name = "EXE")]
    peer: String,
    /// Every .c file under this directory is run, from the directory
    #[arg(required_unless_present = "generate", conflicts_with = "generate")]
    tree: Option<Utf8PathBuf>,
    /// Run this many generated programs instead
    #[arg(long, value_name = "N")]
    generate: Option<u64>,
    /// The seed of the first generated program
    #[arg(long, default_value_t = 0, requires = "generate")]
    seed: u64,
    /// Compare this binary, and not a fresh build
    #[arg(long, value_name = "EXE")]
    binary: Option<String>,
    /// Options for both preprocessors
    #[arg(last = true)]
    flags: Vec<String>,
}

/// The two programs, each with its options.
pub(crate) struct Pair {
    ours: (Utf8PathBuf, Vec<String>),
    peer: (Utf8PathBuf, Vec<String>),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Verdict {
    Identical,
    Different,
    OursFailed,
    PeerFailed,
    BothFailed,
}

pub(crate) struct Comparison {
    pub ours: Outcome,
    pub peer: Outcome,
}

impl Pair {
    /// Ours is given the headers that it would find if it took the peer's place.
    pub fn new(ours: Utf8PathBuf, peer: Utf8PathBuf, flags: &[String]) -> Result<Self> {
        let mut our_flags = flags.to_vec();
        if let Some(prefix) = toolchain_prefix(&peer.canonicalize()?) {
            let mut options = Options::default();
            let usual = options.search_dirs();
            let universe = flags
                .iter()
                .rev()
                .find_map(|flag| flag.strip_prefix("--universe="));
            options.universe = universe.map_or(Ok(options.universe), str::parse)?;
            options.system_headers = SystemHeaders::Toolchain(prefix.into());
            let installed = options.search_dirs().swap_remove(0);
            if !usual.contains(&installed) {
                our_flags.push(format!("-I{}", installed.display()));
            }
        }
        Ok(Self {
            ours: (ours, our_flags),
            peer: (peer, flags.to_vec()),
        })
    }

    pub fn run(
        &self,
        directory: &Utf8Path,
        words: &[impl AsRef<std::ffi::OsStr>],
        seconds: u64,
    ) -> Result<Comparison> {
        let run = |(program, flags): &(Utf8PathBuf, Vec<String>)| {
            process::capture(
                process::command(program, directory).args(flags).args(words),
                seconds,
            )
        };
        Ok(Comparison {
            ours: run(&self.ours)?,
            peer: run(&self.peer)?,
        })
    }
}

impl Comparison {
    pub fn verdict(&self) -> Verdict {
        match (self.ours.succeeded(), self.peer.succeeded()) {
            (true, true) if self.ours.stdout == self.peer.stdout => Verdict::Identical,
            (true, true) => Verdict::Different,
            (false, true) => Verdict::OursFailed,
            (true, false) => Verdict::PeerFailed,
            (false, false) => Verdict::BothFailed,
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.verdict() {
            Verdict::Identical => write!(f, "identical"),
            Verdict::Different => {
                let (ours, theirs) = (&self.ours.stdout, &self.peer.stdout);
                let same = ours.iter().zip(theirs).take_while(|(a, b)| a == b);
                let line = 1 + same.filter(|(byte, _)| **byte == b'\n').count();
                write!(f, "different, from line {line} of the output")
            }
            Verdict::OursFailed => write!(f, "pdp11-cpp failed: {}", self.ours.complaint()),
            Verdict::PeerFailed => write!(f, "the peer failed: {}", self.peer.complaint()),
            Verdict::BothFailed => write!(f, "both failed: {}", self.ours.complaint()),
        }
    }
}

/// The C port takes a second operand for a file to overwrite, and has no detached values.
pub(crate) fn check_flags(flags: &[String]) -> Result<()> {
    for flag in flags {
        ensure!(
            flag.starts_with('-'),
            "`{flag}` could be taken for an output file; attach each value to its option, as in -Iinclude"
        );
    }
    Ok(())
}

/// Keeps a file's name from being read as an option.
pub(crate) fn operand(file: &std::path::Path) -> std::path::PathBuf {
    let is_like_option = file.as_os_str().as_encoded_bytes().starts_with(b"-");
    std::path::Path::new(if is_like_option { "." } else { "" }).join(file)
}

/// Runs the command.
pub fn run(arguments: &Arguments) -> Result<()> {
    check_flags(&arguments.flags)?;
    let peer = process::find_program(&arguments.peer)?;
    let ours = project::named_or_built(arguments.binary.as_deref(), Flavour::Release)?;
    let pair = Pair::new(ours, peer, &arguments.flags)?;
    match (&arguments.tree, arguments.generate) {
        (Some(tree), _) => compare_tree(&pair, tree),
        (None, count) => generated::compare(&pair, arguments.seed, count.unwrap_or(0)),
    }
}

fn compare_tree(pair: &Pair, tree: &Utf8Path) -> Result<()> {
    let files = project::c_files(tree)?;
    let progress = ProgressBar::new(files.len() as u64);
    let results = files.par_iter().map(|file| {
        let comparison = pair.run(tree, &[operand(file)], 30)?;
        progress.inc(1);
        Ok((comparison.verdict(), comparison.to_string()))
    });
    let results: Vec<_> = results.collect::<Result<_>>()?;
    progress.finish_and_clear();

    for (file, (verdict, words)) in files.iter().zip(&results) {
        if *verdict != Verdict::Identical {
            println!("{}: {words}", printable_path(file));
        }
    }
    use Verdict::*;
    let [identical, different, ours, peer, both] =
        [Identical, Different, OursFailed, PeerFailed, BothFailed].map(|wanted| {
            results
                .iter()
                .filter(|(verdict, _)| *verdict == wanted)
                .count()
        });
    println!(
        "{identical} identical, {different} different, {} failed \
         ({ours} with pdp11-cpp only, {peer} with the peer only, {both} with both)",
        ours + peer + both
    );
    ensure!(
        different + ours == 0,
        "the results are not the same wherever the peer succeeds"
    );
    ensure!(identical > 0, "no file could be compared");
    Ok(())
}
