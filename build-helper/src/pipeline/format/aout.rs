//! Objects and programs: a header of eight words, text, data, relocation and symbols.

use super::{unpadded, word};

const HEADER: usize = 16;
const SYMBOL: usize = 12;
const EXTERNAL: u8 = 0o40;

/// Data follows text in memory.
pub const CONTIGUOUS: usize = 0o407;
/// Data starts at the next page, as with `-n`.
pub const SHARED_TEXT: usize = 0o410;
/// Data has an address space of its own, as with `-i`.
pub const SEPARATE: usize = 0o411;

#[derive(Clone, Copy)]
pub struct Aout<'b> {
    pub magic: usize,
    pub text: usize,
    pub data: usize,
    pub bss: usize,
    symbols: &'b [u8],
}

/// An external symbol.
#[derive(Clone, Copy)]
pub struct Symbol<'b> {
    pub name: &'b [u8],
    pub section: Section,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Undefined,
    /// A variable with no initialiser, which any number of objects may share.
    Common,
    Absolute,
    Text,
    Data,
}

impl Symbol<'_> {
    pub fn is_defined(&self) -> bool {
        !matches!(self.section, Section::Undefined | Section::Common)
    }
}

/// Whether the bytes start as one of the three kinds that [`Aout`] reads.
pub fn is_known_kind(bytes: &[u8]) -> bool {
    matches!(word(bytes, 0), Some(CONTIGUOUS | SHARED_TEXT | SEPARATE))
}

/// Whether the bytes are a program of any era, and not an object or an archive.
#[cfg(feature = "cli")]
pub fn is_linked(bytes: &[u8]) -> bool {
    match word(bytes, 0) {
        Some(CONTIGUOUS) => word(bytes, 14).is_some_and(|flag| flag & 1 != 0),
        magic => matches!(magic, Some(0o405 | SHARED_TEXT | SEPARATE | 0o430 | 0o431)),
    }
}

impl<'b> Aout<'b> {
    /// Gives nothing for a file of another kind, or one that is shorter than its header says.
    pub fn parse(bytes: &'b [u8]) -> Option<Self> {
        let field = |index: usize| word(bytes, 2 * index);
        let (text, data) = (field(1)?, field(2)?);
        let copies = if field(7)? & 1 == 0 { 2 } else { 1 };
        let symbols = bytes.get(HEADER + copies * (text + data)..)?;
        // The size of a very large table has lost its high bits.
        (is_known_kind(bytes) && symbols.len() >= field(4)?).then_some(Self {
            magic: field(0)?,
            text,
            data,
            bss: field(3)?,
            symbols,
        })
    }

    /// The size of the larger of the program's address spaces.
    pub fn memory(&self) -> usize {
        const PAGE: usize = 8192;
        match self.magic {
            SEPARATE => self.text.max(self.data + self.bss),
            SHARED_TEXT => self.text.next_multiple_of(PAGE) + self.data + self.bss,
            _ => self.text + self.data + self.bss,
        }
    }
}

/// The external symbols of an object. Anything else has none.
pub fn externals(object: &[u8]) -> Vec<Symbol<'_>> {
    let table = Aout::parse(object).map_or(&[][..], |object| object.symbols);
    let (mut found, mut at) = (Vec::new(), 0);
    // Most symbols are local, and a plain loop passes over them quickly even when unoptimised.
    while at + SYMBOL <= table.len() {
        let kind = table[at + 8];
        if kind & EXTERNAL != 0 {
            let section = match kind & !EXTERNAL {
                0 if word(table, at + 10) == Some(0) => Section::Undefined,
                0 => Section::Common,
                1 => Section::Absolute,
                2 => Section::Text,
                _ => Section::Data,
            };
            let name = unpadded(&table[at..at + 8]);
            found.push(Symbol { name, section });
        }
        at += SYMBOL;
    }
    found
}
