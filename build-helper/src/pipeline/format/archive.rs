//! The Seventh Edition's archives: a magic word, then a header and the content of each member.

use super::{unpadded, word};

const MAGIC: [u8; 2] = 0o177545_u16.to_le_bytes();
const HEADER: usize = 26;
pub const NAME_LENGTH: usize = 14;
/// The member that `ranlib` adds.
pub const INDEX: &[u8] = b"__.SYMDEF";
/// Neither `ranlib` nor `ld` can hold an index of this many symbols.
pub const INDEX_LIMIT: usize = 700;

#[derive(Clone, Copy)]
pub struct Member<'b> {
    pub name: &'b [u8],
    pub bytes: &'b [u8],
    header: usize,
}

/// Gives nothing for a file of another kind, or one that is cut short.
pub fn members(archive: &[u8]) -> Option<Vec<Member<'_>>> {
    archive.strip_prefix(&MAGIC)?;
    let (mut members, mut header) = (Vec::new(), MAGIC.len());
    while header < archive.len() {
        // A `long` has its high word first.
        let size = word(archive, header + 22)? << 16 | word(archive, header + 24)?;
        members.push(Member {
            name: unpadded(&archive[header..header + NAME_LENGTH]),
            bytes: archive.get(header + HEADER..)?.get(..size)?,
            header,
        });
        header += HEADER + size.next_multiple_of(2);
    }
    Some(members)
}

/// The archive with the same time, owner and mode for every member, whoever made it and when.
pub fn anonymous(archive: &[u8]) -> Vec<u8> {
    let mut plain = archive.to_vec();
    for member in members(archive).unwrap_or_default() {
        // `ld` ignores an index that is older than its file, so that gets the last time there is.
        let time = match member.name {
            INDEX => [0o077777, 0o177777],
            _ => [0, 0],
        };
        let (owner, mode) = (0, 0o100644);
        let fields = [time[0], time[1], owner, mode].map(u16::to_le_bytes);
        plain[member.header + NAME_LENGTH..][..8].copy_from_slice(fields.as_flattened());
    }
    plain
}
