//! Where a run refuses to go on. `docs/language.md` states each of these.

const MIB: usize = 1 << 20;

pub(crate) const INCLUDE_DEPTH: usize = 256;

/// Macros inside one another's replacements. `-R` lifts it.
pub(crate) const EXPANSION_DEPTH: usize = 100_000;

pub(crate) const DEFAULT_EXPANSION_SIZE: usize = 64 * MIB;

/// Added to each replacement's length, so that macros which expand to nothing also reach the limit.
pub(crate) const EXPANSION_OVERHEAD: usize = 16;

/// With a source map, added for each run of an actual's bytes, which takes memory of its own.
pub(crate) const TRACING_OVERHEAD: usize = 8;

/// Open parentheses and waiting operators in one `#if`.
pub(crate) const EXPRESSION_DEPTH: usize = 10_000;

/// The main file, which is read piece by piece. Offsets in a file fit in 32 bits.
pub(crate) const MAIN_FILE_SIZE: usize = 1024 * MIB;

/// What has to be held whole: a header, or a stretch of the main file with no place to pause.
pub(crate) const RESIDENT_SIZE: usize = 128 * MIB;

/// All the headers of one run, each counted every time that it is included.
pub(crate) const INCLUDED_SIZE: usize = 1024 * MIB;

/// Added to each header's length, so that tiny headers also reach the limit.
pub(crate) const INCLUDE_OVERHEAD: usize = 512;

pub(crate) const DEFAULT_DIAGNOSTICS: usize = 100;

pub(crate) fn in_words(bytes: usize) -> String {
    if bytes >= MIB && bytes.is_multiple_of(MIB) {
        format!("{} MiB", bytes / MIB)
    } else {
        format!("{bytes} bytes")
    }
}
