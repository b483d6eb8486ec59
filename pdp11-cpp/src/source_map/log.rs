//! Steps, packed into a few bytes each, in blocks that can be unpacked by themselves.
//!
//! A step is one to two numbers of seven bits to the byte. The first holds its length and its kind.
//! A place is left out where it is just after the last one, as it nearly always is.

use super::step::{Checkpoint, Step};
use crate::lexer::Place;
use crate::source::FileId;

/// The kinds. Those with a place take two values, the higher where the place is given.
const WRITE: u64 = 0;
const NAME: u64 = 2;
const GATHER: u64 = 4;
/// It also takes two values, the higher where the replacement is written.
const REPLACE: u64 = 6;
const GENERATE: u64 = 8;
const GATHER_MADE: u64 = 9;
const ACTUAL: u64 = 10;
const PREPEND_BODY: u64 = 11;
const PREPEND_GATHERED: u64 = 12;
const PREPEND_MADE: u64 = 13;
const ENTER: u64 = 14;
const RETURN: u64 = 15;

#[derive(Debug)]
pub(super) struct Log {
    bytes: Vec<u8>,
    /// The state at the start of each block, and where its bytes start.
    blocks: Vec<(Checkpoint, usize)>,
    /// The place after the last step's text.
    cursor: isize,
}

impl Log {
    pub fn new() -> Self {
        Self {
            bytes: Vec::new(),
            blocks: vec![(Checkpoint::START, 0)],
            cursor: 0,
        }
    }

    pub fn begin_block(&mut self, checkpoint: Checkpoint) {
        self.blocks.push((checkpoint, self.bytes.len()));
        self.cursor = 0;
    }

    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    pub fn checkpoint(&self, block: usize) -> Checkpoint {
        self.blocks[block].0
    }

    /// The last block whose start `is_reached`.
    pub fn find_block(&self, is_reached: impl Fn(&Checkpoint) -> bool) -> usize {
        self.blocks
            .partition_point(|(checkpoint, _)| is_reached(checkpoint))
            - 1
    }

    pub fn pack(&mut self, steps: &[Step]) {
        for &step in steps {
            match step {
                Step::Write(place, length) => self.put_placed(WRITE, place, length),
                Step::Name(place, length) => self.put_placed(NAME, place, length),
                Step::Gather(place, length) => self.put_placed(GATHER, place, length),
                Step::Actual(length) => self.put_kind(ACTUAL, length),
                Step::Replace {
                    definition,
                    is_written,
                    length,
                } => {
                    self.put_pair(REPLACE + u64::from(is_written), length, definition);
                    self.cursor -= length as isize;
                }
                Step::Generate(length) => self.put_kind(GENERATE, length),
                Step::GatherMade(length) => self.put_kind(GATHER_MADE, length),
                Step::PrependBody(start, length) => self.put_pair(PREPEND_BODY, length, start),
                Step::PrependGathered(start, length) => {
                    self.put_pair(PREPEND_GATHERED, length, start)
                }
                Step::PrependMade(length) => self.put_kind(PREPEND_MADE, length),
                Step::Enter(file) => self.put_kind(ENTER, file.index() as u32),
                Step::Return(file) => self.put_kind(RETURN, file.index() as u32),
            }
        }
    }

    #[inline(always)]
    fn put(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    #[inline(always)]
    fn put_kind(&mut self, kind: u64, length: u32) {
        self.put(u64::from(length) << 4 | kind);
    }

    #[inline(always)]
    fn put_pair(&mut self, kind: u64, length: u32, second: u32) {
        self.put_kind(kind, length);
        self.put(second.into());
    }

    #[inline(always)]
    fn put_placed(&mut self, kind: u64, place: Place, length: u32) {
        let distance = (place.0 - self.cursor) as i64;
        self.put_kind(kind + u64::from(distance != 0), length);
        if distance != 0 {
            self.put(distance.unsigned_abs() << 1 | u64::from(distance < 0));
        }
        self.cursor = place.0 + length as isize;
    }

    pub fn unpack(&self, block: usize) -> impl Iterator<Item = Step> {
        let end = self
            .blocks
            .get(block + 1)
            .map_or(self.bytes.len(), |next| next.1);
        let mut bytes = self.bytes[self.blocks[block].1..end].iter();
        let mut take = move || {
            let mut number = 0;
            for shift in (0..).step_by(7) {
                let byte = bytes.next()?;
                number |= u64::from(byte & 0x7f) << shift;
                if byte & 0x80 == 0 {
                    break;
                }
            }
            Some(number)
        };
        let mut cursor = 0;
        std::iter::from_fn(move || {
            let first = take()?;
            let (kind, length) = (first & 15, (first >> 4) as u32);
            let mut place = Place(cursor);
            if kind < REPLACE {
                let distance = if kind & 1 == 1 { take()? } else { 0 };
                place.0 += (distance >> 1) as isize * if distance & 1 == 1 { -1 } else { 1 };
                cursor = place.0 + length as isize;
            }
            Some(match if kind < GENERATE { kind & !1 } else { kind } {
                WRITE => Step::Write(place, length),
                NAME => Step::Name(place, length),
                GATHER => Step::Gather(place, length),
                REPLACE => {
                    cursor -= length as isize;
                    Step::Replace {
                        definition: take()? as u32,
                        is_written: kind & 1 == 1,
                        length,
                    }
                }
                GENERATE => Step::Generate(length),
                GATHER_MADE => Step::GatherMade(length),
                ACTUAL => Step::Actual(length),
                PREPEND_BODY => Step::PrependBody(take()? as u32, length),
                PREPEND_GATHERED => Step::PrependGathered(take()? as u32, length),
                PREPEND_MADE => Step::PrependMade(length),
                ENTER => Step::Enter(FileId::new(length as usize)),
                _ => Step::Return(FileId::new(length as usize)),
            })
        })
    }
}
