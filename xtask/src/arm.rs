//! `cargo xtask arm`: builds for 64-bit ARM Linux, and runs the checks under `qemu-aarch64`.
//!
//! Emulated time means nothing, so the scanners are compared by the instructions that they execute.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use crate::bench::{dense, inputs};
use crate::{corpus, golden, process, project};

const TARGET: &str = "aarch64-unknown-linux-gnu";
const LINKER: &str = "aarch64-linux-gnu-gcc";
const EMULATOR: &str = "qemu-aarch64";

/// The size of an input whose instructions are counted. The emulator logs each one.
const SAMPLE_BYTES: usize = 200_000;

/// Cross-build for aarch64, and run the unit tests, the cases and any corpora under qemu-user
#[derive(clap::Args)]
pub struct Arguments {
    /// Also check a vintage tree against a manifest of digests; repeatable
    #[arg(long, num_args = 2, value_names = ["MANIFEST", "TREE"])]
    corpus: Vec<Utf8PathBuf>,
    /// Build with the Rust whose cargo and rustc are in DIR/bin, if the usual one lacks the target
    #[arg(long, value_name = "DIR")]
    rust: Option<Utf8PathBuf>,
}

/// Runs the command.
pub fn run(arguments: &Arguments) -> Result<()> {
    let emulator = process::find_program(EMULATOR).context("install qemu-user")?;
    process::find_program(LINKER).context("install gcc-aarch64-linux-gnu")?;
    let rust = arguments
        .rust
        .as_ref()
        .map(camino::absolute_utf8)
        .transpose()?;
    let rust = rust.as_deref();

    let tests = cargo(rust, &["test", "--lib"])
        .status()
        .context("can't run cargo")?;
    ensure!(
        tests.success(),
        "the unit tests failed, or Rust lacks the target: `rustup target add {TARGET}` adds it"
    );
    let binary = project::executable_from(cargo(
        rust,
        &[
            "build",
            "--release",
            "--bin=pdp11-cpp",
            project::JSON_MESSAGES,
        ],
    ))?;
    let library = project::executable_from(cargo(
        rust,
        &[
            "build",
            "--release",
            "--example=library",
            project::JSON_MESSAGES,
        ],
    ))?;

    let (_guard, scratch) = project::scratch_in(std::env::temp_dir())?;
    let emulated = [emulator.as_str(), binary.as_str()];
    golden::check_all(&golden::cases("")?, |case| case.check_with(&emulated))?;
    let dense = dense::nested_calls();
    let end = dense[..SAMPLE_BYTES / 10]
        .rfind('\n')
        .map_or(0, |newline| newline + 1);
    let mut samples = vec![(
        "dense macro calls".to_owned(),
        dense.as_bytes()[..end].to_vec(),
    )];
    for pair in arguments.corpus.chunks(2) {
        corpus::check(&emulated, &pair[0], &pair[1])?;
        samples.push((format!("C from {}", pair[1]), sample_of(&pair[1])?));
    }

    let count = |text: &[u8], settings: &[&str]| {
        fs::write(scratch.join("input.c"), text)?;
        count_instructions(
            process::command(&emulator, &scratch)
                .args([library.as_str(), "input.c"])
                .args(settings),
        )
    };
    let start_up = count(b"", &[])?;
    println!("Instructions for each byte of input, without the {start_up} of an empty run:");
    println!(
        "{:>8} {:>8} {:>7} {:>8}",
        "vector", "scalar", "ratio", "bytes"
    );
    for (title, text) in samples {
        let per_byte = |total: usize| total.saturating_sub(start_up) as f64 / text.len() as f64;
        let (vector, scalar) = (
            per_byte(count(&text, &[])?),
            per_byte(count(&text, &["portable"])?),
        );
        println!(
            "{vector:>8.1} {scalar:>8.1} {:>7.2} {:>8}  {title}",
            scalar / vector,
            text.len()
        );
    }
    Ok(())
}

/// Cargo, set up for `pdp11-cpp` on the target. Static programs need no ARM libraries to run.
fn cargo(rust: Option<&Utf8Path>, words: &[&str]) -> Command {
    let mut command = rust.map_or_else(project::cargo, |rust| {
        let mut command = Command::new(rust.join("bin/cargo"));
        command.env("RUSTC", rust.join("bin/rustc"));
        command
    });
    command.current_dir(project::root()).args(words);
    // A folder of its own keeps another Rust from rebuilding the host's artefacts.
    command.args([
        "--locked",
        "--package=pdp11-cpp",
        "--target",
        TARGET,
        "--target-dir=target/arm",
    ]);
    for (name, value) in [
        ("LINKER", LINKER),
        ("RUNNER", EMULATOR),
        ("RUSTFLAGS", "-Ctarget-feature=+crt-static"),
    ] {
        command.env(
            format!("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_{name}"),
            value,
        );
    }
    command.env_remove("RUSTFLAGS");
    command
}

/// Whole files from all over a tree, without their directives.
fn sample_of(tree: &Utf8Path) -> Result<Vec<u8>> {
    let mut files = project::c_files(tree)?;
    fastrand::Rng::with_seed(1979).shuffle(&mut files);
    let mut text = inputs::PRELUDE.as_bytes().to_vec();
    while let Some(file) = files.pop().filter(|_| text.len() < SAMPLE_BYTES) {
        text.extend(inputs::without_directives(&fs::read(tree.join_os(file))?));
    }
    Ok(text)
}

/// Has the emulator translate one instruction at a time, and counts the lines that it logs.
fn count_instructions(emulator: &mut Command) -> Result<usize> {
    // The setting was renamed in QEMU 8.1.
    emulator.envs([
        ("QEMU_SINGLESTEP", "1"),
        ("QEMU_ONE_INSN_PER_TB", "1"),
        ("QEMU_LOG", "exec,nochain"),
    ]);
    let mut child = emulator
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()?;
    let mut count = 0;
    for line in BufReader::new(child.stderr.take().expect("it is piped")).split(b'\n') {
        count += usize::from(line?.starts_with(b"Trace "));
    }
    ensure!(
        child.wait()?.success(),
        "the sample could not be preprocessed"
    );
    ensure!(count > 0, "{EMULATOR} logged no instruction");
    Ok(count)
}
