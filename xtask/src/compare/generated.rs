//! Differential testing on generated programs.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use camino::Utf8Path;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::{Comparison, Pair, Verdict};
use crate::generate::{Program, Scope};
use crate::{golden, project};

const UNEXPLAINED: &str = "different, and no departure explains it";
const MOST_SHOWN: usize = 10;

/// Our errors where the peer goes on with damaged output, and the departure that each is.
const ERRORS_THAT_DEPART: [(&str, &str); 3] = [
    ("unterminated comment", "departure: an open comment"),
    ("unterminated macro call", "departure: an open call"),
    ("macro recursion", "departure: endless recursion"),
];

pub(super) fn compare(pair: &Pair, first_seed: u64, count: u64) -> Result<()> {
    let progress = ProgressBar::new(count);
    let classes = (first_seed..first_seed + count)
        .into_par_iter()
        .map(|seed| {
            progress.inc(1);
            let program = Program::generate(seed, Scope::Shared);
            Ok((classify(&program, &run(pair, &program)?), seed))
        });
    let mut seeds: BTreeMap<&str, Vec<u64>> = BTreeMap::new();
    for (class, seed) in classes.collect::<Result<Vec<_>>>()? {
        seeds.entry(class).or_default().push(seed);
    }
    progress.finish_and_clear();

    for &seed in seeds
        .get(UNEXPLAINED)
        .into_iter()
        .flatten()
        .take(MOST_SHOWN)
    {
        show(pair, seed)?;
    }
    for (class, seeds) in &seeds {
        println!("{:>8} {class} (first seed: {})", seeds.len(), seeds[0]);
    }
    ensure!(
        !seeds.contains_key(UNEXPLAINED),
        "some differences are unexplained"
    );
    ensure!(
        seeds.contains_key("identical"),
        "no program could be compared"
    );
    Ok(())
}

fn run(pair: &Pair, program: &Program) -> Result<Comparison> {
    let (_guard, directory) = project::scratch_in(std::env::temp_dir())?;
    write(program, &directory)?;
    pair.run(&directory, &words(program), 2)
}

fn words(program: &Program) -> Vec<&'static str> {
    let flags = [("-C", program.keep_comments), ("-P", !program.line_markers)];
    let flags = flags
        .into_iter()
        .filter_map(|(flag, is_on)| is_on.then_some(flag));
    flags.chain(["-I.", "main.c"]).collect()
}

fn write(program: &Program, directory: &Utf8Path) -> Result<()> {
    project::write_file(&directory.join("main.c"), &program.main)?;
    let mut headers = program.headers.iter();
    headers.try_for_each(|(name, text)| project::write_file(&directory.join(name), text))
}

fn classify(program: &Program, comparison: &Comparison) -> &'static str {
    let Comparison { ours, peer } = comparison;
    match comparison.verdict() {
        _ if ours.status.is_none() => UNEXPLAINED,
        Verdict::Identical => "identical",
        Verdict::PeerFailed if peer.stderr.contains("undefined control") => {
            "departure: an unknown directive in skipped text"
        }
        Verdict::PeerFailed if peer.status.is_none() => "the peer crashed or ran out of time",
        Verdict::PeerFailed => "the peer failed",
        Verdict::BothFailed => "both failed",
        Verdict::OursFailed => {
            let mut departures = ERRORS_THAT_DEPART.iter();
            let departure = departures.find(|(phrase, _)| ours.complaint().contains(phrase));
            departure.map_or(UNEXPLAINED, |(_, class)| class)
        }
        Verdict::Different => {
            let mismatches = |text: &str| text.matches("argument mismatch").count();
            if mismatches(&peer.stderr) > mismatches(&ours.stderr) {
                "departure: a function-like macro's name with no call"
            } else if differs_in_tabs_at_a_buffers_edge(program, comparison) {
                "departure: tabs in a continued quote, at the edge of the peer's buffer"
            } else {
                UNEXPLAINED
            }
        }
    }
}

/// The C port stops deleting the tabs after `\` newline where its 512-byte buffer ends.
fn differs_in_tabs_at_a_buffers_edge(program: &Program, comparison: &Comparison) -> bool {
    let has_tab_at_edge = |text: &Vec<u8>| {
        let mut edges = (512..text.len())
            .step_by(512)
            .filter(|&edge| text[edge] == b'\t');
        edges.any(|edge| text[..edge].ends_with(b"\\\n") || text[..edge].ends_with(b"\\\n\t"))
    };
    let without_tabs =
        |text: &[u8]| Vec::from_iter(text.iter().copied().filter(|&byte| byte != b'\t'));
    (has_tab_at_edge(&program.main)
        || program
            .headers
            .iter()
            .any(|(_, text)| has_tab_at_edge(text)))
        && without_tabs(&comparison.ours.stdout) == without_tabs(&comparison.peer.stdout)
}

/// Keeps a program for a closer look, and prints how the outputs differ.
fn show(pair: &Pair, seed: u64) -> Result<()> {
    let program = Program::generate(seed, Scope::Shared);
    let directory = project::root().join(format!("target/compare/seed-{seed}"));
    write(&program, &directory)?;
    let comparison = run(pair, &program)?;
    println!("{directory}: {}: {comparison}", words(&program).join(" "));
    println!(
        "{}",
        golden::diff(&comparison.peer.stdout, &comparison.ours.stdout)
    );
    Ok(())
}
