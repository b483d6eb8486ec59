//! The map between output and source.

mod annotate;
mod origin;
mod query;
mod trace;

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

pub(crate) use origin::{ExpansionId, Origin, PushedOrigins, Runs};
pub use query::{Expansion, Provenance};
pub(crate) use trace::{SpelledName, Trace};

use crate::source::{Extent, FileId, LineIndex};

/// Tells where each byte of the preprocessed text came from, and what became of the source.
///
/// ```
/// use pdp11_cpp::{Options, Provenance};
///
/// let mut options = Options::default();
/// options.source_map = true;
/// options.line_markers = false;
/// let source = b"#define twice(x)x+x\ntwice(n)\n";
/// let mut text = Vec::new();
/// let map = options.preprocess("a.c", &source[..], &mut text)?.source_map.unwrap();
/// assert_eq!(text, b"\nn+n\n");
///
/// let Some(Provenance::Exact { position, .. }) = map.provenance(3) else { panic!() };
/// assert_eq!((position.line, position.column), (2, 7));
/// assert_eq!(map.output_of("a.c", position), [1..2, 3..4]);
///
/// let Some(Provenance::Expanded(expansion)) = map.provenance(2) else { panic!() };
/// assert_eq!(expansion.name(), "twice");
/// assert_eq!(expansion.call().unwrap().to_string(), "a.c:2:1");
/// assert_eq!(expansion.definition().unwrap().to_string(), "a.c:1:9");
/// # Ok::<(), pdp11_cpp::Error>(())
/// ```
#[derive(Debug)]
pub struct SourceMap {
    runs: Runs,
    /// In the order of their calls, so each comes after the one that it is inside.
    expansions: Vec<Record>,
    definitions: Vec<Definition>,
    files: FxHashMap<FileId, MappedFile>,
    by_source: OnceLock<query::SourceIndex>,
}

#[derive(Debug)]
pub(crate) struct MappedFile {
    pub path: Arc<Path>,
    pub lines: LineIndex,
}

#[derive(Debug)]
struct Definition {
    name: String,
    site: Option<Extent>,
}

#[derive(Debug)]
struct Record {
    output: Range<usize>,
    call: Option<Extent>,
    parent: Option<ExpansionId>,
    definition: u32,
    /// Whether the call is spelled in a macro's body.
    from_body: bool,
    /// Whether the replacement goes to the output, and not to a directive.
    is_written: bool,
}
