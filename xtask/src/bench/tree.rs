//! Benchmarks of a whole tree.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind};

use anyhow::{Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;

use super::Bench;
use super::race::{Entrant, Track};
use crate::compare::{self, Verdict};
use crate::{process, project};

/// A source, and its output.
type Job = (Utf8PathBuf, Utf8PathBuf);

/// `cargo xtask` is built unoptimised, as a build script is.
pub fn build_script(flags: &[String]) -> Result<()> {
    let mut build = pdp11_build_helper::Build::new();
    for flag in flags {
        match flag.split_at_checked(2) {
            Some(("-I", directory)) => build.include(directory),
            Some(("-D", definition)) => build.define(definition, None),
            _ => bail!("the helper takes no {flag}"),
        };
    }
    build
        .files(io::read_to_string(io::stdin())?.split_terminator('\0'))
        .try_preprocess()?;
    Ok(())
}

impl Bench {
    pub(super) fn whole_tree(&self) -> Result<()> {
        let out = self.scratch.join("out");
        let (jobs, expected): (Vec<Job>, Vec<_>) = self.agreed_files(&out)?.into_iter().unzip();
        let sources = jobs.iter().map(|(source, _)| source.as_str());
        let flags = || self.flags.iter().map(String::as_str);
        let batch = |threads| {
            let words = [self.ours.as_str(), "--out-dir", out.as_str(), threads].into_iter();
            Entrant::new(
                &format!("pdp11-cpp --out-dir {threads}"),
                words.chain(flags()).chain(sources.clone()),
            )
        };
        let words = batch("-j2").words;
        process::capture(
            process::command(&words[0], &self.tree).args(&words[1..]),
            600,
        )?;
        for ((source, output), expected) in jobs.iter().zip(&expected) {
            ensure!(
                fs::read(output)? == *expected,
                "{source} comes out differently with --out-dir"
            );
        }
        let output_size = expected.into_iter().map(|text| text.len()).sum::<usize>() as f64 / 1e6;

        let list = |name: &str, words: fn(&Job) -> String| -> Result<Utf8PathBuf> {
            fs::write(
                self.scratch.join(name),
                jobs.iter().map(words).collect::<String>(),
            )?;
            Ok(self.scratch.join(name))
        };
        let alone = list("alone", |(source, _)| format!("{source}\0"))?;
        let pairs = list("pairs", |(source, output)| format!("{source}\0{output}\0"))?;
        let options = list("options", |(source, output)| {
            format!("{source}\0-o\0{output}\0")
        })?;
        let xargs =
            |label: &str, [count, processes]: [&str; 2], program: &[String], list: &Utf8Path| {
                let words = ["xargs", "-0", count, processes].into_iter();
                Entrant::new(
                    label,
                    words
                        .chain(program.iter().map(String::as_str))
                        .chain(flags()),
                )
                .reading(list)
            };
        let peer = |label: &str, limits: [&str; 2], list: &Utf8Path| {
            self.peer
                .as_ref()
                .map(|peer| xargs(label, limits, &[peer.to_string()], list))
        };
        let this = Utf8PathBuf::try_from(std::env::current_exe()?)?;
        let helper = |jobs: u8| {
            let variables = [
                format!("OUT_DIR={out}"),
                format!("NUM_JOBS={jobs}"),
                format!("CARGO_MANIFEST_DIR={}", self.tree),
            ];
            let words = ["env"]
                .into_iter()
                .chain(variables.iter().map(String::as_str));
            let words = words
                .chain([this.as_str(), "measure", "build-script", "--"])
                .chain(flags());
            Entrant::new(&format!("helper, {jobs} at a time"), words).reading(&alone)
        };

        let directories: BTreeSet<_> = jobs
            .iter()
            .filter_map(|(_, output)| output.parent())
            .collect();
        let fresh = Track {
            directory: &self.tree,
            rounds: self.rounds,
            prepare: &|| {
                match fs::remove_dir_all(&out) {
                    Err(error) if error.kind() != ErrorKind::NotFound => return Err(error.into()),
                    _ => {}
                }
                Ok(directories.iter().try_for_each(fs::create_dir_all)?)
            },
        };
        let peer_on_two = peer("peer, xargs -P2", ["-n2", "-P2"], &pairs);
        let mut entrants = Vec::from_iter(
            [Some(batch("-j2")), peer_on_two.clone(), Some(batch("-j1"))]
                .into_iter()
                .flatten(),
        );
        for (label, words) in &self.others {
            entrants.push(xargs(
                &format!("{label}, xargs -P2"),
                ["-n3", "-P2"],
                words,
                &options,
            ));
        }
        fresh.race(
            &format!("Whole tree: {} files, {output_size:.1} MB out", jobs.len()),
            &entrants,
        )?;

        let against =
            |ours: Entrant, peer: Option<Entrant>| Vec::from_iter([ours].into_iter().chain(peer));
        fresh.race(
            "The unoptimised helper, one job",
            &against(
                helper(1),
                peer("peer, one at a time", ["-n2", "-P1"], &pairs),
            ),
        )?;
        fresh.race(
            "The unoptimised helper, two jobs",
            &against(helper(2), peer_on_two.clone()),
        )?;
        let again = Track {
            prepare: &|| Ok(()),
            ..fresh
        };
        again.race(
            "Whole tree, over its old outputs",
            &against(batch("-j2"), peer_on_two),
        )?;
        let each = xargs(
            "pdp11-cpp",
            ["-n1", "-P1"],
            &[self.ours.to_string()],
            &alone,
        );
        again.race(
            "One process for each file",
            &against(each, peer("peer", ["-n1", "-P1"], &alone)),
        )
    }

    /// The files on which ours and the peer both succeed and agree, each with its output.
    fn agreed_files(&self, out: &Utf8Path) -> Result<Vec<(Job, Vec<u8>)>> {
        let (pair, files) = (self.pair(&self.flags)?, project::c_files(&self.tree)?);
        let results = files.par_iter().map(|file| {
            let source = Utf8PathBuf::try_from(compare::operand(file))?;
            let comparison = pair.run(&self.tree, &[&source], 30)?;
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
}
