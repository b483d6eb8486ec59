//! The searches a block at a time, written once for every kind of vector.
//!
//! Each turns a block of text into masks that have a bit for each byte. Among calls most searches
//! end within a few bytes, so they start with half a block, which takes half the work.

use std::ops::ControlFlow::{self, Break, Continue};

use super::class::{ByteSet, CALL, CLASS, DOLLAR, NEWLINE, QUOTING};
use super::filter::first_of;
use super::simd::Simd;
use super::{BLOCK, Filter, Scan, Stop, Word};

const HALF: usize = BLOCK / 2;

/// The first `WIDTH` bytes of a block of text, ready to be classified.
#[derive(Clone, Copy)]
struct View<'t, V: Simd, const WIDTH: usize> {
    simd: V,
    /// The block, and the eight bytes after it.
    bytes: &'t [u8; BLOCK + 8],
    block: V::Block,
}

/// At each low nibble, the one byte of `classes` that has it.
const fn members(classes: u8) -> [u8; 16] {
    const NOBODY: u8 = 0x80;
    let mut table = [NOBODY; 16];
    let mut byte = 0;
    while byte < 128 {
        if CLASS[byte] & classes != 0 {
            assert!(table[byte % 16] == NOBODY, "two members share a nibble");
            table[byte % 16] = byte as u8;
        }
        byte += 1;
    }
    table
}

/// The bits below the lowest of `stops`, or all of them if there is none.
#[inline(always)]
fn before_first(stops: u64) -> u64 {
    !stops & stops.wrapping_sub(1)
}

impl<'t, V: Simd, const WIDTH: usize> View<'t, V, WIDTH> {
    /// The views of the search for words overlap, so that one of them has a word's first eight bytes.
    const STRIDE: usize = WIDTH - 8;
    const IN_STRIDE: u64 = (1 << Self::STRIDE) - 1;

    #[inline(always)]
    fn new(simd: V, text: &'t [u8], at: usize) -> Self {
        let bytes: &[u8; BLOCK + 8] = text[at..]
            .first_chunk()
            .expect("the sentinel ends every search");
        let block = simd.load(bytes.first_chunk().expect("a view holds a block"));
        Self { simd, bytes, block }
    }

    #[inline(always)]
    fn is(self, byte: u8) -> V::Block {
        self.simd.equal(self.block, self.simd.splat(byte))
    }

    #[inline(always)]
    fn is_of<const CLASSES: u8>(self) -> V::Block {
        let candidates = self
            .simd
            .by_low_nibble(const { members(CLASSES) }, self.block);
        self.simd.equal(candidates, self.block)
    }

