//! An object or an archive in memory, with what is known of its source.

use std::path::PathBuf;

use super::source::Source;

#[derive(Clone, Debug, Default)]
pub(crate) struct Module {
    /// The file that it was read or made from.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub(super) origin: Origin,
    /// The external names that are long enough to be cut, in full.
    pub(super) spellings: Vec<Spelling>,
}

#[derive(Clone, Debug, Default)]
pub(super) enum Origin {
    Source(Source),
    #[default]
    File,
    /// The start-up code, or a library of the system.
    System,
}

/// An external name as the assembler is given it, with the `_` that a C name gains.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Spelling {
    pub name: String,
    pub presence: Presence,
}

/// What a source does with an external name. Each outranks those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Presence {
    OnlyDeclared,
    UsedUndeclared,
    Used,
}

/// How many bytes of a symbol an object holds.
pub(super) const SYMBOL_LENGTH: usize = 8;

impl Spelling {
    /// The spellings as text, with a line for each.
    pub fn encode<'s>(spellings: impl IntoIterator<Item = &'s Self>) -> String {
        let spellings = spellings.into_iter();
        let lines = spellings.map(|one| format!("{}{}\n", one.presence as u8, one.name));
        lines.collect()
    }

    pub fn decode(text: &str) -> Option<Vec<Self>> {
        let all = [
            Presence::OnlyDeclared,
            Presence::UsedUndeclared,
            Presence::Used,
        ];
        let spellings = text.lines().map(|line| {
            let (digit, name) = line.split_at_checked(1)?;
            Some(Self {
                name: name.to_owned(),
                presence: *all.get(digit.parse::<usize>().ok()?)?,
            })
        });
        spellings.collect()
    }

    /// What is left of it in an object.
    pub fn symbol(&self) -> &[u8] {
        &self.name.as_bytes()[..self.name.len().min(SYMBOL_LENGTH)]
    }
}

impl Module {
    /// The name that a vintage `cc` would give its file, which `ld` copies into a program.
    pub(super) fn file_name(&self) -> String {
        let name = match &self.origin {
            Origin::Source(source) if source.path == self.path => &self.path.with_extension("o"),
            _ => &self.path,
        };
        let name = name.file_name().unwrap_or_default().to_string_lossy();
        name.into_owned()
    }
}
