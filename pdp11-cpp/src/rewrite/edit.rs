//! One change to a file.

use std::ops::Range;

/// A range of a file as it is on disk, and its new bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// The bytes to replace. The range is empty for an insertion.
    pub range: Range<usize>,
    /// What takes their place.
    pub text: Vec<u8>,
}

/// `original` with the edits made, which are in order and don't overlap.
pub(super) fn edited(original: &[u8], edits: &[Edit]) -> Vec<u8> {
    let (mut text, mut copied) = (Vec::with_capacity(original.len()), 0);
    for edit in edits {
        text.extend_from_slice(&original[copied..edit.range.start]);
        text.extend_from_slice(&edit.text);
        copied = edit.range.end;
    }
    text.extend_from_slice(&original[copied..]);
    text
}
