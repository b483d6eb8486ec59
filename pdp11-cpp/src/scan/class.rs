//! The classes of bytes that scanning tells apart, one bit each.

pub const WORD: u8 = 1;
pub const NEWLINE: u8 = 1 << 1;
pub const SLASH: u8 = 1 << 2;
/// Quotes and the backslash.
pub const QUOTING: u8 = 1 << 3;
pub const DOLLAR: u8 = 1 << 4;
/// Parentheses and the comma.
pub const CALL: u8 = 1 << 5;
pub const BLANK: u8 = 1 << 6;
/// A digit is of the class `WORD` too.
pub const DIGIT: u8 = 1 << 7;

pub const CLASS: &[u8; 256] = &{
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => WORD,
            b'0'..=b'9' => WORD | DIGIT,
            b'\n' => NEWLINE,
            b'/' => SLASH,
            b'"' | b'\'' | b'\\' => QUOTING,
            b'$' => DOLLAR,
            b'(' | b')' | b',' => CALL,
            b' ' | b'\t' | 0x0b | 0x0c | b'\r' => BLANK,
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
    /// The bytes that a name may start with.
    pub const NAME_STARTS: Self = Self([0; 16]).with(WORD);
    pub const WORD_BYTES: Self = Self::NAME_STARTS.with(WORD | DIGIT);

    /// Adds the bytes that have just these classes.
    const fn with(mut self, classes: u8) -> Self {
        let mut byte = 0;
        while byte < 128 {
            if CLASS[byte as usize] == classes {
                self.insert(byte);
            }
            byte += 1;
        }
        self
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
    CLASS[byte as usize] == BLANK
}

#[inline(always)]
pub fn is_name_start(byte: u8) -> bool {
    CLASS[byte as usize] == WORD
}

/// Whether a byte is no part of a word, and no search of live text can stop at it.
#[inline(always)]
pub fn is_plain(byte: u8) -> bool {
    CLASS[byte as usize] & !(CALL | BLANK) == 0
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
        // Most names end within eight bytes, which need only one check of their bounds.
        if let Some(chunk) = text[at..].first_chunk::<8>() {
            let mut length = 0;
            while length < 8 {
                if CLASS[chunk[length] as usize] & self.0 == 0 {
                    return at + length;
                }
                length += 1;
            }
            at += length;
        }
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
