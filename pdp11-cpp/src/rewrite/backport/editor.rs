//! Edits of one file, given at the offsets of its spliced text.

use std::ops::Range;

use super::spliced::Spliced;
use crate::rewrite::draft::Draft;
use crate::source::{Extent, FileId};

pub(super) struct Editor<'e> {
    pub file: FileId,
    pub spliced: &'e Spliced<'e>,
    pub draft: &'e mut Draft,
}

/// The end of the comment that starts at `start`, if one does. A `//` comment ends before its newline.
#[inline]
pub(super) fn comment_end(text: &[u8], start: usize) -> Option<usize> {
    let (rest, last) = (text.get(start + 2..)?, text.len() - 1);
    match text[start..start + 2] {
        [b'/', b'*'] => {
            Some(memchr::memmem::find(rest, b"*/").map_or(last, |distance| start + distance + 4))
        }
        [b'/', b'/'] => {
            Some(memchr::memchr(b'\n', rest).map_or(last, |distance| start + distance + 2))
        }
        _ => None,
    }
}

/// The runs of blanks and newlines between the comments of a gap. Some may be empty.
pub(super) fn blank_runs(text: &[u8], gap: Range<u32>) -> Vec<Range<u32>> {
    let (mut runs, mut start, mut at) = (Vec::new(), gap.start, gap.start);
    while at < gap.end {
        if let Some(end) = comment_end(text, at as usize) {
            runs.push(start..at);
            (start, at) = (end as u32, end as u32);
        } else {
            at += 1;
        }
    }
    runs.push(start..gap.end);
    runs
}

impl Editor<'_> {
    pub fn extent(&self, range: Range<u32>) -> Extent {
        let start = self.spliced.after(range.start);
        Extent {
            file: self.file,
            start,
            end: self.spliced.before(range.end).max(start),
        }
    }

    pub fn refuse(&mut self, range: Range<u32>, reason: impl Into<String>) {
        self.draft.refuse(self.extent(range), reason);
    }

    pub fn replace(&mut self, range: Range<u32>, text: impl Into<Vec<u8>>) {
        self.draft.edit(self.file, self.spliced.inner(range), text);
    }

    pub fn insert(&mut self, offset: u32, text: impl Into<Vec<u8>>) {
        let offset = self.spliced.before(offset);
        self.draft.edit(self.file, offset..offset, text);
    }

    /// Leaves a gap between two tokens with only its comments and `blank`, which is one space or none.
    pub fn set_blanks(&mut self, gap: Range<u32>, mut blank: &str) {
        let runs = blank_runs(&self.spliced.text, gap);
        let has_blanks = runs.iter().any(|run| !run.is_empty());
        for run in runs {
            let text = if has_blanks && run.is_empty() {
                ""
            } else {
                std::mem::take(&mut blank)
            };
            let range = self.spliced.outer(run);
            if !(range.is_empty() && text.is_empty()) {
                self.draft.edit(self.file, range, text);
            }
        }
    }
}
