//! The searches a block at a time, written once for every kind of vector.
//!
//! Each turns a block of text into masks that have a bit for each byte.

use super::class::{ByteSet, CALL, CLASS, DOLLAR, QUOTING, WORD};
use super::filter::first_of;
use super::simd::Simd;
use super::{BLOCK, Filter, Scan, Stop, Word};

/// Blocks overlap, so that the first eight bytes of every word are in the block where it starts.
const STRIDE: usize = BLOCK - 8;
const IN_STRIDE: u64 = (1 << STRIDE) - 1;

/// A block of text, ready to be classified.
#[derive(Clone, Copy)]
struct View<'t, V: Simd> {
    simd: V,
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

/// A block, and the eight bytes after it.
#[inline(always)]
fn block_at(text: &[u8], at: usize) -> &[u8; BLOCK + 8] {
    text[at..]
        .first_chunk()
        .expect("the sentinel ends every search")
}

impl<'t, V: Simd> View<'t, V> {
    #[inline(always)]
    fn new(simd: V, text: &'t [u8], at: usize) -> Self {
        let bytes = block_at(text, at);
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

    #[inline(always)]
    fn mask(self, found: V::Block) -> u64 {
        self.simd.mask(found) & IN_STRIDE
    }
}

/// Where the searches stop in a block, from some byte of it to the end of its stride.
///
/// The lowest bit is that byte's.
#[derive(Clone, Copy, Default)]
struct Marks {
    /// Quotes, backslashes, `$`, comments, and newlines before a `#`.
    stops: u64,
    newlines: u64,
    /// Parentheses and commas.
    call: u64,
    /// The bytes of words, in the whole block.
    words: u64,
    /// The bytes that a macro's name may start with.
    initials: u64,
}

/// The vector searches, with the marks of the last block that they looked at.
///
/// Most searches are short, and the next one starts in the same block. Classifying that again
/// would take longer than all the rest of the search.
pub(crate) struct Vectors<V> {
    simd: V,
    /// The stride of that block. It is empty if there is none.
    start: usize,
    end: usize,
    marks: Marks,
    initials: ByteSet,
}

/// The bits below the lowest of `stops`, or all of them if there is none.
#[inline(always)]
fn before_first(stops: u64) -> u64 {
    !stops & stops.wrapping_sub(1)
}

impl<V: Simd> Vectors<V> {
    #[inline(always)]
    pub fn new(simd: V) -> Self {
        Self {
            simd,
            start: 0,
            end: 0,
            marks: Marks::default(),
            initials: ByteSet::default(),
        }
    }

    #[inline(always)]
    fn classify(&mut self, text: &[u8], at: usize) -> Marks {
        let (simd, view) = (self.simd, View::new(self.simd, text, at));
        let others = view.is_comment_or::<{ QUOTING | DOLLAR }>();
        (self.start, self.end) = (at, at + STRIDE);
        self.marks = Marks {
            stops: view.mask(simd.or(others, view.starts_pair(*b"\n#"))),
            newlines: view.mask(view.is(b'\n')),
            call: view.mask(view.is_of::<CALL>()),
            words: simd.mask(view.is_in(const { ByteSet::of_class(WORD) })),
            initials: view.mask(view.is_in(self.initials)),
        };
        self.marks
    }

    /// The marks from `at` up to `self.end`.
    #[inline(always)]
    fn marks_from(&mut self, text: &[u8], at: usize) -> Marks {
        if at >= self.end {
            return self.classify(text, at);
        }
        let (
            Marks {
                stops,
                newlines,
                call,
                words,
                initials,
            },
            shift,
        ) = (self.marks, at - self.start);
        Marks {
            stops: stops >> shift,
            newlines: newlines >> shift,
            call: call >> shift,
            words: words >> shift,
            initials: initials >> shift,
        }
    }
}

/// Stops at the first byte that `stops` finds in any block, for searches that are often long.
#[inline(always)]
fn search<V: Simd>(
    simd: V,
    text: &[u8],
    mut at: usize,
    stops: impl Fn(View<V>) -> V::Block,
) -> Stop {
    let mut newlines = 0;
    loop {
        let view = View::new(simd, text, at);
        let stops = view.mask(stops(view));
        newlines += (view.mask(view.is(b'\n')) & before_first(stops)).count_ones() as usize;
        if stops != 0 {
            at += stops.trailing_zeros() as usize;
            return Stop { at, newlines };
        }
        at += STRIDE;
    }
}

impl<V: Simd> Scan for Vectors<V> {
    #[inline(always)]
    fn forget(&mut self) {
        self.end = 0;
    }

