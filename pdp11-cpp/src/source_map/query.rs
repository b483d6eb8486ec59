//! The questions that a source map answers.

use std::fmt;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use super::bodies::Bodies;
use super::excerpt::{Slice, Text};
use super::log::Log;
use super::reverse::ReverseIndex;
use super::tracker::{Call, Run, Tracker};
use crate::identity::FileIdentity;
use crate::source::{Extent, FileId, LineIndex, Position, SourceFile, SourceFiles, Span};

/// Tells where each byte of the preprocessed text came from, and what became of the source.
///
/// ```
/// use pdp11_cpp::{Options, Provenance};
///
/// let mut options = Options::default();
/// options.source_map = true;
/// options.line_markers = false;
/// let source = b"#define twice(x)x+x\ntwice(n)\n";
/// let mut text = Vec::new();
/// let map = options.preprocess("a.c", &source[..], &mut text)?.source_map.unwrap();
/// assert_eq!(text, b"\nn+n\n");
///
/// let Some(Provenance::Exact { position, .. }) = map.provenance(3) else { panic!() };
/// assert_eq!((position.line, position.column), (2, 7));
/// assert_eq!(map.output_of("a.c", position), [1..2, 3..4]);
///
/// let Some(Provenance::Expanded(expansion)) = map.provenance(2) else { panic!() };
/// assert_eq!(expansion.name(), "twice");
/// assert_eq!(expansion.call().unwrap().to_string(), "a.c:2:1");
/// assert_eq!(expansion.definition().unwrap().to_string(), "a.c:1:9");
/// assert_eq!(map.spelling(2).unwrap().bytes, 17..18);
/// # Ok::<(), pdp11_cpp::Error>(())
/// ```
#[derive(Debug)]
pub struct SourceMap {
    log: Log,
    bodies: Bodies,
    files: SourceFiles,
    working_dir: Option<PathBuf>,
    /// The length of the output.
    length: usize,
    call_count: usize,
    /// The tracker that has acted out the block that was asked about last.
    last_block: Mutex<Option<Tracker>>,
    /// The copies of source text, and the calls.
    by_source: OnceLock<[ReverseIndex; 2]>,
}

/// Where one byte of the output came from.
#[derive(Clone, Copy, Debug)]
pub enum Provenance<'m> {
    /// It is this byte of the source.
    Exact {
        /// The file, as it was opened.
        file: &'m Path,
        /// The byte's place in it.
        position: Position,
        /// If the byte is part of an actual, the innermost expansion that it came through.
        through: Option<Expansion<'m>>,
    },
    /// A macro supplied it. This is the innermost expansion around it.
    Expanded(Expansion<'m>),
    /// It is part of a line marker, or of the cut in a long comment.
    Generated,
}

/// One call of a macro.
#[derive(Clone, Copy)]
pub struct Expansion<'m> {
    map: &'m SourceMap,
    /// Its place among all the calls of the run.
    index: usize,
}

impl SourceMap {
    pub(super) fn new(
        log: Log,
        bodies: Bodies,
        files: SourceFiles,
        working_dir: Option<PathBuf>,
        length: usize,
        call_count: usize,
    ) -> Self {
        let (last_block, by_source) = (Mutex::new(None), OnceLock::new());
        Self {
            log,
            bodies,
            files,
            working_dir,
            length,
            call_count,
            last_block,
            by_source,
        }
    }

