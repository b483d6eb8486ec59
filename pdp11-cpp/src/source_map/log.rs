//! Steps, packed into a few bytes each, in blocks that can be unpacked by themselves.
//!
//! A step is one to two numbers of seven bits to the byte. The first holds its length and its kind.
//! A place is left out where it is just after the last one, as it nearly always is. That of
//! a `Gather` is expected one byte later, after the call's `(`.

use super::step::{Checkpoint, Step};
use crate::buffer::Buffer;
use crate::lexer::Place;
use crate::source::FileId;

/// The kinds. Those with a place take two values, the higher where the place is given.
const WRITE: u64 = 0;
const NAME: u64 = 2;
const GATHER: u64 = 4;
const REPLACE: u64 = 6;
const GENERATE: u64 = 8;
const GATHER_MADE: u64 = 9;
const SPLIT: u64 = 10;
const PREPEND_BODY: u64 = 11;
const PREPEND_GATHERED: u64 = 12;
const PREPEND_MADE: u64 = 13;
const ENTER: u64 = 14;
const RETURN: u64 = 15;

#[derive(Debug)]
pub(super) struct Log {
    bytes: Buffer,
    /// The state at the start of each block, and where its bytes start.
    blocks: Vec<(Checkpoint, usize)>,
    block_start: usize,
    /// The place after the last step's text.
    cursor: isize,
}

/// How far a block has been read.
#[derive(Debug)]
pub(super) struct Reading {
    pub block: usize,
    at: usize,
    cursor: isize,
}

impl Log {
    /// So many steps fit a packer, as none takes more than 16 bytes.
    pub const STEPS_AT_ONCE: usize = 15;

    pub fn new() -> Self {
        Self {
            bytes: Buffer::default(),
            blocks: vec![(Checkpoint::START, 0)],
            block_start: 0,
            cursor: 0,
        }
    }

    pub fn begin_block(&mut self, checkpoint: Checkpoint) {
        self.blocks.push((checkpoint, self.bytes.len()));
        (self.block_start, self.cursor) = (self.bytes.len(), 0);
    }

    /// How many bytes the last block has.
    #[inline(always)]
    pub fn block_length(&self) -> usize {
        self.bytes.len() - self.block_start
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

    /// Adds the steps that `give` puts into the packer.
    #[inline(always)]
    pub fn add(&mut self, give: impl FnOnce(&mut Packer)) {
        self.bytes.fill(
            #[inline(always)]
            |room| {
                let mut packer = Packer {
                    room,
                    length: 0,
                    cursor: self.cursor,
                };
                give(&mut packer);
                self.cursor = packer.cursor;
                packer.length.into()
            },
        );
    }

    #[inline(never)]
    pub fn add_any(&mut self, step: Step) {
        self.add(|packer| packer.take(step));
    }

    pub fn start_of(&self, block: usize) -> Reading {
        Reading {
            block,
            at: self.blocks[block].1,
            cursor: 0,
        }
    }

    /// The next step of a block, if it has one by now.
    pub fn next_step(&self, reading: &mut Reading) -> Option<Step> {
        let next_block = self.blocks.get(reading.block + 1);
        let bytes = &self.bytes.text()[..next_block.map_or(self.bytes.len(), |next| next.1)];
        let mut take = || {
            let mut number = 0;
            for shift in (0..).step_by(7) {
                let byte = bytes.get(reading.at)?;
                reading.at += 1;
                number |= u64::from(byte & 0x7f) << shift;
                if byte & 0x80 == 0 {
                    break;
                }
            }
            Some(number)
        };
        let first = take()?;
        let (kind, length) = (first & 15, (first >> 4) as u32);
        let mut place = Place(reading.cursor + isize::from(kind & !1 == GATHER));
        if kind < REPLACE {
            let distance = if kind & 1 == 1 { take()? } else { 0 };
            place.0 += (distance >> 1) as isize * if distance & 1 == 1 { -1 } else { 1 };
            reading.cursor = place.0 + length as isize;
        }
        Some(match if kind < REPLACE { kind & !1 } else { kind } {
            WRITE => Step::Write(place, length),
            NAME => Step::Name(place, length),
            GATHER => Step::Gather(place, length),
            REPLACE => {
                reading.cursor -= length as isize;
                Step::Replace(take()? as u32, length)
            }
            GENERATE => Step::Generate(length),
            GATHER_MADE => Step::GatherMade(length),
            SPLIT => Step::Split(length),
            PREPEND_BODY => Step::PrependBody(take()? as u32, length),
            PREPEND_GATHERED => Step::PrependGathered(take()? as u32, length),
            PREPEND_MADE => Step::PrependMade(length),
            ENTER => Step::Enter(FileId::new(length as usize)),
            _ => Step::Return(FileId::new(length as usize)),
        })
    }
}

/// A few steps while they are packed. Their length fits in a byte, so no write checks its bounds.
pub(super) struct Packer<'a> {
    room: &'a mut [u8; 256],
    length: u8,
    cursor: isize,
}

impl Packer<'_> {
    /// Where the kind of the step is known, this compiles to just the code for that kind.
    #[inline(always)]
    pub fn take(&mut self, step: Step) {
        match step {
            Step::Write(place, length) => self.put_placed(WRITE, place, length),
            Step::Name(place, length) => self.put_placed(NAME, place, length),
            Step::Gather(place, length) => {
                self.cursor += 1;
                self.put_placed(GATHER, place, length)
            }
            Step::Split(start) => self.put_kind(SPLIT, start),
            Step::Replace(definition, length) => {
                self.put_pair(REPLACE, length, definition);
                self.cursor -= length as isize;
            }
            Step::Generate(length) => self.put_kind(GENERATE, length),
            Step::GatherMade(length) => self.put_kind(GATHER_MADE, length),
            Step::PrependBody(start, length) => self.put_pair(PREPEND_BODY, length, start),
            Step::PrependGathered(start, length) => self.put_pair(PREPEND_GATHERED, length, start),
            Step::PrependMade(length) => self.put_kind(PREPEND_MADE, length),
            Step::Enter(file) => self.put_kind(ENTER, file.index() as u32),
            Step::Return(file) => self.put_kind(RETURN, file.index() as u32),
        }
    }

    #[inline(always)]
    fn put(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.room[usize::from(self.length)] = number as u8 | 0x80;
            self.length += 1;
            number >>= 7;
        }
        self.room[usize::from(self.length)] = number as u8;
        self.length += 1;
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
        match (place.0 - self.cursor) as i64 {
            0 => self.put_kind(kind, length),
            distance => {
                self.put_kind(kind + 1, length);
                self.put(distance.unsigned_abs() << 1 | u64::from(distance < 0));
            }
        }
        self.cursor = place.0 + length as isize;
    }
}
