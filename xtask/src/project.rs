//! The checkout, and building its binary.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

/// The root of the checkout.
pub fn root() -> &'static Utf8Path {
    let xtask = Utf8Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().expect("xtask is a folder of the workspace")
}

/// The Cargo that is running us.
pub fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// How to build the binary.
#[derive(Clone, Copy, PartialEq)]
pub enum Flavour {
    /// Unoptimised, with overflow checks.
    Debug,
    /// As `cargo install` builds it.
    Release,
    /// As `cargo xtask install` builds it: statically linked where the platform allows.
    Installed,
}

/// Builds `pdp11-cpp`, and gives its path.
pub fn build_binary(flavour: Flavour) -> Result<Utf8PathBuf> {
    build("pdp11-cpp", "--bin=pdp11-cpp", flavour)
}

/// Builds `cargo-pdp11`, and gives its path.
pub fn build_driver(flavour: Flavour) -> Result<Utf8PathBuf> {
    let target = [
        "--package=pdp11-build-helper",
        "--features=cli",
        "--bin=cargo-pdp11",
    ];
    build_selected(&target, flavour)
}

/// The binary that `--binary` names, or else a fresh build.
pub fn named_or_built(name: Option<&str>, flavour: Flavour) -> Result<Utf8PathBuf> {
    name.map_or_else(|| build_binary(flavour), crate::process::find_program)
}

/// Builds a target of a package, and gives its path.
pub fn build(package: &str, target: &str, flavour: Flavour) -> Result<Utf8PathBuf> {
    build_selected(&["--package", package, target], flavour)
}

fn build_selected(selection: &[&str], flavour: Flavour) -> Result<Utf8PathBuf> {
    let mut command = cargo();
    command.current_dir(root());
    command
        .args(["rustc", "--locked", JSON_MESSAGES])
        .args(selection);
    command.arg(if flavour == Flavour::Debug {
        "--quiet"
    } else {
        "--release"
    });
    if flavour == Flavour::Installed {
        command.args(static_linking()?);
    }
    executable_from(command)
}

/// The option that makes Cargo name what it builds.
pub(crate) const JSON_MESSAGES: &str = "--message-format=json-render-diagnostics";

/// Runs a Cargo command that has `JSON_MESSAGES`, and gives the program that it built.
pub(crate) fn executable_from(mut command: Command) -> Result<Utf8PathBuf> {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .context("can't run cargo")?;
    ensure!(output.status.success(), "the build failed");
    let messages =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
    let executables = messages
        .flatten()
        .filter_map(|message| Some(message["executable"].as_str()?.into()));
    executables.last().context("cargo named no executable")
}

/// Cargo's arguments for a static binary. Naming the target keeps it apart from the usual one.
fn static_linking() -> Result<Vec<String>> {
    let shell = xshell::Shell::new()?;
    shell.change_dir(root());
    let host = xshell::cmd!(shell, "rustc --print host-tuple").read()?;
    let Some(family) = host
        .strip_suffix("-linux-gnu")
        .or(host.strip_suffix("-linux-musl"))
    else {
        return Ok(Vec::new());
    };
    let musl = format!("{family}-linux-musl");
    let musl_libraries = xshell::cmd!(shell, "rustc --print target-libdir --target {musl}").read();
    // The compiler echoes the bare name of a library that it lacks.
    let static_libc = xshell::cmd!(shell, "cc -print-file-name=libc.a").read();
    let target = if musl_libraries.is_ok_and(|dir| Utf8Path::new(&dir).is_dir()) {
        musl
    } else if static_libc.is_ok_and(|path| Utf8Path::new(&path).is_absolute()) {
        host
    } else {
        eprintln!("note: linking dynamically, as neither musl nor a static C library is installed");
        return Ok(Vec::new());
    };
    // A fixed address leaves a launch nothing to relocate, and no relocations to protect.
    let flags = [
        "-Ctarget-feature=+crt-static",
        "-Crelocation-model=static",
        "-Crelro-level=off",
        "-Cstrip=symbols",
    ];
    let arguments = ["--target", &target, "--"].into_iter().chain(flags);
    Ok(arguments.map(String::from).collect())
}

/// The `.c` files under `tree`, relative to it and in order.
pub fn c_files(tree: &Utf8Path) -> Result<Vec<std::path::PathBuf>> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(tree).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "c") && path.is_file() {
            files.push(path.strip_prefix(tree)?.to_owned());
        }
    }
    ensure!(!files.is_empty(), "{tree} has no .c files");
    Ok(files)
}

/// A directory that is removed when the first of the two is dropped.
pub fn scratch_in(parent: impl AsRef<std::path::Path>) -> Result<(tempfile::TempDir, Utf8PathBuf)> {
    let directory = tempfile::Builder::new()
        .prefix(".pdp11-cpp-")
        .tempdir_in(parent)?;
    let path = Utf8PathBuf::try_from(directory.path().to_owned())?;
    Ok((directory, path))
}

/// Writes a file, and makes the directories above it.
pub fn write_file(path: &Utf8Path, content: impl AsRef<[u8]>) -> Result<()> {
    Ok(xshell::Shell::new()?.write_file(path, content)?)
}
