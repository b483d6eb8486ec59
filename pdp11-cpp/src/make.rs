//! Dependencies as rules for make.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::{Error, Report, bytes};

/// A depfile to write beside the text, as gcc's `-MD` does.
#[derive(Clone, Debug, Default)]
pub struct Depfile {
    /// Where to write it.
    pub path: PathBuf,
    /// The targets of its rule. Without any, the target is the output file, or else `x.o`.
    pub targets: Vec<Target>,
    /// Add an empty rule for each header, so that make goes on when one is deleted, as with `-MP`.
    pub phony_headers: bool,
}

/// One target of a depfile's rule.
#[derive(Clone, Debug)]
pub enum Target {
    /// A file, which is escaped for make, as with `-MQ`.
    Path(PathBuf),
    /// Make's own syntax, which is written as it is, as with `-MT`. It must be one line.
    Verbatim(Vec<u8>),
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Target,
    Prerequisite,
}

impl Depfile {
    pub(crate) fn text(
        &self,
        default_target: &Path,
        source: &Path,
        opened: &[Arc<Path>],
    ) -> Result<Vec<u8>, Error> {
        let targets = self.targets.iter().map(|target| match target {
            Target::Path(path) => escape(path, Side::Target),
            Target::Verbatim(text) if text.contains(&b'\n') => Err(unfit(&bytes::to_path(text))),
            Target::Verbatim(text) => Ok(text.clone()),
        });
        let mut text = targets.collect::<Result<Vec<_>, _>>()?.join(&b' ');
        if self.targets.is_empty() {
            text = escape(default_target, Side::Target)?;
        }
        text.push(b':');

        let mut seen = FxHashSet::default();
        let mut phony_rules = Vec::new();
        for path in opened {
            let plain = path.strip_prefix(".").unwrap_or(path);
            if !seen.insert(plain) {
                continue;
            }
            text.extend(if seen.len() == 1 {
                &b" "[..]
            } else {
                b" \\\n "
            });
            text.extend(escape(plain, Side::Prerequisite)?);
            if self.phony_headers && **path != *source {
                phony_rules.extend(escape(plain, Side::Target)?);
                phony_rules.extend(b":\n");
            }
        }
        text.push(b'\n');
        text.extend(phony_rules);
        Ok(text)
    }
}

/// The content of a depfile for one run. `output` is its target, unless the depfile names others.
pub fn depfile_text(
    depfile: &Depfile,
    output: &Path,
    source: &Path,
    report: &Report,
) -> Result<Vec<u8>, Error> {
    depfile.text(output, source, &report.opened)
}

/// `x.o`, for `dir/x.c`.
pub(crate) fn object_name(source: &Path) -> PathBuf {
    Path::new(source.file_name().unwrap_or("-".as_ref())).with_extension("o")
}

/// One `x.o: path` line for each file opened, as 2.11BSD prints them for `mkdep`.
pub(crate) fn mkdep_lines(source: &Path, opened: &[Arc<Path>]) -> Result<Vec<u8>, Error> {
    let target = escape(&object_name(source), Side::Target)?;
    let mut lines = Vec::new();
    for path in opened {
        lines.extend(
            [
                &target[..],
                b": ",
                &escape(path, Side::Prerequisite)?,
                b"\n",
            ]
            .concat(),
        );
    }
    Ok(lines)
}

fn unfit(path: &Path) -> Error {
    let path = path.to_owned();
    Error::UnfitForMake { path }
}

/// Spells a path so that GNU make reads it as that path and nothing more.
fn escape(path: &Path, side: Side) -> Result<Vec<u8>, Error> {
    let name = bytes::from_path(path);
    // Make would take these for a continued line, an archive's member or a group of targets.
    let ends_badly = matches!(name.last(), Some(b'\\' | b')' | b'&'));
    if ends_badly || name.iter().any(u8::is_ascii_control) {
        return Err(unfit(path));
    }
    let mut text = Vec::with_capacity(name.len());
    let mut backslashes = 0;
    for &byte in name {
        let escaped: &[u8] = match (byte, side) {
            (b' ' | b'#' | b':' | b'*' | b'?' | b'[', _)
            | (b'%', Side::Target)
            | (b'|', Side::Prerequisite) => &[b'\\', byte],
            (b'$', _) => b"$$",
            // A backslash alone can't hide these from make's first look at a line.
            (b'=', _) => b"$(strip =)",
            (b';', _) if backslashes > 0 => return Err(unfit(path)),
            (b';', _) => b"$(strip \\;)",
            _ => &[byte],
        };
        if escaped.len() == 2 && escaped[0] == b'\\' {
            text.resize(text.len() + backslashes, b'\\');
        }
        text.extend(escaped);
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
    }
    Ok(text)
}
