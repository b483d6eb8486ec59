//! Finds the true place of a byte of preprocessed text.
//!
//! A source map slows preprocessing, so a locator is made only when there is something to say.

use std::ops::Range;
use std::path::Path;

use pdp11_cpp::internal::read_clean;
use pdp11_cpp::{Expansion, Options, Provenance, Role, SourceMap};

use super::source::{Source, marker, on_disk};
use crate::message::{Message, Point};

/// A message names at most this many macros.
const MOST_MACROS: usize = 6;

pub(super) struct Locator<'s> {
    pub source: &'s Source,
    /// The text that the passes were given, with its markers.
    pub text: Vec<u8>,
    line_starts: Vec<usize>,
    map: Option<SourceMap>,
}

impl<'s> Locator<'s> {
    /// Reads the source again. If it has gone, every place is the file as a whole.
    pub fn new(options: &Options, source: &'s Source) -> Self {
        let (mut text, mut map) = (Vec::new(), None);
        if source.is_preprocessed {
            text = read_clean(&on_disk(options, &source.path)).unwrap_or_default();
        } else {
            let mut options = options.clone();
            options.source_map = true;
            let report = options.preprocess_file(&source.path, &mut text);
            map = report.ok().and_then(|report| report.source_map);
        }
        let after_newlines = memchr::memchr_iter(b'\n', &text).map(|end| end + 1);
        Self {
            source,
            line_starts: std::iter::once(0).chain(after_newlines).collect(),
            text,
            map,
        }
    }

    /// The bytes of a line, counted from 1. For one with no code, it is the last before it that has.
    pub fn line(&self, number: usize) -> Option<Range<usize>> {
        let mut lines = (0..number.min(self.line_starts.len())).rev();
        lines.find_map(|index| {
            let range = self.whole_line(index);
            let code = self.text[range.clone()].trim_ascii_start();
            (!code.is_empty() && marker(code).is_none()).then(|| range.end - code.len()..range.end)
        })
    }

    /// Places a message at one byte, and names the macros that supplied it.
    pub fn at_byte(&self, message: Message, offset: usize) -> Message {
        self.with_macros(message.at(self.place(offset)), offset..offset + 1)
    }

    /// Places a message at a line, and names the macros that supplied any of it.
    pub fn at_line(&self, message: Message, line: Range<usize>) -> Message {
        let mut place = self.place(line.start);
        place.column = None;
        self.with_macros(message.at(place), line)
    }

    /// For text from a macro, this is the outermost call.
    pub fn place(&self, offset: usize) -> Point {
        let Some(map) = &self.map else {
            return self.place_by_markers(offset);
        };
        let place = match map.provenance(offset) {
            Some(Provenance::Exact { file, position, .. }) => Some(Point {
                file: file.to_owned(),
                line: Some(position.line),
                column: Some(position.column),
            }),
            Some(Provenance::Expanded(expansion)) => {
                let calls = expansion.chain().filter_map(Expansion::call);
                calls.last().map(Point::from)
            }
            _ => None,
        };
        place.unwrap_or_else(|| Point::file(&self.source.path))
    }

    fn with_macros(&self, mut message: Message, range: Range<usize>) -> Message {
        let expansions =
            range.filter_map(|offset| match self.map.as_ref()?.provenance(offset)? {
                Provenance::Expanded(expansion) => Some(expansion),
                _ => None,
            });
        let mut names = Vec::new();
        let chains = expansions.flat_map(|expansion| expansion.chain().take(MOST_MACROS));
        for expansion in chains {
            if names.len() < MOST_MACROS && !names.contains(&expansion.name()) {
                names.push(expansion.name());
                let name = expansion.name().to_owned();
                message.notes.push(match expansion.definition() {
                    Some(span) => (Some(span.into()), Role::InMacro(name).to_string()),
                    None => (None, format!("in the expansion of the predefined {name}")),
                });
            }
        }
        message
    }

    /// In text that came preprocessed, the markers are all there is to go by.
    fn place_by_markers(&self, offset: usize) -> Point {
        let mut place = Point::file(&self.source.path);
        let mut line = 1_u32;
        for index in 0..self.line_starts.partition_point(|&start| start <= offset) - 1 {
            line = line.saturating_add(1);
            if let Some((number, name)) = marker(&self.text[self.whole_line(index)]) {
                line = number;
                if let Some(name) = name {
                    place = Point::file(Path::new(&*String::from_utf8_lossy(name)));
                }
            }
        }
        place.line = Some(line);
        place
    }

    fn whole_line(&self, index: usize) -> Range<usize> {
        let next = self.line_starts.get(index + 1);
        self.line_starts[index]..next.map_or(self.text.len(), |start| start - 1)
    }
}
