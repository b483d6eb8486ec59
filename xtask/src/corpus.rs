//! Checks a preprocessor's output on a vintage tree against recorded digests.
//!
//! A manifest is tab-separated. Each row has a file and its flags. Each further column is headed by
//! one more option, and holds the start of the output's SHA-256 in hex, or `-` for no record.

use std::fs;

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;
use indicatif::{ParallelProgressIterator, ProgressBar};
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use crate::process;

/// Runs every recorded command from the tree's root, prints those that differ, and fails if any do.
/// `program` is the preprocessor, or an emulator and the preprocessor.
pub fn check(program: &[&str], manifest: &Utf8Path, tree: &Utf8Path) -> Result<()> {
    let text = fs::read_to_string(manifest).with_context(|| format!("can't read {manifest}"))?;
    let mut rows = text
        .lines()
        .filter(|line| !line.is_empty())
        .map(|line| Vec::from_iter(line.split('\t')));
    let heading = rows.next().unwrap_or_default();
    let mut runs = Vec::new();
    for row in rows {
        ensure!(
            row.len() == heading.len() && !row.iter().skip(2).any(|digest| digest.is_empty()),
            "{manifest}: the row of {} doesn't match the heading",
            row[0]
        );
        for (option, digest) in heading
            .iter()
            .zip(&row)
            .skip(2)
            .filter(|(_, digest)| **digest != "-")
        {
            let words = [*option]
                .into_iter()
                .chain(row[1].split_whitespace())
                .chain([row[0]]);
            runs.push((Vec::from_iter(words), *digest));
        }
    }
    ensure!(!runs.is_empty(), "{manifest} records no run");

    let progress = ProgressBar::new(runs.len() as u64);
    let results = runs
        .par_iter()
        .progress_with(progress)
        .map(|(words, digest)| {
            let outcome = process::capture(
                process::command(program[0], tree)
                    .args(&program[1..])
                    .args(words),
                120,
            )?;
            let actual = String::from_iter(
                Sha256::digest(&outcome.stdout)
                    .iter()
                    .map(|byte| format!("{byte:02x}")),
            );
            Ok((!outcome.succeeded() || !actual.starts_with(digest)).then(|| words.join(" ")))
        });
    let wrong: Vec<String> = results
        .filter_map(Result::transpose)
        .collect::<Result<_>>()?;
    for command in &wrong {
        println!("differs: {command}");
    }
    println!(
        "{manifest}: {} passed, {} failed",
        runs.len() - wrong.len(),
        wrong.len()
    );
    ensure!(wrong.is_empty(), "some runs on {tree} differ");
    Ok(())
}
