//! `cargo xtask install`: a toolchain tree that can be moved anywhere.
//!
//! Everything is first staged in a temporary directory inside the prefix, and then renamed into
//! place, so a failure leaves the old tree as it was.

mod headers;
mod transaction;

use std::fs;

use anyhow::{Context, Result};
use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use pdp11_cpp::Universe;

use crate::project::{self, Flavour};
use transaction::Transaction;

const GENERATED: [(&str, &str); 4] = [
    ("man", "share/man/man1/pdp11-cpp.1"),
    ("bash", "share/bash-completion/completions/pdp11-cpp"),
    ("zsh", "share/zsh/site-functions/_pdp11-cpp"),
    ("fish", "share/fish/vendor_completions.d/pdp11-cpp.fish"),
];

/// Install the binary, the headers, the man page and completions; DESTDIR is honoured
#[derive(clap::Args)]
pub struct Arguments {
    /// Where bin, include and share go
    #[arg(long, value_name = "DIR")]
    prefix: Utf8PathBuf,
    /// Import a real /usr/include in place of a universe's built-in headers; repeatable
    #[arg(long, value_name = "UNIVERSE=DIR", value_parser = import)]
    headers: Vec<(Universe, Utf8PathBuf)>,
    /// Install this binary, and not a fresh build
    #[arg(long, value_name = "EXE")]
    binary: Option<String>,
}

fn import(text: &str) -> Result<(Universe, Utf8PathBuf)> {
    let (universe, directory) = text.split_once('=').context("give UNIVERSE=DIR")?;
    anyhow::ensure!(
        Utf8Path::new(directory).is_dir(),
        "{directory} is not a directory"
    );
    Ok((universe.parse()?, directory.into()))
}

/// Runs the command.
pub fn run(arguments: &Arguments) -> Result<()> {
    let binary = project::named_or_built(arguments.binary.as_deref(), Flavour::Installed)?;
    let prefix = under_destdir(&arguments.prefix)?;
    let mut transaction = Transaction::begin(&prefix)?;

    let mut before = pdp11_cpp::Options::default();
    before.system_headers = pdp11_cpp::SystemHeaders::Toolchain(prefix.clone().into());
    let flat = prefix.join("include");
    if before.search_dirs()[0] == flat && flat.join("stdio.h").exists() {
        eprintln!(
            "warning: {flat}/<universe> now comes before the headers in {flat}; import those with --headers to go on using them"
        );
    }
    headers::stage(&mut transaction, &arguments.headers)?;
    for (what, path) in GENERATED {
        let shell = xshell::Shell::new()?;
        let text = xshell::cmd!(shell, "{binary} --generate {what}")
            .output()?
            .stdout;
        fs::write(transaction.stage(path)?, text)?;
    }
    let name = format!("bin/pdp11-cpp{}", std::env::consts::EXE_SUFFIX);
    fs::copy(&binary, transaction.stage(&name)?).with_context(|| format!("can't copy {binary}"))?;

    transaction.commit()?;
    println!("installed {}", prefix.join(name));
    Ok(())
}

fn under_destdir(prefix: &Utf8Path) -> Result<Utf8PathBuf> {
    let prefix = camino::absolute_utf8(prefix)?;
    let Some(destdir) = std::env::var_os("DESTDIR").filter(|value| !value.is_empty()) else {
        return Ok(prefix);
    };
    let mut inside = Utf8PathBuf::new();
    for component in prefix.components() {
        match component {
            Utf8Component::Normal(name) => inside.push(name),
            Utf8Component::ParentDir => _ = inside.pop(),
            _ => {}
        }
    }
    Ok(Utf8PathBuf::try_from(std::path::absolute(destdir)?)?.join(inside))
}
