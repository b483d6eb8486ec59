//! Compiling guest code for the host.
//!
//! gcc and clang read some K&R C in another way than the PDP-11's compiler does, and say nothing.
//! So each preprocessed file is translated, token by token, into C that means the same to them.
//! What has no translation is refused.

mod arguments;
mod constants;
mod declarations;
mod draft;
mod initialisers;
mod library;
mod operators;
mod print;
mod truncation;
mod unit;

use std::path::{Path, PathBuf};

use pdp11_cpp::Universe;
use pdp11_cpp::internal::Destination;

use crate::cargo::Cargo;
use crate::error::exit;
use crate::{Build, Error};
use draft::Draft;
use library::Library;
use unit::{Source, Unit};

/// What makes gcc and clang read K&R C as a PDP-11 compiler did, as far as flags can.
const FLAGS: [&str; 9] = [
    "-std=gnu89",
    "-fno-asm",
    "-ffreestanding",
    "-fcommon",
    "-fwrapv",
    "-fsigned-char",
    "-fno-strict-aliasing",
    "-fno-delete-null-pointer-checks",
    "-w",
];

/// Clang makes errors of these even under `-w`. A compiler passes over those that it lacks.
const CLANG_FLAGS: [&str; 6] = [
    "-Wno-return-type",
    "-Wno-int-conversion",
    "-Wno-implicit-int",
    "-Wno-implicit-function-declaration",
    "-Wno-incompatible-pointer-types",
    "-Wno-incompatible-function-pointer-types",
];

impl Build {
    /// Preprocesses the sources, and gives a [`cc::Build`] that holds the C ones, so that guest
    /// logic can be tested natively. On failure it prints the error and exits.
    ///
    /// It needs gcc or clang. The code acts as on the PDP-11, except that types have the host's
    /// widths. What can't, such as `<varargs.h>` or `ioctl`, is refused with its place.
    ///
    /// ```no_run
    /// pdp11_build_helper::Build::new().file("guest/cksum.c").host_build().compile("guest");
    /// ```
    pub fn host_build(&self) -> cc::Build {
        self.try_host_build().unwrap_or_else(exit)
    }

    /// As [`host_build`](Self::host_build), but gives the error.
    pub fn try_host_build(&self) -> Result<cc::Build, Error> {
        let mut mapped = self.clone();
        mapped.options.source_map = true;
        let (outputs, options) = mapped.preprocess_with_reports()?;
        let (mut sources, mut paths) = (Vec::new(), Vec::new());
        for (source, (path, report)) in self.files.iter().zip(outputs) {
            let is_assembler = source
                .extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case("s"));
            if let Some(map) = report.source_map.filter(|_| !is_assembler) {
                let text = std::fs::read(&path).map_err(|cause| {
                    file_error(pdp11_cpp::Error::Read {
                        path: path.clone(),
                        cause,
                    })
                })?;
                sources.push(Source::new(text, map));
                paths.push(path);
            }
        }

        let mut host = self.compiler();
        let translation = translate(
            &sources,
            options.universe,
            self.flags.allow_truncation,
            &mut Cargo::new(self.cargo_metadata),
        )?;
        for (path, text) in paths.iter().zip(translation.texts) {
            host.file(write(path, "pdp11-host.i", &text)?);
        }
        if let Some(runtime) = translation.runtime {
            host.file(write(&paths[0], "pdp11-runtime.c", runtime.as_bytes())?);
        }
        Ok(host)
    }

    fn compiler(&self) -> cc::Build {
        let mut host = cc::Build::new();
        // Old code leans on much that an optimiser may assume never happens.
        host.flags(FLAGS)
            .flags(CLANG_FLAGS)
            .warnings(false)
            .opt_level(0);
        if let Some(out_dir) = &self.out_dir {
            host.out_dir(out_dir);
        }
        if let Some(print) = self.cargo_metadata {
            host.cargo_metadata(print);
        }
        host
    }
}

struct Translation {
    texts: Vec<Vec<u8>>,
    runtime: Option<String>,
}

fn translate(
    sources: &[Source],
    universe: Universe,
    allows_truncation: bool,
    cargo: &mut Cargo,
) -> Result<Translation, Error> {
    // These systems' own compiler has long names, and no `=+`.
    let is_late = matches!(universe, Universe::Bsd210 | Universe::Bsd211);
    let units = Vec::from_iter(sources.iter().map(Unit::new));
    let mut library = Library::new(&units, universe);
    let longest_calls = arguments::longest_calls(&units);
    let mut errors = if is_late || allows_truncation {
        Vec::new()
    } else {
        truncation::clashes(&units)
    };
    let spellings = allows_truncation.then(|| truncation::spellings(&units));
    let mut texts = Vec::new();
    for unit in &units {
        let mut draft = Draft::new(unit);
        operators::translate(unit, &mut draft, is_late);
        constants::translate(unit, &mut draft, &initialisers::strings_in_arrays(unit));
        library.bind(unit, &mut draft);
        declarations::translate(unit, &mut draft, is_late);
        if let Some(spellings) = &spellings {
            truncation::merge(unit, &mut draft, spellings);
        }
        arguments::check(unit, &mut draft, &longest_calls);
        texts.push(print::text(unit, &draft));
        draft
            .warnings
            .iter()
            .for_each(|warning| cargo.warn(warning));
        errors.append(&mut draft.errors);
    }
    if !errors.is_empty() {
        return Err(Error::NotForHost(errors));
    }
    let runtime = library.runtime();
    Ok(Translation { texts, runtime })
}

/// Writes a file beside an output, with another extension.
fn write(output: &Path, extension: &str, text: &[u8]) -> Result<PathBuf, Error> {
    let path = output.with_extension(extension);
    let staged = Destination::stage(&path, text, false);
    staged
        .and_then(|staged| staged.commit(true))
        .map_err(file_error)?;
    Ok(path)
}

fn file_error(error: pdp11_cpp::Error) -> Error {
    let (diagnostics, files) = (Vec::new(), vec![error]);
    Error::Sources { diagnostics, files }
}
