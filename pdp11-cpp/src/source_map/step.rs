//! The steps by which text moves in a run.

use crate::lexer::Place;
use crate::source::FileId;

/// One movement of text. The last number of each is a length.
///
/// A call is a `Name`, then for a function-like macro some `Gather`s and an `Actual` for each
/// actual, and then a `Replace`.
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
    /// So many of the gathered bytes are the next actual. A `,` or `)` follows them.
    Actual(u32),
    /// The replacement is not plain substitution, and gets this range of the body in front.
    PrependBody(u32, u32),
    /// It gets this range of the gathered bytes in front.
    PrependGathered(u32, u32),
    /// It gets bytes that are nowhere in the source in front.
    PrependMade(u32),
    /// The replacement was pushed back, so that it ends where the call did.
    Replace {
        definition: u32,
        is_written: bool,
        length: u32,
    },
    /// The window is now this header's.
    Enter(FileId),
    /// The window is this includer's again.
    Return(FileId),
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