    #[inline(always)]
    fn use_filter(&mut self, filter: &Filter) {
        (self.initials, self.end) = (filter.initials, 0);
    }

    #[inline(always)]
    fn live(&mut self, text: &[u8], mut at: usize, filter: &Filter) -> (Stop, Option<Word>) {
        let (mut newlines, mut word_goes_on) = (0, 0);
        let mut marks = self.marks_from(text, at);
        loop {
            let before_stop = before_first(marks.stops);
            let mut starts = marks.initials & !((marks.words << 1) | word_goes_on) & before_stop;
            let block = block_at(text, at);
            while starts != 0 {
                let start = starts.trailing_zeros() as usize;
                let length = (!(marks.words >> start)).trailing_zeros() as usize;
                let bytes = block[start..]
                    .first_chunk()
                    .expect("eight bytes follow a block");
                let head = first_of(*bytes, length);
                if filter.passes(head) {
                    newlines += (marks.newlines & before_first(starts)).count_ones() as usize;
                    return (
                        Stop {
                            at: at + start,
                            newlines,
                        },
                        Some(Word { length, head }),
                    );
                }
                starts &= starts - 1;
            }
            newlines += (marks.newlines & before_stop).count_ones() as usize;
            if marks.stops != 0 {
                at += marks.stops.trailing_zeros() as usize;
                return (Stop { at, newlines }, None);
            }
            (at, word_goes_on) = (self.end, self.marks.words >> (STRIDE - 1) & 1);
            marks = self.classify(text, at);
        }
    }

    #[inline(always)]
    fn skipped(&mut self, text: &[u8], from: usize) -> Stop {
        let simd = self.simd;
        search(
            simd,
            text,
            from,
            #[inline(always)]
            |view| simd.or(view.is_comment_or::<QUOTING>(), view.starts_pair(*b"\n#")),
        )
    }

    #[inline(always)]
    fn in_line(&mut self, text: &[u8], mut at: usize) -> usize {
        loop {
            let marks = self.marks_from(text, at);
            let stops = marks.stops | marks.newlines;
            if stops != 0 {
                return at + stops.trailing_zeros() as usize;
            }
            at = self.end;
        }
    }

    #[inline(always)]
    fn in_call(
        &mut self,
        text: &[u8],
        mut at: usize,
        mut goes_on: impl FnMut(u8, usize) -> bool,
    ) -> usize {
        loop {
            let marks = self.marks_from(text, at);
            let stops = marks.stops | marks.newlines;
            let mut call = marks.call & before_first(stops);
            while call != 0 {
                let mark = at + call.trailing_zeros() as usize;
                if !goes_on(text[mark], mark) {
                    return mark;
                }
                call &= call - 1;
            }
            if stops != 0 {
                return at + stops.trailing_zeros() as usize;
            }
            at = self.end;
        }
    }

    #[inline(always)]
    fn comment_end(&mut self, text: &[u8], from: usize) -> Stop {
        search(
            self.simd,
            text,
            from,
            #[inline(always)]
            |view| view.starts_pair(*b"*/"),
        )
    }

    #[inline(always)]
    fn newline_masks(&mut self, blocks: &[[u8; BLOCK]], masks: &mut Vec<u64>) {
        let (simd, start) = (self.simd, masks.len());
        masks.resize(start + blocks.len(), 0);
        for (mask, bytes) in masks[start..].iter_mut().zip(blocks) {
            *mask = simd.mask(simd.equal(simd.load(bytes), simd.splat(b'\n')));
        }
    }
}
