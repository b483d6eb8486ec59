//! Benchmarks of a whole tree.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;

use super::race::{Entrant, Track, empty_directory};
use super::{Bench, script};
use crate::compare::{self, Verdict};
use crate::project;

/// A source, and its output.
type Job = (Utf8PathBuf, Utf8PathBuf);

/// How `xargs` names a job to a program.
#[derive(Clone, Copy)]
enum Operands {
    Source,
    SourceAndOutput,
    SourceAndOption,
}

/// The files of the tree, and the commands that can be given them.
struct Tree<'b> {
    bench: &'b Bench,
    jobs: Vec<Job>,
    out: Utf8PathBuf,
}

pub(super) fn run(bench: &Bench) -> Result<()> {
    let out = bench.scratch.join("out");
    let (jobs, expected): (Vec<Job>, Vec<_>) = agreed_files(bench, &out)?.into_iter().unzip();
    let tree = Tree { bench, jobs, out };
    let fresh = Track {
        directory: &bench.tree,
        rounds: bench.rounds,
        prepare: &|| tree.clear_outputs(),
    };
    fresh.run_once(&tree.batch("-j2"))?;
    for ((source, output), expected) in tree.jobs.iter().zip(&expected) {
        ensure!(
            fs::read(output)? == *expected,
            "{source} comes out differently with --out-dir"
        );
    }
    let size = expected.into_iter().map(|text| text.len()).sum();
    tree.race_into_empty_directories(&fresh, size)?;
    tree.race_over_old_outputs(&Track {
        prepare: &|| Ok(()),
        ..fresh
    })
}

impl Tree<'_> {
    fn race_into_empty_directories(&self, track: &Track, output_size: usize) -> Result<()> {
        let on_two = self.peer("peer, xargs -P2", "-P2", Operands::SourceAndOutput)?;
        let mut entrants = against(self.batch("-j2"), on_two.clone());
        entrants.push(self.batch("-j1"));
        for (name, words) in &self.bench.others {
            let label = format!("{name}, xargs -P2");
            entrants.push(self.xargs(&label, "-P2", words, Operands::SourceAndOption)?);
        }
        let (files, megabytes) = (self.jobs.len(), output_size as f64 / 1e6);
        track.race(
            &format!("Whole tree: {files} files, {megabytes:.1} MB out"),
            &entrants,
        )?;

        let on_one = self.peer("peer, one at a time", "-P1", Operands::SourceAndOutput)?;
        track.race(
            "The unoptimised helper, one job",
            &against(self.helper(1)?, on_one),
        )?;
        track.race(
            "The unoptimised helper, two jobs",
            &against(self.helper(2)?, on_two),
        )
    }

    fn race_over_old_outputs(&self, track: &Track) -> Result<()> {
        let on_two = self.peer("peer, xargs -P2", "-P2", Operands::SourceAndOutput)?;
        track.race(
            "Whole tree, over its old outputs",
            &against(self.batch("-j2"), on_two),
        )?;
        let ours = self.xargs(
            "pdp11-cpp",
            "-P1",
            &[self.bench.ours.to_string()],
            Operands::Source,
        )?;
        let peer = self.peer("peer", "-P1", Operands::Source)?;
        track.race("One process for each file", &against(ours, peer))
    }

    fn batch(&self, threads: &str) -> Entrant {
        let words = [
            self.bench.ours.as_str(),
            "--out-dir",
            self.out.as_str(),
            threads,
        ];
        let flags = self.bench.flags.iter().map(String::as_str);
        let sources = self.jobs.iter().map(|(source, _)| source.as_str());
        let label = format!("pdp11-cpp --out-dir {threads}");
        Entrant::new(&label, words.into_iter().chain(flags).chain(sources))
    }

    fn helper(&self, jobs: u8) -> Result<Entrant> {
        let mut words = script::words(&self.bench.tree, &self.out, jobs)?;
        words.push("--".into());
        words.extend_from_slice(&self.bench.flags);
        let entrant = Entrant::new(&format!("helper, {jobs} at a time"), words);
        Ok(entrant.reading(&self.list(Operands::Source)?))
    }

    fn peer(&self, label: &str, processes: &str, operands: Operands) -> Result<Option<Entrant>> {
        let entrant =
            |peer: &Utf8PathBuf| self.xargs(label, processes, &[peer.to_string()], operands);
        self.bench.peer.as_ref().map(entrant).transpose()
    }

    fn xargs(
        &self,
        label: &str,
        processes: &str,
        program: &[String],
        operands: Operands,
    ) -> Result<Entrant> {
        let count = format!("-n{}", operands.of(&self.jobs[0]).len());
        let rest = program.iter().chain(&self.bench.flags).map(String::as_str);
        let words = ["xargs", "-0", &count, processes].into_iter().chain(rest);
        Ok(Entrant::new(label, words).reading(&self.list(operands)?))
    }

    /// Writes every job's operands to a file, for `xargs -0`.
    fn list(&self, operands: Operands) -> Result<Utf8PathBuf> {
        let path = self.bench.scratch.join(format!("list-{}", operands as u8));
        let words = self.jobs.iter().flat_map(|job| operands.of(job));
        fs::write(
            &path,
            String::from_iter(words.flat_map(|word| [word, "\0"])),
        )?;
        Ok(path)
    }

    /// Leaves the directories, which the peers don't make.
    fn clear_outputs(&self) -> Result<()> {
        empty_directory(&self.out)?;
        let directories =
            BTreeSet::from_iter(self.jobs.iter().filter_map(|(_, output)| output.parent()));
        Ok(directories.iter().try_for_each(fs::create_dir_all)?)
    }
}

impl Operands {
    fn of(self, (source, output): &Job) -> Vec<&str> {
        match self {
            Self::Source => vec![source.as_str()],
            Self::SourceAndOutput => vec![source.as_str(), output.as_str()],
            Self::SourceAndOption => vec![source.as_str(), "-o", output.as_str()],
        }
    }
}

fn against(ours: Entrant, peer: Option<Entrant>) -> Vec<Entrant> {
    [ours].into_iter().chain(peer).collect()
}

/// The files on which ours and the peer both succeed and agree.
pub(super) fn agreed_sources(bench: &Bench) -> Result<Vec<Utf8PathBuf>> {
    let files = agreed_files(bench, &bench.scratch)?.into_iter();
    Ok(files.map(|((source, _), _)| source).collect())
}

/// Those files, each with its output.
fn agreed_files(bench: &Bench, out: &Utf8Path) -> Result<Vec<(Job, Vec<u8>)>> {
    let (pair, files) = (bench.pair(&bench.flags)?, project::c_files(&bench.tree)?);
    let results = files.par_iter().map(|file| {
        let source = Utf8PathBuf::try_from(compare::operand(file))?;
        let comparison = pair.run(&bench.tree, &[&source], 30)?;
        let output = out.join(&source).with_extension("i");
        Ok((
            comparison.verdict(),
            ((source, output), comparison.ours.stdout),
        ))
    });
    let mut results: Vec<_> = results.collect::<Result<_>>()?;
    let different = results
        .iter()
        .filter(|(verdict, _)| *verdict == Verdict::Different)
        .count();
    results.retain(|(verdict, _)| *verdict == Verdict::Identical);
    println!(
        "Of {} files, {} fail in one or both and {different} differ (see `cargo xtask compare`); those are left out.",
        files.len(),
        files.len() - results.len() - different
    );
    ensure!(results.len() > different, "the outputs are not the same");
    Ok(results.into_iter().map(|(_, job)| job).collect())
}
