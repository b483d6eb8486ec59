//! The header sets that are compiled into the library.

mod table;

#[derive(Clone, Copy)]
pub(crate) enum HeaderSet {
    V7,
    Bsd28,
    Bsd29,
    Bsd211,
}

impl HeaderSet {
    /// What stands in place of a directory in the paths of these headers.
    pub fn directory(self) -> &'static str {
        match self {
            Self::V7 => "<v7>",
            Self::Bsd28 => "<bsd28>",
            Self::Bsd29 => "<bsd29>",
            Self::Bsd211 => "<bsd211>",
        }
    }

    pub fn files(self) -> impl Iterator<Item = (&'static str, &'static [u8])> {
        let layers = match self {
            Self::V7 => table::V7,
            Self::Bsd28 => table::BSD28,
            Self::Bsd29 => table::BSD29,
            Self::Bsd211 => table::BSD211,
        };
        layers.iter().flat_map(|layer| layer.iter().copied())
    }
}