    /// Where the byte at this offset of the preprocessed text came from, if there is one.
    pub fn provenance(&self, offset: usize) -> Option<Provenance<'_>> {
        self.with_run(offset, |_, run, first_call| {
            let through = run.through.map(|call| Expansion {
                map: self,
                index: first_call + call as usize,
            });
            match (run.spelling, through) {
                (
                    Some(Slice {
                        text: Text::File(file),
                        start,
                        ..
                    }),
                    _,
                ) => {
                    let SourceFile {
                        path: file, lines, ..
                    } = self.files.get(file);
                    let position = lines.position(start + (offset - run.offset) as u32);
                    Provenance::Exact {
                        file,
                        position,
                        through,
                    }
                }
                (_, Some(expansion)) => Provenance::Expanded(expansion),
                (_, None) => Provenance::Generated,
            }
        })
    }

    /// Where the byte at this offset of the preprocessed text is spelled, be it in a macro's body.
    ///
    /// The bytes of markers and of predefined macros are spelled nowhere.
    pub fn spelling(&self, offset: usize) -> Option<Span> {
        let (file, start) = self.with_run(offset, |tracker, run, _| {
            tracker
                .in_file(run.spelling?, (offset - run.offset) as u32, &self.bodies)
                .0
        })??;
        Some(self.files.span(Extent {
            file,
            start,
            end: start + 1,
        }))
    }

    /// Every call of a macro, in order. Each comes after the one that it is inside.
    pub fn expansions(&self) -> impl Iterator<Item = Expansion<'_>> {
        (0..self.call_count).map(|index| Expansion { map: self, index })
    }

    /// The output that came from one byte of a file, however the file's path is spelled.
    ///
    /// That is each copy of the byte, also where it is in a macro's body. If there is no copy, it
    /// is what became of the innermost call that the byte is part of. The ranges are in order.
    pub fn output_of(&self, file: impl AsRef<Path>, position: Position) -> Vec<Range<usize>> {
        self.output_by(file.as_ref(), |lines| lines.offset(position))
    }

    /// As [`output_of`](Self::output_of), for the byte at an offset of the file as it is on disk.
    pub fn output_of_offset(&self, file: impl AsRef<Path>, offset: usize) -> Vec<Range<usize>> {
        self.output_by(file.as_ref(), |lines| lines.in_clean_text(offset))
    }

    fn output_by(
        &self,
        path: &Path,
        find_offset: impl Fn(&LineIndex) -> Option<u32>,
    ) -> Vec<Range<usize>> {
        let [copies, calls] = self.by_source.get_or_init(|| self.index_by_source());
        let mut ranges = Vec::new();
        for (file, lines) in self.files_at(path) {
            let Some(offset) = find_offset(lines) else {
                continue;
            };
            let before = ranges.len();
            ranges.extend(
                copies
                    .covering(file, offset)
                    .filter_map(|(source, output)| {
                        let start = output.start + (offset - source.start) as usize;
                        (start < self.length).then_some(start..start + 1)
                    }),
            );
            if ranges.len() == before {
                let mut innermost = None;
                let around = calls.covering(file, offset);
                let alike =
                    around.take_while(|(source, _)| *innermost.get_or_insert(*source) == *source);
                ranges.extend(alike.map(|(_, output)| output));
            }
        }
        ranges.sort_by_key(|range| range.start);
        ranges
    }

    /// The files that a path leads to. One header may have been opened under several spellings.
    fn files_at(&self, path: &Path) -> impl Iterator<Item = (FileId, &LineIndex)> {
        let on_disk = |path: &Path| self.working_dir.clone().unwrap_or_default().join(path);
        let identity = match self.files.0.values().find(|file| *file.path == *path) {
            Some(file) => file.identity.clone(),
            None => on_disk(path)
                .metadata()
                .ok()
                .and_then(|metadata| FileIdentity::new(&on_disk(path), &metadata)),
        };
        // Text that was never a file has only its name to go by.
        let plain = move |path: &Path| {
            without_dots(&std::path::absolute(on_disk(path)).unwrap_or_default())
        };
        let is_wanted = move |file: &SourceFile| match &file.identity {
            Some(_) => file.identity == identity,
            None => {
                *file.path == *path
                    || (file.path.file_name() == path.file_name()
                        && plain(&file.path) == plain(path))
            }
        };
        let files = self.files.0.iter().filter(move |(_, file)| is_wanted(file));
        files.map(|(&id, file)| (id, &*file.lines))
    }

    /// The offsets in the output, in order, at which a byte is not spelled just after the last.
    #[cfg(feature = "rewrite")]
    pub(crate) fn seams(&self) -> Vec<usize> {
        let (mut seams, mut expected) = (Vec::new(), None);
        for block in 0..self.log.block_count() {
            self.with_block(block, |tracker| {
                tracker.each_stretch(&self.bodies, |output, place| {
                    seams.extend((place != expected).then_some(output.start));
                    expected = place.map(|(file, start)| (file, start + output.len() as u32));
                });
            });
        }
        seams
    }

    fn index_by_source(&self) -> [ReverseIndex; 2] {
        let (mut copies, mut calls) = (Vec::new(), Vec::new());
        for block in 0..self.log.block_count() {
            self.with_block(block, |tracker| {
                tracker.each_stretch(&self.bodies, |output, place| {
                    if let Some((file, start)) = place {
                        let end = start + output.len() as u32;
                        copies.push((Extent { file, start, end }, output));
                    }
                });
                let spelled =
                    |call| Some((self.extent_of(call, tracker)?, self.output_of_call(call)));
                calls.extend(tracker.calls.iter().filter_map(spelled));
            });
        }
        [copies, calls].map(ReverseIndex::new)
    }

    fn with_block<R>(&self, block: usize, ask: impl FnOnce(&Tracker) -> R) -> R {
        let mut last = self.last_block.lock().expect("no question panics");
        last.take_if(|tracker| tracker.block() != block);
        ask(last.get_or_insert_with(|| {
            let mut tracker = Tracker::new(&self.log, block);
            tracker.catch_up(&self.log, &self.bodies);
            tracker.finish();
            tracker
        }))
    }

    /// Gives `ask` the run that holds a byte of the output, and the index of its block's first call.
    fn with_run<R>(&self, offset: usize, ask: impl FnOnce(&Tracker, Run, usize) -> R) -> Option<R> {
        let block = self.log.find_block(|start| start.output_offset <= offset);
        (offset < self.length).then(|| {
            self.with_block(block, |tracker| {
                let after = tracker.runs.partition_point(|run| run.offset <= offset);
                ask(
                    tracker,
                    tracker.runs[after - 1],
                    self.log.checkpoint(block).calls,
                )
            })
        })
    }

    /// The last newline of a run may have been dropped after its steps were taken.
    fn output_of_call(&self, call: &Call) -> Range<usize> {
        call.output.start.min(self.length)..call.output.end.min(self.length)
    }

    fn extent_of(&self, call: &Call, tracker: &Tracker) -> Option<Extent> {
        let Slice {
            text,
            start,
            length,
        } = call.spelling?;
        let definition = match text {
            Text::File(file) => {
                return Some(Extent {
                    file,
                    start,
                    end: start + length,
                });
            }
            Text::Body(outer) => tracker.calls[outer as usize].definition,
        };
        let (name, unbroken) = self.bodies.spelling(definition, start);
        let (file, name) = name.filter(|_| unbroken >= call.name_length)?;
        let close = self.bodies.spelling(definition, start + length - 1).0;
        let end = close
            .filter(|close| close.0 == file)
            .map_or(0, |(_, close)| close + 1);
        Some(Extent {
            file,
            start: name,
            end: end.max(name + call.name_length),
        })
    }
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}