    #[inline(always)]
    fn is_in(self, set: ByteSet) -> V::Block {
        const ROWS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 1, 1, 1, 1, 1, 1, 1];
        let simd = self.simd;
        let row = simd.by_high_nibble(ROWS, self.block);
        simd.equal(simd.and(simd.by_low_nibble(set.0, self.block), row), row)
    }

    #[inline(always)]
    fn starts_pair(self, [first, second]: [u8; 2]) -> V::Block {
        let simd = self.simd;
        let next = simd.load(self.bytes[1..].first_chunk().expect("a view holds more"));
        simd.and(self.is(first), simd.equal(next, simd.splat(second)))
    }

    /// The bytes of `CLASSES`, and the comments.
    #[inline(always)]
    fn is_comment_or<const CLASSES: u8>(self) -> V::Block {
        self.simd
            .or(self.is_of::<CLASSES>(), self.starts_pair(*b"/*"))
    }

    /// The bytes of `CLASSES`, the comments, and the newlines before a `#`.
    #[inline(always)]
    fn stops_in_text<const CLASSES: u8>(self) -> u64 {
        let directives = self.starts_pair(*b"\n#");
        self.mask(self.simd.or(self.is_comment_or::<CLASSES>(), directives))
    }

    #[inline(always)]
    fn stops_in_line(self) -> u64 {
        self.mask(self.is_comment_or::<{ QUOTING | DOLLAR | NEWLINE }>())
    }

    #[inline(always)]
    fn mask(self, found: V::Block) -> u64 {
        if WIDTH == HALF {
            self.simd.mask_of_half(found)
        } else {
            self.simd.mask(found)
        }
    }

    /// How many newlines there are among these bytes.
    #[inline(always)]
    fn newlines_in(self, bytes: u64) -> usize {
        (self.mask(self.is(b'\n')) & bytes).count_ones() as usize
    }

    /// One step of [`Scan::live`], which moves `stop` on. `word_goes_on` is 1 if the byte before the
    /// view is part of a word. Unless the search ends here, it gives that for the next view.
    #[inline(always)]
    fn live(
        self,
        stop: &mut Stop,
        word_goes_on: u64,
        filter: &Filter,
    ) -> ControlFlow<Option<Word>, u64> {
        let stops = self.stops_in_text::<{ QUOTING | DOLLAR }>() | !Self::IN_STRIDE;
        let words = self.mask(self.is_in(ByteSet::WORD_BYTES));
        let initials = self.mask(self.is_in(filter.initials));
        let mut starts = initials & !((words << 1) | word_goes_on) & before_first(stops);
        while starts != 0 {
            let start = starts.trailing_zeros() as usize;
            let length = (!(words >> start)).trailing_zeros() as usize;
            let bytes = self.bytes[start..]
                .first_chunk()
                .expect("eight bytes follow a block");
            let head = first_of(*bytes, length);
            if filter.passes(head) {
                stop.at += start;
                stop.newlines += self.newlines_in((1 << start) - 1);
                return Break(Some(Word { length, head }));
            }
            starts &= starts - 1;
        }
        stop.newlines += self.newlines_in(before_first(stops));
        if stops & Self::IN_STRIDE != 0 {
            stop.at += stops.trailing_zeros() as usize;
            return Break(None);
        }
        stop.at += Self::STRIDE;
        Continue(words >> (Self::STRIDE - 1) & 1)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Vectors<V>(pub V);

impl<V: Simd> Vectors<V> {
    /// Stops at the first byte that `stops` finds in any block, for searches that are often long.
    #[inline(always)]
    fn search(self, text: &[u8], mut at: usize, stops: impl Fn(View<V, BLOCK>) -> u64) -> Stop {
        let mut newlines = 0;
        loop {
            let view = View::new(self.0, text, at);
            let stops = stops(view);
            newlines += view.newlines_in(before_first(stops));
            if stops != 0 {
                at += stops.trailing_zeros() as usize;
                return Stop { at, newlines };
            }
            at += BLOCK;
        }
    }
}

impl<V: Simd> Scan for Vectors<V> {
    #[inline(always)]
    fn live(self, text: &[u8], at: usize, filter: &Filter) -> (Stop, Option<Word>) {
        let mut stop = Stop { at, newlines: 0 };
        let mut word_goes_on =
            match View::<V, HALF>::new(self.0, text, at).live(&mut stop, 0, filter) {
                Break(word) => return (stop, word),
                Continue(word_goes_on) => word_goes_on,
            };
        loop {
            let view = View::<V, BLOCK>::new(self.0, text, stop.at);
            word_goes_on = match view.live(&mut stop, word_goes_on, filter) {
                Break(word) => return (stop, word),
                Continue(word_goes_on) => word_goes_on,
            };
        }
    }

    #[inline(always)]
    fn skipped(self, text: &[u8], from: usize) -> Stop {
        self.search(
            text,
            from,
            #[inline(always)]
            |view| view.stops_in_text::<QUOTING>(),
        )
    }

    #[inline(always)]
    fn in_line(self, text: &[u8], mut at: usize) -> usize {
        loop {
            let stops = View::<V, HALF>::new(self.0, text, at).stops_in_line();
            if stops != 0 {
                return at + stops.trailing_zeros() as usize;
            }
            at += HALF;
        }
    }

    #[inline(always)]
    fn in_call(
        self,
        text: &[u8],
        mut at: usize,
        mut goes_on: impl FnMut(u8, usize) -> bool,
    ) -> Result<usize, usize> {
        loop {
            let view = View::<V, HALF>::new(self.0, text, at);
            let stops = view.stops_in_line();
            let mut marks = view.mask(view.is_of::<CALL>()) & before_first(stops);
            while marks != 0 {
                let mark = marks.trailing_zeros() as usize;
                if !goes_on(view.bytes[mark], at + mark) {
                    return Ok(at + mark);
                }
                marks &= marks - 1;
            }
            if stops != 0 {
                return Err(at + stops.trailing_zeros() as usize);
            }
            at += HALF;
        }
    }

    #[inline(always)]
    fn comment_end(self, text: &[u8], from: usize) -> Stop {
        self.search(
            text,
            from,
            #[inline(always)]
            |view| view.mask(view.starts_pair(*b"*/")),
        )
    }

    #[inline(always)]
    fn newline_masks(self, blocks: &[[u8; BLOCK]], masks: &mut Vec<u64>) {
        let (simd, start) = (self.0, masks.len());
        masks.resize(start + blocks.len(), 0);
        for (mask, bytes) in masks[start..].iter_mut().zip(blocks) {
            *mask = simd.mask(simd.equal(simd.load(bytes), simd.splat(b'\n')));
        }
    }
}
