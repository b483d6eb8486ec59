//! Benchmarks of the subcommands that read and rewrite sources.

use std::fs;

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;

use super::race::{Entrant, Track, empty_directory};
use super::single::{INPUT, LARGE};
use super::{Bench, tree};
use crate::process;
use crate::project::{self, Flavour};

const KNOWN: [&str; 4] = ["-Dpdp11", "-Uvax", "-Ulint", "-UDEBUG"];

struct Rewriting<'b> {
    bench: &'b Bench,
    /// `cargo-pdp11`.
    ours: Utf8PathBuf,
    sources: Vec<Utf8PathBuf>,
}

pub(super) fn run(bench: &Bench) -> Result<()> {
    let rewriting = Rewriting {
        bench,
        ours: project::build_driver(Flavour::Installed)?,
        sources: tree::agreed_sources(bench)?,
    };
    rewriting.race_against_preprocessing()?;
    match process::find_program("unifdef") {
        Ok(unifdef) => rewriting.race_against(&unifdef),
        Err(_) => {
            println!("\nInstall unifdef to have specialize compared with it.");
            Ok(())
        }
    }
}

impl Rewriting<'_> {
    /// A command that is given the tree's options and all its sources.
    fn on_tree(&self, label: &str, program: &Utf8Path, words: &[&str]) -> Entrant {
        let words = [program.as_str()].into_iter().chain(words.iter().copied());
        let flags = self.bench.flags.iter().map(String::as_str);
        Entrant::new(
            label,
            words
                .chain(flags)
                .chain(self.sources.iter().map(|path| path.as_str())),
        )
    }

    fn subcommand(&self, words: &[&str]) -> Entrant {
        self.on_tree(&words[..words.len().min(2)].join(" "), &self.ours, words)
    }

    fn specialize_tree(&self) -> Entrant {
        self.subcommand(&[&["specialize", "--diff"][..], &KNOWN].concat())
    }

    fn race_against_preprocessing(&self) -> Result<()> {
        let out = self.bench.scratch.join("out");
        let entrants = [
            self.on_tree(
                "pdp11-cpp --out-dir",
                &self.bench.ours,
                &["--out-dir", out.as_str()],
            ),
            self.specialize_tree(),
            self.subcommand(&["specialize", "--all", "--diff"]),
            self.subcommand(&["where", "NULL"]),
            self.subcommand(&["backport"]),
            self.subcommand(&["rename", "argc=nwords_"]),
            self.subcommand(&["rename", "--clashes"]),
        ];
        let track = Track {
            directory: &self.bench.tree,
            rounds: self.bench.rounds,
            prepare: &|| empty_directory(&out),
        };
        track.race(
            &format!("Rewriting {} files", self.sources.len()),
            &entrants,
        )
    }

    fn race_against(&self, unifdef: &Utf8Path) -> Result<()> {
        // With `-x2` its status tells only of errors, and not of changes.
        let unifdef = [&[unifdef.as_str(), "-x2"][..], &KNOWN].concat();
        let list = self.bench.scratch.join("source-list");
        fs::write(
            &list,
            String::from_iter(self.sources.iter().map(|path| format!("{path}\0"))),
        )?;
        let each = [&["xargs", "-0", "-n1", "-P2"][..], &unifdef].concat();
        let entrants = [
            self.specialize_tree(),
            Entrant::new("unifdef, xargs -P2", each).reading(&list),
        ];
        Track {
            directory: &self.bench.tree,
            ..self.bench.track()
        }
        .race("Specialising the tree", &entrants)?;

        let specialize = [&[self.ours.as_str(), "specialize"][..], &KNOWN].concat();
        let text = self.large_file([&specialize, &unifdef])?;
        fs::write(self.bench.scratch.join(INPUT), &text)?;
        let entrants = [("specialize", specialize), ("unifdef", unifdef)]
            .map(|(label, words)| Entrant::new(label, words.into_iter().chain([INPUT])));
        let title = format!("Specialising one file of {:.1} MB", text.len() as f64 / 1e6);
        self.bench.track().race(&title, &entrants)
    }

    /// The sources that both commands accept, joined, and repeated up to size.
    fn large_file(&self, commands: [&[&str]; 2]) -> Result<Vec<u8>> {
        let pieces = self.sources.par_iter().map(|source| {
            let mut is_accepted = true;
            for words in commands {
                let mut command = process::command(words[0], &self.bench.tree);
                is_accepted &= command
                    .args(&words[1..])
                    .arg(source)
                    .output()?
                    .status
                    .success();
            }
            let text = fs::read(self.bench.tree.join(source))?;
            let is_fit = is_accepted && text.ends_with(b"\n");
            Ok(without_lasting_macros(text)
                .filter(|_| is_fit)
                .unwrap_or_default())
        });
        let joined = pieces.collect::<Result<Vec<_>>>()?.concat();
        ensure!(
            !joined.is_empty(),
            "no file of the tree is fit to be joined"
        );
        Ok(joined.repeat((LARGE / joined.len()).max(1)))
    }
}

/// The text, and then an `#undef` of each macro that it defines, unless one of them is a known name.
fn without_lasting_macros(mut text: Vec<u8>) -> Option<Vec<u8>> {
    let source = String::from_utf8_lossy(&text).into_owned();
    let definitions = source
        .lines()
        .filter_map(|line| line.strip_prefix('#')?.trim_start().strip_prefix("define"));
    for name in definitions.filter_map(|rest| rest.trim_start().split([' ', '\t', '(']).next()) {
        if KNOWN.iter().any(|option| option[2..] == *name) {
            return None;
        }
        text.extend(format!("#undef {name}\n").bytes());
    }
    Some(text)
}
