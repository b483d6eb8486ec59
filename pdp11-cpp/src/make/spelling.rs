//! Spells paths so that make, Ninja and CMake read each as that path and nothing more.
//!
//! Ninja and CMake know few of make's escapes, so one is used only where make would otherwise
//! misread the path.

use std::path::{Component, Path, PathBuf};

use crate::{Error, Options, bytes};

/// Words that make reads as its own at the start of a line, or of a list of prerequisites.
const KEYWORDS: &str = "define else endef endif export ifdef ifeq ifndef ifneq include -include \
                        load -load override private sinclude undefine unexport vpath";

/// Which side of a rule's colon a path is on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Target,
    Prerequisite,
}

/// A path to the same file that means the same to every reader of a depfile.
pub(super) fn unambiguous(options: &Options, path: &Path) -> PathBuf {
    // Ninja and CMake cancel `dir/..` without looking whether `dir` is a link.
    let mut spelled = PathBuf::new();
    for component in path.components() {
        let on_disk = options.on_disk(&spelled);
        if component == Component::ParentDir
            && !spelled.as_os_str().is_empty()
            && let Ok(real) = on_disk.join("..").canonicalize()
            && options
                .on_disk(&cancelled(&spelled.join("..")).join("."))
                .canonicalize()
                .ok()
                .as_ref()
                != Some(&real)
        {
            let here = options.on_disk(Path::new(".")).canonicalize();
            let inside = here.ok().and_then(|here| real.strip_prefix(here).ok());
            spelled = inside
                .filter(|_| path.is_relative())
                .unwrap_or(&real)
                .to_owned();
        } else if component != Component::CurDir {
            spelled.push(component);
        }
    }
    spelled
}

/// The path with each `dir/..` taken out.
fn cancelled(path: &Path) -> PathBuf {
    let mut short = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir && short.file_name().is_some() {
            short.pop();
        } else {
            short.push(component);
        }
    }
    short
}

pub(super) fn unfit(path: &Path) -> Error {
    let path = path.to_owned();
    Error::UnfitForMake { path }
}

/// The path as a word of a rule. A `=` in the first prerequisite is left to the caller.
pub(super) fn word(options: &Options, path: &Path, side: Side) -> Result<Vec<u8>, Error> {
    let name = bytes::from_path(path);
    // Make would take these for a continued line, or for a member of an archive.
    if matches!(name.last(), Some(b'\\' | b')')) || name.iter().any(u8::is_ascii_control) {
        return Err(unfit(path));
    }
    let path = &with_harmless_start(options, path, side)?;
    let name = bytes::from_path(path);
    let is_pattern = matches_other_files(options, path);
    let literal = name.iter().flat_map(|&byte| {
        let escape = is_pattern && b"*?[\\".contains(&byte);
        escape.then_some(b'\\').into_iter().chain([byte])
    });

    let mut text = Vec::with_capacity(name.len());
    let mut backslashes = 0;
    for byte in literal {
        match (byte, side) {
            (b' ' | b'#' | b':', _) | (b'%', Side::Target) | (b'|', Side::Prerequisite) => {
                text.resize(text.len() + backslashes + 1, b'\\');
                text.push(byte);
            }
            (b'$', _) => text.extend(b"$$"),
            // A backslash alone can't hide these two from make's first look at a line.
            (b'=', Side::Target) => text.extend(b"$(strip =)"),
            (b';' | b'=', _) if backslashes > 0 => return Err(unfit(path)),
            (b';', _) => text.extend(b"$(strip \\;)"),
            _ => text.push(byte),
        }
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
    }
    // `&:` would group the targets.
    if side == Side::Target && name.ends_with(b"&") {
        text.push(b' ');
    }
    Ok(text)
}

/// The output as its rule's target. No spelling of `=` or `%` there suits every reader.
pub(super) fn target_word(options: &Options, path: &Path) -> Result<Vec<u8>, Error> {
    let for_make = word(options, path, Side::Target)?;
    if is_for_make_alone(&for_make) && is_ninjas_or_cmakes(options) {
        return word(options, path, Side::Prerequisite);
    }
    Ok(for_make)
}

pub(super) fn is_for_make_alone(target: &[u8]) -> bool {
    target.contains(&b'=') || target.contains(&b'%')
}

/// Whether the working directory is a build directory of Ninja or CMake, so that they read the
/// depfile and make doesn't.
pub(super) fn is_ninjas_or_cmakes(options: &Options) -> bool {
    let has = |name| options.on_disk(Path::new(name)).exists();
    has("CMakeFiles")
        || has("build.ninja") && !["Makefile", "makefile", "GNUmakefile"].into_iter().any(has)
}

/// Respells a path that starts as a home directory, a keyword, an assignment or a special target.
fn with_harmless_start(options: &Options, path: &Path, side: Side) -> Result<PathBuf, Error> {
    let plain = bytes::from_path(path.strip_prefix(".").unwrap_or(path));
    let needs_root = match plain {
        // No user is called `x.o`, and a target has to keep the makefile's spelling if it can.
        [b'~', rest @ ..] => {
            side == Side::Prerequisite || rest.contains(&b'/') || !rest.contains(&b'.')
        }
        [b'.', rest @ ..] => {
            !rest.is_empty()
                && rest
                    .iter()
                    .all(|&byte| byte.is_ascii_uppercase() || byte == b'_')
        }
        _ => false,
    };
    // Make drops a `./` before it looks for those.
    if needs_root {
        return std::path::absolute(options.on_disk(path)).map_err(|_| unfit(path));
    }
    let name = bytes::from_path(path);
    let is_operator = matches!(name, [b'=', ..] | [b'+' | b'?' | b'!', b'=', ..]);
    let is_keyword = KEYWORDS.split(' ').any(|word| word.as_bytes() == name);
    Ok(Path::new(if is_operator || is_keyword { "." } else { "" }).join(path))
}

/// Whether make, which reads a path as a pattern, might find any other file by it. A pattern that
/// matches nothing stands for itself.
fn matches_other_files(options: &Options, path: &Path) -> bool {
    let name = bytes::from_path(path);
    let mut from_bracket = name.iter().skip_while(|&&byte| byte != b'[');
    if !name.contains(&b'*') && !name.contains(&b'?') && !from_bracket.any(|&byte| byte == b']') {
        return false;
    }
    let search = || {
        // The `glob` crate would read these in another way than make does.
        let pattern = path.to_str().filter(|text| {
            !["\\", "[^", "[:", "[.", "[=", "**"]
                .iter()
                .any(|odd| text.contains(odd))
        })?;
        let start = glob::Pattern::escape(options.on_disk(Path::new(".")).to_str()?);
        let mut found = glob::glob(Path::new(&start).join(pattern).to_str()?).ok()?;
        let own = options.on_disk(path).canonicalize().ok();
        Some(found.any(|file| file.is_ok_and(|file| file.canonicalize().ok() != own)))
    };
    search().unwrap_or(true)
}
