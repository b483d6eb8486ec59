//! A file as ANSI C reads it first: with each backslash that ends a line removed, and its newline.

use std::borrow::Cow;
use std::ops::Range;

use crate::scan::class::is_blank;

/// A backslash, any blanks, and a newline.
#[derive(Clone, Copy)]
pub(super) struct Splice {
    /// Where it was, in the spliced text.
    pub at: u32,
    /// Where it is in the file's clean text.
    pub start: u32,
    pub end: u32,
}

pub(super) struct Spliced<'t> {
    /// It ends with a newline.
    pub text: Cow<'t, [u8]>,
    pub splices: Vec<Splice>,
    /// The length of the clean text.
    length: u32,
}

impl<'t> Spliced<'t> {
    pub fn new(clean: Cow<'t, [u8]>) -> Self {
        let (mut text, mut splices, mut copied) = (Vec::new(), Vec::new(), 0);
        for backslash in memchr::memchr_iter(b'\\', &clean) {
            let newline = backslash
                + 1
                + clean[backslash + 1..]
                    .iter()
                    .take_while(|&&byte| is_blank(byte))
                    .count();
            if clean.get(newline) == Some(&b'\n') {
                text.extend_from_slice(&clean[copied..backslash]);
                copied = newline + 1;
                splices.push(Splice {
                    at: text.len() as u32,
                    start: backslash as u32,
                    end: copied as u32,
                });
            }
        }
        let length = clean.len() as u32;
        if splices.is_empty() && length > 0 {
            return Self {
                text: clean,
                splices,
                length,
            };
        }
        text.extend_from_slice(&clean[copied..]);
        if !text.ends_with(b"\n") {
            text.push(b'\n');
        }
        Self {
            text: text.into(),
            splices,
            length,
        }
    }

    fn in_clean_text(&self, offset: u32, is_passed: impl Fn(&Splice) -> bool) -> u32 {
        let last = self.splices[..self.splices.partition_point(is_passed)].last();
        last.map_or(offset, |splice| splice.end + (offset - splice.at))
            .min(self.length)
    }

    /// An offset in the clean text, before any splices that are at it.
    pub fn before(&self, offset: u32) -> u32 {
        self.in_clean_text(offset, |splice| splice.at < offset)
    }

    /// An offset in the clean text, after any splices that are at it.
    pub fn after(&self, offset: u32) -> u32 {
        self.in_clean_text(offset, |splice| splice.at <= offset)
    }

    /// A range that is not empty in the clean text, without the splices at its ends.
    pub fn inner(&self, range: Range<u32>) -> Range<u32> {
        self.after(range.start)..self.before(range.end)
    }

    /// A range in the clean text, with the splices at its ends.
    pub fn outer(&self, range: Range<u32>) -> Range<u32> {
        self.before(range.start)..self.after(range.end)
    }
}
