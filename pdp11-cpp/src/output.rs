//! Gathers the preprocessed text and passes it on in large writes.

use std::io::{self, Write};

use crate::buffer::Buffer;

/// Writes start small, as a short run spends more on touching new memory than on a second write.
const FIRST_WRITE: usize = 12 << 10;
pub(crate) const LARGEST_WRITE: usize = 64 << 10;

pub(crate) struct Output<'w> {
    pub text: Buffer,
    writer: &'w mut dyn Write,
    written: usize,
    worth_a_write: usize,
}

impl<'w> Output<'w> {
    pub fn new(writer: &'w mut dyn Write, traced: bool) -> Self {
        let mut text = Buffer::new(traced);
        text.bytes.reserve(2 * FIRST_WRITE);
        Self {
            text,
            writer,
            written: 0,
            worth_a_write: FIRST_WRITE,
        }
    }

    /// How many bytes there have been in all.
    #[inline(always)]
    pub fn offset(&self) -> usize {
        self.written + self.text.len()
    }

    /// The text from an offset on, unless some of it has been passed on.
    pub fn since(&self, offset: usize) -> Option<&[u8]> {
        self.text.bytes.get(offset.checked_sub(self.written)?..)
    }

    pub fn marker(&mut self, line: usize, file: &[u8]) {
        self.text.generate(b"# ");
        self.text
            .generate(itoa::Buffer::new().format(line).as_bytes());
        self.text.generate(b" \"");
        self.text.generate(file);
        self.text.generate(b"\"\n");
    }

    #[inline(always)]
    pub fn is_worth_a_write(&self) -> bool {
        self.text.len() >= self.worth_a_write
    }

    /// Holds back the last byte, which may yet be dropped.
    pub fn pass_on(&mut self) -> io::Result<()> {
        let count = self.text.len() - 1;
        self.writer.write_all(&self.text.bytes[..count])?;
        self.text.bytes.drain(..count);
        self.written += count;
        self.worth_a_write = (self.written / 4).clamp(FIRST_WRITE, LARGEST_WRITE);
        Ok(())
    }

    pub fn drop_last_newline(&mut self) {
        if self.text.bytes.pop_if(|last| *last == b'\n').is_some()
            && let Some(origins) = &mut self.text.origins
        {
            origins.drop_last_byte();
        }
    }

    pub fn finish(&mut self) -> io::Result<()> {
        self.writer.write_all(&self.text.bytes)
    }
}
