//! Dependencies as rules for make.

mod spelling;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::{Error, HeaderOrigin, Options, Report, bytes};
use spelling::{
    Side, is_for_make_alone, is_ninjas_or_cmakes, target_word, unambiguous, unfit, word,
};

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

/// The content of a depfile for one run. `output` is its target, unless the depfile names others.
pub fn depfile_text(
    depfile: &Depfile,
    options: &Options,
    output: &Path,
    source: &Path,
    report: &Report,
) -> Result<Vec<u8>, Error> {
    let files = distinct(options, listed(options, report));
    let mut text = rule(options, &targets(depfile, options, output)?, &files)?;
    text.extend(empty_rules(depfile, options, source, &files)?);
    Ok(text)
}

/// One `x.o: path` line for each time that a file was opened, as 2.11BSD prints them for `mkdep`.
/// `style` gives any other targets, and says whether empty rules follow.
pub(crate) fn mkdep_lines(
    style: &Depfile,
    options: &Options,
    source: &Path,
    report: &Report,
) -> Result<Vec<u8>, Error> {
    let targets = targets(style, options, &object_name(source))?;
    let files = listed(options, report);
    let mut text = Vec::new();
    for path in &files {
        // The original's spelling is kept, unless it would be misread.
        let respelled = unambiguous(options, path);
        let is_same = respelled == path.strip_prefix(".").unwrap_or(path);
        let path = if is_same { *path } else { &respelled };
        text.extend(rule(options, &targets, &[path])?);
    }
    if style.phony_headers {
        text.extend(empty_rules(
            style,
            options,
            source,
            &distinct(options, files),
        )?);
    }
    Ok(text)
}

/// `x.o`, for `dir/x.c`.
pub(crate) fn object_name(source: &Path) -> PathBuf {
    Path::new(source.file_name().unwrap_or("-".as_ref())).with_extension("o")
}

/// The files that a run's output depends on, once for each time that they were opened.
fn listed<'r>(options: &Options, report: &'r Report) -> Vec<&'r Path> {
    let mut files = Vec::from_iter(report.opened.iter().map(|path| &**path));
    if !options.selects_dependencies() {
        return files;
    }
    // Only the main file stays, if there is one.
    let on_disk = report
        .includes
        .iter()
        .filter(|header| header.origin == HeaderOrigin::Disk);
    files.truncate(files.len() - on_disk.count());
    let mut system_depth = None;
    for header in &report.includes {
        // What a system header includes counts as the system's too.
        system_depth = system_depth.filter(|&depth| depth < header.depth);
        system_depth = system_depth.or(header.is_system.then_some(header.depth));
        let is_file = match header.origin {
            HeaderOrigin::Disk => true,
            HeaderOrigin::Memory => false,
            HeaderOrigin::Missing => options.missing_headers_are_generated,
        };
        if is_file && (options.depends_on_system_headers || system_depth.is_none()) {
            files.push(&header.path);
        }
    }
    files
}

fn distinct(options: &Options, mut files: Vec<&Path>) -> Vec<PathBuf> {
    let mut seen = FxHashSet::default();
    files.retain(|&path| seen.insert(path.strip_prefix(".").unwrap_or(path).as_os_str()));
    let files = files.into_iter();
    files.map(|path| unambiguous(options, path)).collect()
}

fn targets(depfile: &Depfile, options: &Options, default: &Path) -> Result<Vec<u8>, Error> {
    if depfile.targets.is_empty() {
        return target_word(options, default);
    }
    let words = depfile.targets.iter().map(|target| match target {
        Target::Path(path) => target_word(options, path),
        Target::Verbatim(text) if text.contains(&b'\n') => Err(unfit(&bytes::to_path(text))),
        Target::Verbatim(text) => Ok(text.clone()),
    });
    Ok(words.collect::<Result<Vec<_>, _>>()?.join(&b' '))
}

fn rule(options: &Options, targets: &[u8], files: &[impl AsRef<Path>]) -> Result<Vec<u8>, Error> {
    let mut text = [targets, b":"].concat();
    for (index, path) in files.iter().enumerate() {
        let word = word(options, path.as_ref(), Side::Prerequisite)?;
        // Make reads `x.o: a=b.c` as an assignment, and Ninja knows no escape for `=`. So a file
        // that is there wherever make runs, and that seldom changes, goes first.
        let before = match index {
            0 if word.contains(&b'=') && cfg!(unix) => " /bin/sh ",
            0 if word.contains(&b'=') => " $() ",
            0 => " ",
            _ => " \\\n ",
        };
        text.extend(before.as_bytes());
        text.extend(word);
    }
    text.push(b'\n');
    Ok(text)
}

fn empty_rules(
    depfile: &Depfile,
    options: &Options,
    source: &Path,
    files: &[PathBuf],
) -> Result<Vec<u8>, Error> {
    let mut text = Vec::new();
    if depfile.phony_headers {
        let source = unambiguous(options, source);
        for header in files.iter().filter(|path| **path != source) {
            let word = word(options, header, Side::Target)?;
            // Ninja and CMake would take such a word for another output, and need no empty rules.
            if !(is_for_make_alone(&word) && is_ninjas_or_cmakes(options)) {
                text.extend(word);
                text.extend(b":\n");
            }
        }
    }
    Ok(text)
}
