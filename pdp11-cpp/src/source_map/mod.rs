//! The map between output and source.
//!
//! Following every byte while a run goes on would cost several times the run. So the [`Trace`] only
//! lists the steps by which text moves, and packs them into a log of a few bytes for each call.
//! A question to the map unpacks one short block of the log, and has the tracker act it out.
//! `-K` hands the same steps to the tracker at once, and keeps nothing.

mod annotate;
mod bodies;
mod log;
mod query;
mod reverse;
mod step;
mod trace;
mod tracker;

pub use query::{Expansion, Provenance, SourceMap};
pub(crate) use step::Step;
pub(crate) use trace::Trace;
