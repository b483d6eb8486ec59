//! Text under construction: the output, a body, the actuals of a call, or a replacement.

use crate::input::Input;
use crate::source_map::{Origin, Runs};

/// Copies up to this long are made at this length, which needs no call and no branch.
const SHORT: usize = 32;

pub(crate) struct Buffer {
    pub bytes: Vec<u8>,
    /// Where each byte came from, if a source map is wanted.
    pub origins: Option<Runs>,
}

impl Buffer {
    pub fn new(traced: bool) -> Self {
        Self {
            bytes: Vec::new(),
            origins: traced.then(Runs::default),
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.bytes.clear();
        if let Some(origins) = &mut self.origins {
            origins.clear();
        }
    }

    /// Appends a range of `text`, whose origins are `runs`.
    #[inline(always)]
    pub fn copy(&mut self, text: &[u8], runs: Option<&Runs>, start: usize, end: usize) {
        if let (Some(origins), Some(runs)) = (&mut self.origins, runs) {
            origins.copy(runs, start, end);
        }
        self.append(text, start, end);
    }

    /// Appends a range of the input's window.
    #[inline(always)]
    pub fn copy_input(&mut self, input: &Input, start: usize, end: usize) {
        if let Some(origins) = &mut self.origins {
            origins.copy_input(input, start, end);
        }
        self.append(input.window.bytes(), start, end);
    }

    /// Appends the `count` newlines in a range of the input's window.
    pub fn copy_newlines(&mut self, input: &Input, start: usize, end: usize, count: usize) {
        if let Some(origins) = &mut self.origins {
            for at in memchr::memchr_iter(b'\n', &input.window.bytes()[start..end]) {
                origins.copy_input(input, start + at, start + at + 1);
            }
        }
        self.bytes.resize(self.bytes.len() + count, b'\n');
    }

    /// Appends bytes that are nowhere in the source.
    pub fn generate(&mut self, text: &[u8]) {
        self.append_from(text, Origin::GENERATED);
    }

    pub fn append_from(&mut self, text: &[u8], origin: Origin) {
        if let Some(origins) = &mut self.origins {
            origins.push(text.len(), origin);
        }
        self.bytes.extend_from_slice(text);
    }

    #[inline(always)]
    fn append(&mut self, text: &[u8], start: usize, end: usize) {
        if end - start > SHORT || start + SHORT > text.len() {
            self.bytes.extend_from_slice(&text[start..end]);
        } else {
            let wanted = self.bytes.len() + (end - start);
            self.bytes.extend_from_slice(&text[start..start + SHORT]);
            self.bytes.truncate(wanted);
        }
    }
}