impl<'m> Expansion<'m> {
    /// Gives `ask` the call, its block's tracker, and the index of the first call in that block.
    fn with_call<R>(self, ask: impl FnOnce(&Call, &Tracker, usize) -> R) -> R {
        let block = self.map.log.find_block(|start| start.calls <= self.index);
        let first = self.map.log.checkpoint(block).calls;
        self.map.with_block(block, |tracker| {
            ask(&tracker.calls[self.index - first], tracker, first)
        })
    }

    /// The macro's name, as far as it is significant.
    pub fn name(self) -> &'m str {
        self.map
            .bodies
            .name(self.with_call(|call, _, _| call.definition))
    }

    /// The call, from its name to its `)`, which may be in another macro's definition.
    ///
    /// It is the name alone if the `)` comes from other text. There is none if the name is spelled
    /// nowhere, having been joined from pieces.
    pub fn call(self) -> Option<Span> {
        let extent = self.with_call(|call, tracker, _| self.map.extent_of(call, tracker));
        Some(self.map.files.span(extent?))
    }

    /// The name in the macro's `#define`. Predefined macros have none.
    pub fn definition(self) -> Option<Span> {
        let site = self
            .map
            .bodies
            .site(self.with_call(|call, _, _| call.definition));
        Some(self.map.files.span(site?))
    }

    /// This expansion, then each one that it is inside.
    pub fn chain(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |inner| {
            let index = inner.with_call(|call, _, first| Some(first + call.parent? as usize))?;
            Some(Self { index, ..*inner })
        })
    }

    /// The output that came of the call.
    pub fn output(self) -> Range<usize> {
        self.with_call(|call, _, _| self.map.output_of_call(call))
    }
}

impl fmt::Debug for Expansion<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {:?}", self.name(), self.call())
    }
}
