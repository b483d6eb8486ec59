//! Turns offsets into lines and columns, and back, without keeping the text.

use std::fmt;

use crate::scan::{BLOCK, Scan, Scanner};

/// A place in a file. Both numbers start at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// The true line, which markers and `__LINE__` may have drifted from.
    pub line: u32,
    /// Counts bytes: a tab is one, and a byte order mark is none.
    pub column: u32,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

const WORDS_IN_GROUP: usize = 16;

/// The bytes of a file that its clean text lacks, apart from any padding at its end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Removed {
    /// The length of the byte order mark.
    pub byte_order_mark: usize,
    /// The offset in the clean text of each newline that had a carriage return before it.
    pub carriage_returns: Vec<u32>,
}

/// Relates the offsets of a clean text to its lines, and to the offsets of the file on disk.
#[derive(Clone, Debug, Default)]
pub(crate) struct LineIndex {
    /// A bit for each byte, set at newlines. The last word is never full.
    newlines: Vec<u64>,
    /// How many newlines there are up to the end of each full group of words.
    totals: Vec<u32>,
    length: usize,
    removed: Removed,
}

fn count(words: &[u64]) -> u32 {
    words.iter().map(|word| word.count_ones()).sum()
}

impl LineIndex {
    /// How many bytes are indexed.
    pub fn length(&self) -> usize {
        self.length
    }

    pub fn extend(&mut self, text: &[u8], scanner: Scanner) {
        let mut carry = self.newlines.pop().unwrap_or(0);
        let (first, shift) = (self.newlines.len(), self.length % 64);
        let (blocks, rest) = text.as_chunks();
        let mut last = [0; BLOCK];
        last[..rest.len()].copy_from_slice(rest);
        scanner.newline_masks(blocks, &mut self.newlines);
        scanner.newline_masks(&[last], &mut self.newlines);
        for word in &mut self.newlines[first..] {
            let wide = u128::from(*word) << shift;
            (*word, carry) = (wide as u64 | carry, (wide >> 64) as u64);
        }
        self.length += text.len();
        self.newlines.resize(self.length / 64 + 1, carry);

        let full = &self.newlines[self.totals.len() * WORDS_IN_GROUP..self.length / 64];
        for group in full.chunks_exact(WORDS_IN_GROUP) {
            self.totals
                .push(self.totals.last().unwrap_or(&0) + count(group));
        }
    }

    pub fn note_removed(&mut self, removed: Removed) {
        self.removed.byte_order_mark += removed.byte_order_mark;
        self.removed
            .carriage_returns
            .extend(removed.carriage_returns);
    }

    /// The offset on disk of a clean offset. A newline that was a CRLF starts at the CR.
    pub fn on_disk(&self, offset: u32) -> usize {
        let returns = self
            .removed
            .carriage_returns
            .partition_point(|&newline| newline < offset);
        self.removed.byte_order_mark + offset as usize + returns
    }

    /// The clean offset of a byte on disk, unless it is in the byte order mark or past the text.
    pub fn in_clean_text(&self, on_disk: usize) -> Option<u32> {
        let after_mark = on_disk.checked_sub(self.removed.byte_order_mark)?;
        let returns = &self.removed.carriage_returns;
        // The carriage return with `index` others before it is at its newline's offset plus `index`.
        let (mut before, mut others) = (0, returns.len());
        while before < others {
            let index = before.midpoint(others);
            if returns[index] as usize + index < after_mark {
                before = index + 1;
            } else {
                others = index;
            }
        }
        Some(after_mark - before)
            .filter(|&offset| offset < self.length)
            .map(|offset| offset as u32)
    }

    /// The offset of the first newline at or after `offset`, or else the length of the text.
    #[inline]
    pub fn line_end(&self, offset: u32) -> u32 {
        let (mut index, mut mask) = (offset as usize / 64, u64::MAX << (offset % 64));
        while let Some(word) = self.newlines.get(index) {
            if word & mask != 0 {
                return index as u32 * 64 + (word & mask).trailing_zeros();
            }
            (index, mask) = (index + 1, u64::MAX);
        }
        self.length as u32
    }

    /// The offset after the last newline before `offset`, or else 0.
    #[inline]
    pub fn line_start_at(&self, offset: u32) -> u32 {
        let (mut index, mut mask) = (offset as usize / 64, (1 << (offset % 64)) - 1);
        loop {
            let word = self.newlines[index] & mask;
            if word != 0 || index == 0 {
                return (index as u32 + 1) * 64 - word.leading_zeros();
            }
            (index, mask) = (index - 1, u64::MAX);
        }
    }

    fn before_group(&self, group: usize) -> u32 {
        group.checked_sub(1).map_or(0, |last| self.totals[last])
    }

    pub fn position(&self, offset: u32) -> Position {
        let word = offset as usize / 64;
        let group = word / WORDS_IN_GROUP;
        let in_word = self.newlines[word] & ((1 << (offset % 64)) - 1);
        let line = 1
            + self.before_group(group)
            + count(&self.newlines[group * WORDS_IN_GROUP..word])
            + in_word.count_ones();
        let start = self.line_start(line).expect("the line was just counted");
        let column = offset - start + 1;
        Position { line, column }
    }

    pub fn offset(&self, position: Position) -> Option<u32> {
        let start = self.line_start(position.line)?;
        let end = self.line_start(position.line + 1)?;
        let offset = start.checked_add(position.column.checked_sub(1)?)?;
        (offset < end).then_some(offset)
    }

    fn line_start(&self, line: u32) -> Option<u32> {
        let newlines_before = line.checked_sub(1)?;
        if newlines_before == 0 {
            return Some(0);
        }
        let group = self
            .totals
            .partition_point(|&total| total < newlines_before);
        let mut wanted = newlines_before - self.before_group(group);
        for index in group * WORDS_IN_GROUP..self.newlines.len() {
            let word = self.newlines[index];
            if wanted <= word.count_ones() {
                let from_wanted = (1..wanted).fold(word, |word, _| word & (word - 1));
                return Some(index as u32 * 64 + from_wanted.trailing_zeros() + 1);
            }
            wanted -= word.count_ones();
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_match_counting_however_the_text_arrives() {
        let text: Vec<u8> = [0, 0, 5, 62, 63, 64, 3000, 1, 0, 1023, 200]
            .iter()
            .flat_map(|&length| [vec![b'x'; length], vec![b'\n']].concat())
            .collect();
        for piece in [1, 63, 64, 100, 1024, 10_000] {
            let mut index = LineIndex::default();
            for piece in text.chunks(piece) {
                index.extend(piece, Scanner::new(true));
            }
            let (mut line, mut column) = (1, 1);
            for (offset, &byte) in (0..).zip(&text) {
                assert_eq!(index.position(offset), Position { line, column });
                assert_eq!(index.offset(Position { line, column }), Some(offset));
                assert_eq!(index.line_start_at(offset), offset + 1 - column);
                column += 1;
                if byte == b'\n' {
                    assert_eq!(index.offset(Position { line, column }), None);
                    (line, column) = (line + 1, 1);
                }
            }
        }
    }
}
