//! The classes of bytes that scanning tells apart, one bit each.

pub const WORD: u8 = 1;
pub const NEWLINE: u8 = 1 << 1;
pub const SLASH: u8 = 1 << 2;
/// Quotes and the backslash.
pub const QUOTING: u8 = 1 << 3;
pub const DOLLAR: u8 = 1 << 4;
/// Parentheses and the comma.
pub const CALL: u8 = 1 << 5;

pub static CLASS: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => WORD,
            b'\n' => NEWLINE,
            b'/' => SLASH,
            b'"' | b'\'' | b'\\' => QUOTING,
            b'$' => DOLLAR,
            b'(' | b')' | b',' => CALL,
            _ => 0,
        };
        byte += 1;
    }
    table
};

/// A set of ASCII bytes. At each low nibble it has a bit for each high nibble, as vectors need.
#[derive(Clone, Copy, Default)]
pub struct ByteSet(pub [u8; 16]);

impl ByteSet {
    pub const fn of_class(class: u8) -> Self {
        let (mut set, mut byte) = (Self([0; 16]), 0);
        while byte < 128 {
            if CLASS[byte as usize] == class {
                set.insert(byte);
            }
            byte += 1;
        }
        set
    }

    #[inline(always)]
    pub const fn insert(&mut self, byte: u8) {
        self.0[byte as usize & 15] |= 1 << (byte >> 4);
    }

    #[inline(always)]
    pub fn has(&self, byte: u8) -> bool {
        self.0[byte as usize & 15] as u32 >> (byte >> 4) & 1 != 0
    }
}

#[inline(always)]
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0b | 0x0c | b'\r')
}

/// The bytes that may follow a name's first, which differ between dialects.
#[derive(Clone, Copy)]
pub struct NameBytes(u8);

impl NameBytes {
    #[inline(always)]
    pub fn new(dollar_in_names: bool) -> Self {
        Self(if dollar_in_names { WORD | DOLLAR } else { WORD })
    }

    #[inline(always)]
    pub fn has(self, byte: u8) -> bool {
        CLASS[byte as usize] & self.0 != 0
    }

    /// The end of the run of name bytes at `at`. Some other byte must follow it.
    #[inline(always)]
    pub fn name_end(self, text: &[u8], mut at: usize) -> usize {
        while CLASS[text[at] as usize] & self.0 != 0 {
            at += 1;
        }
        at
    }

    pub fn number_end(self, text: &[u8], mut at: usize) -> usize {
        while self.has(text[at]) || text[at] == b'.' {
            at += 1;
        }
        at
    }
}

/// Whether no search could stop in `text`, whatever the macros are. Most constants are like this.
pub fn is_inert(mut text: &[u8]) -> bool {
    while let [byte, rest @ ..] = text {
        if CLASS[*byte as usize] & !CALL != 0 && !byte.is_ascii_digit() {
            return false;
        }
        text = rest;
    }
    true
}
