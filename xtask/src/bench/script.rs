//! A build script, as a process that can be timed. `cargo xtask` is unoptimised, as a script is.

use std::io;

use anyhow::{Result, bail};
use camino::{Utf8Path, Utf8PathBuf};

/// The words that run [`run`] as Cargo would, for a crate at `root`. Its arguments follow them.
pub fn words(root: &Utf8Path, out_dir: &Utf8Path, jobs: u8) -> Result<Vec<String>> {
    Ok(vec![
        "env".into(),
        format!("CARGO_MANIFEST_DIR={root}"),
        format!("OUT_DIR={out_dir}"),
        format!("NUM_JOBS={jobs}"),
        Utf8PathBuf::try_from(std::env::current_exe()?)?.into(),
        "measure".into(),
        "build-script".into(),
    ])
}

/// Preprocesses or compiles the files that standard input names.
pub fn run(compile: bool, flags: &[String]) -> Result<()> {
    let mut build = pdp11_build_helper::Build::new();
    for flag in flags {
        match flag.split_at_checked(2) {
            Some(("-I", directory)) => build.include(directory),
            Some(("-D", definition)) => build.define(definition, None),
            _ => bail!("the helper takes no {flag}"),
        };
    }
    build.files(io::read_to_string(io::stdin())?.split_terminator('\0'));
    if compile {
        build.optimize(true).try_compile_intermediates()?;
    } else {
        build.try_preprocess()?;
    }
    Ok(())
}
