//! Turns offsets into lines and columns, and back, without keeping the text.

use std::fmt;

use crate::scan::{BLOCK, Scanner};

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

#[derive(Clone, Debug, Default)]
pub(crate) struct LineIndex {
    /// A bit for each byte, set at newlines. The last word is never full.
    newlines: Vec<u64>,
    /// How many newlines there are up to the end of each full group of words.
    totals: Vec<u32>,
    length: usize,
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
                column += 1;
                if byte == b'\n' {
                    assert_eq!(index.offset(Position { line, column }), None);
                    (line, column) = (line + 1, 1);
                }
            }
        }
    }
}
