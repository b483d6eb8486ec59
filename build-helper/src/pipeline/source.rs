//! Sources, their languages, and their preprocessed text.

use std::path::{Path, PathBuf};

use pdp11_cpp::{Options, Session};

use super::jobs::Jobs;
use super::log::Log;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    C,
    Assembler,
}

#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub path: PathBuf,
    pub language: Language,
    /// Whether it goes to the passes as it is.
    pub is_preprocessed: bool,
}

impl Source {
    /// A `.s` or `.S` file is assembler, and any other is C. Only a `.i` file is preprocessed already.
    pub fn new(path: &Path) -> Self {
        let extension = path.extension().unwrap_or_default();
        Self {
            path: path.to_owned(),
            language: if extension.eq_ignore_ascii_case("s") {
                Language::Assembler
            } else {
                Language::C
            },
            is_preprocessed: extension == "i",
        }
    }
}

/// Where the operating system finds a path that is relative to the options' directory.
pub(super) fn on_disk(options: &Options, path: &Path) -> PathBuf {
    let directory = options.working_dir.as_deref();
    directory.unwrap_or(Path::new("")).join(path)
}

/// Each source's text as users see it, and its log. Assembler has no line markers, which the
/// assembler would reject.
pub(crate) fn texts(
    options: &Options,
    sources: &[Source],
    jobs: Jobs,
) -> Vec<(Option<Vec<u8>>, Log)> {
    let mut unmarked = options.clone();
    unmarked.line_markers = false;
    let (for_c, for_assembler) = (Session::new(options), Session::new(&unmarked));
    jobs.map(sources, |source| {
        let mut log = Log::default();
        let text = match source.language {
            Language::C => preprocess(&for_c, &source.path, &mut log),
            // `#line` is copied even with markers off.
            Language::Assembler => preprocess(&for_assembler, &source.path, &mut log)
                .map(|text| without_markers(&text)),
        };
        (text, log)
    })
}

pub(super) fn preprocess(session: &Session, path: &Path, log: &mut Log) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    // Even one that can't be read is something that the result depends on.
    log.read.push(path.into());
    let succeeded = log.preprocessed(session.preprocess_file(path, &mut text));
    succeeded.then_some(text)
}

/// Several texts one after another, each starting on a line of its own.
pub(crate) fn concatenate(texts: Vec<Vec<u8>>) -> Vec<u8> {
    let joined = texts.into_iter().reduce(|mut all, text| {
        if all.last().is_some_and(|&last| last != b'\n') {
            all.push(b'\n');
        }
        all.extend(text);
        all
    });
    joined.unwrap_or_default()
}

/// The line number and the file's name in a line marker. `#line` may leave the name out.
pub(super) fn marker(line: &[u8]) -> Option<(u32, Option<&[u8]>)> {
    let rest = line.strip_prefix(b"#")?.trim_ascii();
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let number = str::from_utf8(&rest[..digits]).ok()?.parse().ok()?;
    let name = rest[digits..].trim_ascii().strip_prefix(b"\"");
    Some((number, name.and_then(|name| name.strip_suffix(b"\""))))
}

/// The text with its line markers emptied, so that a pass counts the lines that are really there.
pub(super) fn without_markers(text: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(text.len());
    let mut from = 0;
    for start in memchr::memchr_iter(b'#', text) {
        // A line that continues a string is no marker.
        if !matches!(text[..start], [] | [.., b'\n']) || text[..start].ends_with(b"\\\n") {
            continue;
        }
        let end = memchr::memchr(b'\n', &text[start..]).map_or(text.len(), |end| start + end);
        if marker(&text[start..end]).is_some() {
            plain.extend_from_slice(&text[from..start]);
            from = end;
        }
    }
    plain.extend_from_slice(&text[from..]);
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_markers_are_emptied() {
        let text = b"# 1 \"a#1.c\"\nint a\n# 2 \"a.c\"\n# 7\nf(\"# 1 \", \"\\\n# 2\");\n#x";
        assert_eq!(
            without_markers(text),
            b"\nint a\n\n\nf(\"# 1 \", \"\\\n# 2\");\n#x"
        );
    }
}
