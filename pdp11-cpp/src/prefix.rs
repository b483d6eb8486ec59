//! Tells a PDP-11 tree from a prefix that holds the host's software.
//!
//! A prefix is a directory with `bin`, `include` and `lib`. Each test looks at what is in it, and
//! none at where it is. The cheapest tests come first, since they run each time the command starts.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

/// The first pass of the PDP-11 C compiler, and its driver.
const COMPILERS: [&str; 2] = ["pdp11-c0", "pdp11-cc"];

/// `PREFIX`, where a program's real path is `PREFIX/bin/NAME`.
pub fn toolchain_prefix(real_path: &Path) -> Option<&Path> {
    real_path
        .parent()
        .filter(|bin| bin.ends_with("bin"))?
        .parent()
}

/// The tree that holds the PDP-11 compiler in `PREFIX/bin`, if there is one.
///
/// That is `prefix` itself, unless the compiler is a link into another tree, as it is once the C
/// toolchain has been installed. Then it is that tree's real path.
pub fn compiler_tree(prefix: &Path) -> Option<PathBuf> {
    COMPILERS.iter().find_map(|name| {
        let program = prefix.join("bin").join(name);
        let program = program.with_extension(std::env::consts::EXE_EXTENSION);
        if !program.symlink_metadata().ok()?.is_symlink() {
            return Some(prefix.to_owned());
        }
        let real = program.canonicalize().ok()?;
        let other = toolchain_prefix(&real).filter(|tree| tree.join("include").is_dir());
        let other = other.filter(|tree| prefix.canonicalize().is_ok_and(|own| own != *tree));
        Some(other.unwrap_or(prefix).to_owned())
    })
}

/// Whether the files directly in `PREFIX/include` are for the PDP-11.
///
/// They are if `bin` holds only PDP-11 tools and `lib` only archives and objects; either may be
/// absent. Where other software shares the prefix, it takes a `stdio.h` that is a vintage one, or
/// that has a PDP-11 compiler beside it.
pub fn has_pdp11_headers(prefix: &Path) -> bool {
    let include = prefix.join("include");
    let stdio = include.join("stdio.h");
    if !stdio.is_file() {
        return include.is_dir()
            && has_only_pdp11_tools(prefix)
            && names_in(&prefix.join("lib")).all(|name| has_extension(&name, &["a", "o"]))
            && !has_modern_c_library(&include);
    }
    !has_modern_c_library(&include)
        && (compiler_tree(prefix).is_some_and(|tree| tree == prefix)
            || has_only_pdp11_tools(prefix)
            || fs::read(stdio).is_ok_and(|text| contains(&text, "_iob")))
}

/// Whether `DIRECTORY/include` holds the host's headers, as in `/usr` or a conda environment.
///
/// A project has an `include` too, and may have a `bin`, so this takes positive evidence.
pub(crate) fn has_host_headers(directory: &Path) -> bool {
    const BUILD_FILES: [&str; 7] = [
        "Makefile",
        "makefile",
        "GNUmakefile",
        "Cargo.toml",
        "CMakeLists.txt",
        "build.ninja",
        "meson.build",
    ];
    let has = |name: &str| directory.join(name).exists();
    has_modern_c_library(&directory.join("include"))
        || has("conda-meta")
        || has_host_software(directory)
            && !has("include/stdio.h")
            && !BUILD_FILES.into_iter().any(has)
}

/// Whether there is a file anywhere below a directory. Empty folders are not a set of headers.
pub(crate) fn holds_a_file(directory: &Path) -> bool {
    let mut entries = fs::read_dir(directory).into_iter().flatten().flatten();
    entries.any(|entry| {
        !entry.file_type().is_ok_and(|kind| kind.is_dir()) || holds_a_file(&entry.path())
    })
}

/// Every modern C library has a `stdint.h`. One that was written for the PDP-11 defines types, but
/// none of 64 bits.
fn has_modern_c_library(include: &Path) -> bool {
    fs::read(include.join("stdint.h"))
        .is_ok_and(|text| contains(&text, "64") || !contains(&text, "_t"))
}

fn has_only_pdp11_tools(prefix: &Path) -> bool {
    names_in(&prefix.join("bin")).all(|name| is_pdp11_tool(&name))
}

fn is_pdp11_tool(name: &Path) -> bool {
    contains(name.as_os_str().as_encoded_bytes(), "pdp11")
}

/// Whether there are shared libraries, or several programs for the host.
fn has_host_software(prefix: &Path) -> bool {
    let bin = prefix.join("bin");
    let mut programs =
        names_in(&bin).filter(|name| !is_pdp11_tool(name) && is_host_program(&bin.join(name)));
    programs.nth(1).is_some()
        || names_in(&prefix.join("lib")).any(|name| has_extension(&name, &["so", "dylib"]))
}

fn is_host_program(path: &Path) -> bool {
    // These begin ELF, Mach-O, universal Mach-O and Windows programs.
    const MAGIC: [&[u8]; 4] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ"];
    let mut start = [0; 4];
    path.is_file()
        && File::open(path).is_ok_and(|mut file| file.read_exact(&mut start).is_ok())
        && MAGIC.iter().any(|magic| start.starts_with(magic))
}

/// The names in a directory, without hidden ones. A directory that can't be read has none.
fn names_in(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    entries
        .map(|entry| entry.file_name())
        .filter(|name| !name.as_encoded_bytes().starts_with(b"."))
        .map(PathBuf::from)
}

fn has_extension(name: &Path, extensions: &[&str]) -> bool {
    let extension = name.extension().and_then(OsStr::to_str);
    extension.is_some_and(|extension| extensions.contains(&extension))
}

fn contains(text: &[u8], part: &str) -> bool {
    text.windows(part.len()).any(|here| here == part.as_bytes())
}
