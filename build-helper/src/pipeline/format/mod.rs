//! The PDP-11's file formats, as far as they are needed to check the passes' work.

pub(super) mod aout;
pub(super) mod archive;
mod loader;

pub(crate) use loader::tape;

fn word(bytes: &[u8], offset: usize) -> Option<usize> {
    let pair = bytes.get(offset..offset + 2)?;
    Some(usize::from(pair[0]) | usize::from(pair[1]) << 8)
}

/// A name in a field that is padded with zeros.
fn unpadded(field: &[u8]) -> &[u8] {
    let length = field.iter().position(|&byte| byte == 0);
    &field[..length.unwrap_or(field.len())]
}
