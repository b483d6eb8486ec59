//! Conversions between the engine's bytes, paths and text that is safe to print.

use std::path::Path;

pub(crate) fn from_path(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

#[cfg(unix)]
pub(crate) fn to_path(bytes: &[u8]) -> std::path::PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(not(unix))]
pub(crate) fn to_path(bytes: &[u8]) -> std::path::PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

/// Renders bytes as one line that is safe for a terminal or a Cargo directive.
///
/// ```
/// assert_eq!(pdp11_cpp::internal::printable(b"caf\xe9\n\x1b[2J"), r"caf\xe9\n\x1b[2J");
/// ```
pub fn printable(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            if character.is_control() {
                text += &character.to_string().as_bytes().escape_ascii().to_string();
            } else {
                text.push(character);
            }
        }
        text += &chunk.invalid().escape_ascii().to_string();
    }
    text
}

/// A path, as [`printable`] renders it.
pub fn printable_path(path: &Path) -> String {
    printable(from_path(path))
}

/// A piece of source for a message, cut short if it would swamp it.
pub(crate) fn quoted(bytes: &[u8]) -> String {
    const LONGEST: usize = 300;
    match bytes.get(..LONGEST) {
        Some(start) => printable(start) + "...",
        None => printable(bytes),
    }
}
