//! Where a run refuses to go on. `docs/language.md` states each of these.

/// A run ends before its input does. The reason has been reported already.
pub(crate) struct Halt;

const MIB: usize = 1 << 20;

pub(crate) const INCLUDE_DEPTH: usize = 256;

/// Macros inside one another's replacements. `-R` lifts it.
pub(crate) const EXPANSION_DEPTH: usize = 100_000;

pub(crate) const DEFAULT_EXPANSION_SIZE: usize = 64 * MIB;

/// One replacement, or the actuals of one call, whatever the limit on expansion is raised to.
pub(crate) const REPLACEMENT_SIZE: usize = 1024 * MIB;

/// What a call counts for besides its replacement's length, given how many formals its body uses.
///
/// This makes macros that expand to nothing, and empty actuals, reach the limit too.
#[inline(always)]
pub(crate) fn overhead_of_call(uses: usize) -> usize {
    16 * (1 + uses)
}

/// The operands and operators of one `#if`.
pub(crate) const EXPRESSION_LENGTH: usize = 1_000_000;

/// Open parentheses and waiting operators in one `#if`.
pub(crate) const EXPRESSION_DEPTH: usize = 10_000;

/// The main file, which is read piece by piece. Offsets in a file fit in 32 bits.
pub(crate) const MAIN_FILE_SIZE: usize = 1024 * MIB;

/// What has to be held whole: a header, or a stretch of the main file with no place to pause.
pub(crate) const RESIDENT_SIZE: usize = 128 * MIB;

/// The work of a run that is not just reading its main file once.
pub(crate) const WORK: u64 = 1024 * MIB as u64;

/// What each thing adds to the work. A plain byte of a header adds 1.
pub(crate) mod work {
    /// An `#include` in a header, besides what any directive adds.
    pub(crate) const INCLUDE: u64 = 256;
    /// A quote, a comment or a backslash.
    pub(crate) const TOKEN: u64 = 16;
    /// Each byte of the size of an expansion.
    pub(crate) const EXPANDED_BYTE: u64 = 8;
    /// What the limit grows by for each byte of a header that the run has not read before.
    pub(crate) const ALLOWED_FOR_EACH_BYTE: u64 = 64;

    /// A directive of `length` bytes, which has so many items or uses of formals.
    #[inline]
    pub(crate) fn directive(is_live: bool, length: u64, parts: usize) -> u64 {
        if is_live {
            384 + 8 * length + 32 * parts as u64
        } else {
            64
        }
    }
}

pub(crate) const DEFAULT_DIAGNOSTICS: usize = 100;

pub(crate) fn in_words(bytes: usize) -> String {
    if bytes >= MIB && bytes.is_multiple_of(MIB) {
        format!("{} MiB", bytes / MIB)
    } else {
        format!("{bytes} bytes")
    }
}
