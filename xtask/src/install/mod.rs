//! `cargo xtask install`: a toolchain tree that can be moved anywhere.
//!
//! An install reads the prefix and its `record`, and then `programs`, `toolchain` and `headers` say
//! what belongs there. `tree` lets them change only what an install wrote, `plan` collects those
//! changes, and `transaction` makes them all or none.

mod disk;
mod headers;
mod layout;
mod migrate;
mod plan;
mod programs;
mod record;
mod source;
mod toolchain;
mod transaction;
mod tree;

use std::fs;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use pdp11_cpp::Universe;

use crate::process;
use crate::project::{self, Flavour};
use headers::Folder;
use layout::Layout;
use plan::Plan;
use programs::{Program, ProgramKind};
use source::Imports;
use toolchain::Toolchain;
use tree::Tree;

/// Install the programs, the headers, man pages and completions; DESTDIR is honoured
#[derive(clap::Args)]
pub struct Arguments {
    /// Where bin, include and share go
    #[arg(long, value_name = "DIR")]
    prefix: Utf8PathBuf,
    /// Copy this PDP-11 toolchain's passes, libraries and headers into the tree
    #[arg(long, value_name = "DIR")]
    toolchain: Option<Utf8PathBuf>,
    /// Import a real /usr/include in place of a universe's built-in headers; repeatable
    #[arg(long, value_name = "UNIVERSE=DIR", value_parser = import)]
    headers: Vec<(Universe, Utf8PathBuf)>,
    /// Install this pdp11-cpp, and not a fresh build
    #[arg(long, value_name = "EXE")]
    binary: Option<String>,
    /// Install this cargo-pdp11; with --binary, the default is the one beside that, if any
    #[arg(long, value_name = "EXE")]
    cargo_binary: Option<String>,
}

fn import(text: &str) -> Result<(Universe, Utf8PathBuf)> {
    let (universe, directory) = text.split_once('=').context("give UNIVERSE=DIR")?;
    ensure!(
        Utf8Path::new(directory).is_dir(),
        "{directory} is not a directory"
    );
    Ok((universe.parse()?, directory.into()))
}

/// Runs the command.
pub fn run(arguments: &Arguments) -> Result<()> {
    let toolchain = arguments
        .toolchain
        .as_deref()
        .map(Toolchain::read)
        .transpose()?;
    let programs = programs(arguments)?;
    let prefix = under_destdir(&arguments.prefix)?;
    fs::create_dir_all(&prefix).with_context(|| format!("can't make {prefix}"))?;
    let real_prefix = prefix.canonicalize_utf8()?;
    install(
        &real_prefix,
        &programs,
        toolchain.as_ref(),
        &arguments.headers,
    )?;
    if !programs
        .iter()
        .any(|program| program.kind == ProgramKind::Driver)
    {
        println!(
            "left out cargo-pdp11, as there is none beside --binary; --cargo-binary names one"
        );
    }
    for program in programs {
        println!(
            "installed {}",
            prefix.join("bin").join(program.kind.file_name())
        );
    }
    Ok(())
}

/// With `--binary` nothing is built, unless a toolchain would be left without its driver.
fn programs(arguments: &Arguments) -> Result<Vec<Program>> {
    let binary = project::named_or_built(arguments.binary.as_deref(), Flavour::Installed)?;
    let beside = binary.with_file_name(ProgramKind::Driver.file_name());
    let mut programs = vec![Program {
        kind: ProgramKind::Preprocessor,
        binary,
    }];
    let binary = match (&arguments.cargo_binary, &arguments.binary) {
        (Some(name), _) => process::find_program(name)?,
        (None, Some(_)) if beside.is_file() => beside,
        (None, Some(_)) if arguments.toolchain.is_none() => return Ok(programs),
        (None, _) => project::build_driver(Flavour::Installed)?,
    };
    programs.push(Program {
        kind: ProgramKind::Driver,
        binary,
    });
    Ok(programs)
}

fn install(
    prefix: &Utf8Path,
    programs: &[Program],
    toolchain: Option<&Toolchain>,
    headers: &[(Universe, Utf8PathBuf)],
) -> Result<()> {
    let _lock = transaction::begin(prefix)?;
    let named_imports = read_imports(prefix, headers)?;
    let layout = Layout::of(prefix)?;
    if let Some(other) = layout.outside_tree() {
        eprintln!(
            "warning: the compiler in {prefix}/bin belongs to {other}, whose driver keeps its own preprocessor; to change that, give --prefix {other}"
        );
    }
    if let Some(inner) = layout.inner_tree().map(|inner| prefix.join(inner))
        && inner.join(record::PATH).exists()
    {
        // The inner tree was once the prefix of an install, whose sets would hide its headers.
        install(&inner, programs, None, &[])?;
    }

    let mut plan = Plan::new(prefix);
    let (record, mut imports) = migrate::read_record(&mut plan)?;
    let mut tree = Tree::new(plan, record);
    let flat = match toolchain {
        Some(toolchain) => {
            toolchain.install(&mut tree)?;
            imports.extend(toolchain.imports.clone());
            Some(toolchain.headers.clone())
        }
        None => layout.flat_headers()?,
    };
    imports.extend(named_imports);
    for &universe in Universe::ALL {
        let folder = Folder::read(&tree, universe)?;
        match imports.remove(&universe) {
            Some(files) => folder.import(&mut tree, files)?,
            None => folder.refresh(&mut tree, flat.as_ref())?,
        }
        layout.link_headers(&mut tree, universe)?;
    }
    for program in programs {
        program.install(&mut tree, &layout)?;
    }
    tree.commit()
}

fn read_imports(prefix: &Utf8Path, headers: &[(Universe, Utf8PathBuf)]) -> Result<Imports> {
    let mut imports = Imports::new();
    for (universe, directory) in headers {
        let files = if directory.canonicalize_utf8()? == prefix.join("include") {
            source::read_flat(directory)?
        } else {
            source::read_all(directory)?
        };
        ensure!(!files.is_empty(), "{directory} has no headers");
        imports.insert(*universe, files);
    }
    Ok(imports)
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
