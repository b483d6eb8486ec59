//! Puts the actuals of a call in place of the formals.

use crate::buffer::Buffer;
use crate::limits;
use crate::macros::Macro;
use crate::source_map::Runs;

pub(super) struct Actuals {
    /// All of them, each with the `,` or `)` that ends it.
    pub text: Buffer,
    /// Where each starts, and where a further one would.
    pub starts: Vec<usize>,
    /// How many newlines the replacement must have, where the dialect balances them.
    pub newlines_owed: usize,
}

impl Actuals {
    pub fn new(traced: bool) -> Self {
        Self {
            text: Buffer::new(traced),
            starts: Vec::new(),
            newlines_owed: 0,
        }
    }

    /// Missing actuals are empty.
    #[inline(always)]
    fn bounds(&self, index: usize) -> (usize, usize) {
        match self.starts.as_slice() {
            starts if index + 1 < starts.len() => (starts[index], starts[index + 1] - 1),
            _ => (0, 0),
        }
    }

    /// It is known before the replacement is built, so that one past the limit never is.
    #[inline(always)]
    pub fn replacement_length(&self, definition: &Macro) -> usize {
        let mut length = definition.body().len() + self.newlines_owed;
        for (_, formal) in definition.uses() {
            let (start, end) = self.bounds(formal);
            length += end - start;
        }
        length
    }

    /// What tracing the replacement's actuals would cost, as a number of bytes.
    #[inline(always)]
    pub fn tracing_cost(&self, definition: &Macro) -> usize {
        match &self.text.origins {
            Some(runs) => {
                let bounds = definition.uses().map(|(_, formal)| self.bounds(formal));
                let counts = bounds.map(|(start, end)| {
                    runs.index_at(end).unwrap_or(0) - runs.index_at(start).unwrap_or(0)
                });
                counts.sum::<usize>() * limits::TRACING_OVERHEAD
            }
            None => 0,
        }
    }

    #[inline(always)]
    fn copy(&self, start: usize, end: usize, replacement: &mut Buffer) {
        replacement.copy(&self.text.bytes, self.text.origins.as_ref(), start, end);
    }

    #[inline(always)]
    pub fn substitute(
        &self,
        definition: &Macro,
        spelling: Option<&Runs>,
        replacement: &mut Buffer,
    ) {
        let last_uses = match self.newlines_owed {
            0 => Vec::new(),
            _ => self.repay_newlines(definition, replacement),
        };
        let body = definition.body();
        let mut copied = 0;
        for (index, (at, formal)) in definition.uses().enumerate() {
            replacement.copy(body, spelling, copied, at);
            copied = at;
            let (start, end) = self.bounds(formal);
            match last_uses.get(formal) {
                Some(&last) if last != Some(index) => self.copy_flattened(start, end, replacement),
                _ => self.copy(start, end, replacement),
            }
        }
        replacement.copy(body, spelling, copied, body.len());
    }

    /// Puts in front the newlines that no use of an actual will bring, and gives each actual's
    /// last use, which is the one that keeps them.
    #[cold]
    fn repay_newlines(&self, definition: &Macro, replacement: &mut Buffer) -> Vec<Option<usize>> {
        let mut last_uses = vec![None; self.starts.len()];
        let mut owed = self.newlines_owed;
        for (index, (_, formal)) in definition.uses().enumerate() {
            if let Some(last) = last_uses.get_mut(formal)
                && last.replace(index).is_none()
            {
                let (start, end) = self.bounds(formal);
                owed -= memchr::memchr_iter(b'\n', &self.text.bytes[start..end]).count();
            }
        }
        replacement.generate(&b"\n".repeat(owed));
        last_uses
    }

    /// Copies an actual with a space for each newline, and nothing for each escaped one.
    #[cold]
    fn copy_flattened(&self, mut start: usize, end: usize, replacement: &mut Buffer) {
        let text = &self.text.bytes;
        while let Some(distance) = memchr::memchr(b'\n', &text[start..end]) {
            let newline = start + distance;
            if text[start..newline].ends_with(b"\\") {
                self.copy(start, newline - 1, replacement);
            } else {
                self.copy(start, newline, replacement);
                replacement.generate(b" ");
            }
            start = newline + 1;
        }
        self.copy(start, end, replacement);
    }
}
