//! Benchmarks of compiling, with the toolchain that `PDP11_TOOLCHAIN` or `PATH` gives.

use std::cell::Cell;
use std::fs;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use pdp11_build_helper::Toolchain;

use super::race::{Entrant, Track, empty_directory};
use super::{Bench, script};
use crate::project::{self, Flavour};

/// Copies of the programs' sources, so that one can be edited.
struct Sources {
    /// From the smallest to the largest.
    paths: Vec<Utf8PathBuf>,
    /// A file of their names, for `xargs -0`.
    list: Utf8PathBuf,
    /// The `-I` for the tree's headers.
    headers: String,
}

pub(super) fn run(bench: &Bench, manifest: Option<&Utf8Path>) -> Result<()> {
    let manifest = manifest.context("the compile part needs --tree and --manifest")?;
    let sources = Sources::copy(bench, manifest)?;
    drivers(bench, &sources)?;
    build_script(bench, &sources)
}

impl Sources {
    fn copy(bench: &Bench, manifest: &Utf8Path) -> Result<Self> {
        let text =
            fs::read_to_string(manifest).with_context(|| format!("can't read {manifest}"))?;
        let (mut sized, mut list) = (Vec::new(), String::new());
        for name in text.split_whitespace().filter(|word| word.ends_with(".c")) {
            let source =
                fs::read(bench.tree.join(name)).with_context(|| format!("can't read {name}"))?;
            let path = bench.scratch.join("sources").join(name);
            project::write_file(&path, &source)?;
            list += &format!("{path}\0");
            sized.push((source.len(), path));
        }
        ensure!(!sized.is_empty(), "{manifest} names no .c file");
        sized.sort();
        fs::write(bench.scratch.join("source-list"), list)?;
        Ok(Self {
            paths: sized.into_iter().map(|(_, path)| path).collect(),
            list: bench.scratch.join("source-list"),
            headers: format!("-I{}/usr/include", bench.tree),
        })
    }
}

fn drivers(bench: &Bench, sources: &Sources) -> Result<()> {
    let ours = project::build_driver(Flavour::Installed)?;
    let peer = std::path::absolute(Toolchain::find()?.prefix())?.join("bin/pdp11-cc");
    let peer = Utf8PathBuf::try_from(peer)?;
    let flags = ["-O", "-c", &sources.headers];
    let files = sources.paths.iter().map(|path| path.as_str());
    let each = |label, processes, program: &[&str]| {
        let words = ["xargs", "-0", "-n1", processes].into_iter();
        Entrant::new(label, words.chain(program.iter().copied()).chain(flags))
            .reading(&sources.list)
    };
    let all_at_once = [ours.as_str(), "cc", "-j2"]
        .into_iter()
        .chain(flags)
        .chain(files);
    let entrants = [
        Entrant::new("cargo pdp11 cc -j2", all_at_once),
        each("pdp11-cc, in turn", "-P1", &[peer.as_str()]),
        each("pdp11-cc, xargs -P2", "-P2", &[peer.as_str()]),
        each("cargo pdp11 cc, xargs -P2", "-P2", &[ours.as_str(), "cc"]),
    ];
    let out = bench.scratch.join("objects");
    let track = Track {
        directory: &out,
        rounds: bench.rounds,
        prepare: &|| empty_directory(&out),
    };
    let objects = |entrant| -> Result<Vec<Vec<u8>>> {
        track.run_once(entrant)?;
        let names = sources.paths.iter().filter_map(|path| path.file_name());
        let read =
            |name| fs::read(out.join(name).with_extension("o")).context("an object is missing");
        names.map(read).collect()
    };
    ensure!(
        objects(&entrants[0])? == objects(&entrants[1])?,
        "the objects are not the same"
    );
    track.race(
        &format!("Compiling {} files with -O", sources.paths.len()),
        &entrants,
    )
}

fn build_script(bench: &Bench, sources: &Sources) -> Result<()> {
    let [cold, warm] = ["cold", "warm"].map(|name| bench.scratch.join(name));
    let entrant = |label, out_dir| -> Result<Entrant> {
        let mut words = script::words(&bench.scratch.join("sources"), out_dir, 2)?;
        words.extend(["--compile", "--", &sources.headers].map(String::from));
        Ok(Entrant::new(label, words).reading(&sources.list))
    };
    let entrants = [entrant("after one edit", &warm)?, entrant("cold", &cold)?];
    let edited = &sources.paths[sources.paths.len() / 2];
    let (original, edits) = (fs::read(edited)?, Cell::new(0));
    let track = Track {
        directory: &bench.scratch,
        rounds: bench.rounds,
        prepare: &|| {
            let addition = format!("int e{};\n", edits.replace(edits.get() + 1));
            fs::write(edited, [&original, addition.as_bytes()].concat())?;
            empty_directory(&cold)
        },
    };
    track.run_once(&entrants[0])?;
    track.race(
        "The unoptimised helper; the edited file is of median size",
        &entrants,
    )?;
    Ok(())
}
