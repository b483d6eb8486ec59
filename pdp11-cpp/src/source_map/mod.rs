//! The map between output and source, and the comments of `-K`.
//!
//! Following every byte while a run goes on would cost several times the run. So for the map, the
//! [`Trace`] only packs the steps by which text moves into a log, of a few bytes for each call.
//! A question to the map unpacks one short block of the log, and has the tracker act it out.
//! `-K` acts on each step at once, and keeps nothing. Both ask `spellings` where a byte came from.

mod annotate;
mod bodies;
mod excerpt;
mod log;
mod opening;
mod query;
mod reverse;
mod spellings;
mod step;
mod trace;
mod tracker;

pub(crate) use annotate::{Annotator, PlainOutput};
pub use query::{Expansion, Provenance, SourceMap};
pub(crate) use step::{PlainCall, Step};
pub(crate) use trace::Trace;
