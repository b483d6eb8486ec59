//! `cargo xtask rebuild`: builds a vintage system's programs, and compares them with those it shipped.
//!
//! A manifest is tab-separated, with a heading. Each row has the path of a shipped program and the
//! arguments that `cc` was given for it. All paths are from the tree's root.

use std::fs;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use indicatif::{ParallelProgressIterator, ProgressBar};
use rayon::prelude::*;

use crate::process;
use crate::project::{self, Flavour};

/// Check that `cargo pdp11 cc` makes a vintage tree's programs byte for byte as they were shipped
#[derive(clap::Args)]
pub struct Arguments {
    /// The list of programs: a heading, then a shipped file and cc's arguments, with a tab between
    manifest: Utf8PathBuf,
    /// The system's root, which is also the sysroot; nothing is written in it
    tree: Utf8PathBuf,
    /// The universe to build for
    #[arg(long, default_value = "v7")]
    universe: String,
    /// The dialect to preprocess in
    #[arg(long, default_value = "v7")]
    dialect: String,
    /// Run this cargo-pdp11, and not a fresh build
    #[arg(long, value_name = "EXE")]
    binary: Option<String>,
}

/// Runs the command.
pub fn run(arguments: &Arguments) -> Result<()> {
    let manifest = &arguments.manifest;
    let text = fs::read_to_string(manifest).with_context(|| format!("can't read {manifest}"))?;
    let rows = text.lines().skip(1).filter(|row| !row.is_empty());
    let rows = rows.map(|row| {
        row.split_once('\t')
            .with_context(|| format!("{manifest}: `{row}` has no tab"))
    });
    let rows: Vec<_> = rows.collect::<Result<_>>()?;
    ensure!(!rows.is_empty(), "{manifest} lists no program");
    ensure!(
        arguments.tree.is_dir(),
        "{} is not a directory",
        arguments.tree
    );
    let driver = match &arguments.binary {
        Some(name) => process::find_program(name)?,
        None => project::build_driver(Flavour::Release)?,
    };

    let progress = ProgressBar::new(rows.len() as u64);
    let failures = rows
        .par_iter()
        .progress_with(progress)
        .filter_map(|(shipped, words)| {
            let error = check(arguments, &driver, shipped, words).err()?;
            Some(format!("{shipped}: {error:#}"))
        });
    let failures: Vec<_> = failures.collect();
    for failure in &failures {
        println!("{failure}");
    }
    println!(
        "{} of {} programs are the same as shipped",
        rows.len() - failures.len(),
        rows.len()
    );
    ensure!(failures.is_empty(), "some programs differ");
    Ok(())
}

fn check(arguments: &Arguments, driver: &Utf8Path, shipped: &str, words: &str) -> Result<()> {
    let tree = camino::absolute_utf8(&arguments.tree)?;
    let expected = fs::read(tree.join(shipped)).context("can't read it")?;
    let (_guard, scratch) = project::scratch_in(std::path::absolute(std::env::temp_dir())?)?;
    let output = scratch.join("a.out");
    let mut command = process::command(driver, &tree);
    // The driver runs in the tree, where a relative path would name something else.
    if let Some(toolchain) = std::env::var_os("PDP11_TOOLCHAIN").filter(|path| !path.is_empty()) {
        command.env("PDP11_TOOLCHAIN", std::path::absolute(toolchain)?);
    }
    command.args([
        "cc",
        "--universe",
        &arguments.universe,
        "--dialect",
        &arguments.dialect,
    ]);
    command
        .args(["--sysroot", tree.as_str(), "-o", output.as_str()])
        .args(words.split_whitespace());
    let outcome = process::capture(&mut command, 300)?;
    ensure!(
        outcome.succeeded(),
        "the build failed: {}",
        outcome.complaint()
    );
    let actual = fs::read(output).context("the build made no program")?;
    let same = actual
        .iter()
        .zip(&expected)
        .take_while(|(ours, theirs)| ours == theirs)
        .count();
    ensure!(
        actual == expected,
        "it differs from byte {same}; ours has {} bytes, and the shipped one {}",
        actual.len(),
        expected.len()
    );
    Ok(())
}
