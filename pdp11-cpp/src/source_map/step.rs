//! The steps by which text moves in a run.

use crate::lexer::Place;
use crate::source::FileId;

/// One movement of text. Its last number is a length, unless it says otherwise.
///
/// A call is a `Name`, then for a function-like macro some `Gather`s and a `Split` for each
/// comma between actuals, and then a `Replace`.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    /// Bytes of the window went to the output.
    Write(Place, u32),
    /// Bytes that are nowhere in the source went to the output.
    Generate(u32),
    /// A call starts with this name.
    Name(Place, u32),
    /// Bytes of the window went to the actuals.
    Gather(Place, u32),
    /// Bytes that are nowhere in the source went to the actuals.
    GatherMade(u32),
    /// Another actual starts at this offset of the gathered bytes.
    Split(u32),
    /// The replacement is not plain substitution, and gets this range of the body in front.
    PrependBody(u32, u32),
    /// It gets this range of the gathered bytes in front.
    PrependGathered(u32, u32),
    /// It gets bytes that are nowhere in the source in front.
    PrependMade(u32),
    /// The replacement of the definition with this number was pushed back, and ends where the call did.
    Replace(u32, u32),
    /// The window is now this header's.
    Enter(FileId),
    /// The window is this includer's again.
    Return(FileId),
}

/// The text of a call that was read in one stretch, as nearly all are.
#[derive(Clone, Copy)]
pub(crate) struct PlainCall {
    pub name: Place,
    pub name_length: u32,
    /// Where its actuals start, and their length with the `)`.
    pub actuals: Option<(Place, u32)>,
}

/// A point of a run at which no replacement is waiting, so that steps can be followed from there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Checkpoint {
    pub file: FileId,
    pub output_offset: usize,
    /// How many calls came before.
    pub calls: usize,
}

impl Checkpoint {
    pub const START: Self = Self {
        file: FileId::MAIN,
        output_offset: 0,
        calls: 0,
    };
}
