//! The Unix eras, their names and their headers.

use std::fmt;
use std::str::FromStr;

use crate::builtin::HeaderSet;
use crate::error::UnknownName;

struct Row {
    name: &'static str,
    aliases: &'static [&'static str],
    system: &'static str,
    headers: Option<HeaderSet>,
}

macro_rules! universes {
    ($($(#[$attribute:meta])* $variant:ident $name:literal $aliases:tt $system:literal $headers:expr;)*) => {
        /// A Unix era. It selects headers and nothing else.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Universe {
            $(#[doc = $system] $(#[$attribute])* $variant,)*
        }

        impl Universe {
            /// Every universe.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            fn row(self) -> Row {
                match self {
                    $(Self::$variant => Row {
                        name: $name,
                        aliases: &$aliases,
                        system: $system,
                        headers: $headers,
                    },)*
                }
            }
        }
    };
}

universes! {
    V1 "v1" ["unix72"] "First Edition" None;
    V2 "v2" [] "Second Edition" None;
    V3 "v3" [] "Third Edition" None;
    V4 "v4" [] "Fourth Edition" None;
    V5 "v5" [] "Fifth Edition" None;
    V6 "v6" [] "Sixth Edition" None;
    V7 "v7" [] "Seventh Edition" Some(HeaderSet::V7);
    Bsd1 "bsd1" ["1bsd"] "1BSD" None;
    Bsd2 "bsd2" ["2bsd"] "2BSD" None;
    Bsd279 "bsd279" ["2.79", "2.79bsd"] "2.79BSD" None;
    Bsd28 "bsd28" ["2.8", "2.8bsd"] "2.8BSD" Some(HeaderSet::Bsd28);
    #[default]
    Bsd29 "bsd29" ["2.9", "2.9bsd"] "2.9BSD" Some(HeaderSet::Bsd29);
    Bsd210 "bsd210" ["2.10", "2.10bsd"] "2.10BSD" None;
    Bsd211 "bsd211" ["2.11", "2.11bsd"] "2.11BSD" Some(HeaderSet::Bsd211);
    Sys3 "sys3" ["sysiii", "system3"] "System III" None;
    Sys5v2 "sys5v2" ["svr2", "sys5r2"] "System V Release 2" None;
    Ultrix1 "ultrix1" ["ultrix11v1", "ultrix-1.0", "v7m11"] "Ultrix-11 1.0" None;
    Ultrix2 "ultrix2" ["ultrix11v2", "ultrix-2.0"] "Ultrix-11 2.0" None;
    Ultrix3 "ultrix3" ["ultrix-3.0"] "Ultrix-11 3.0" None;
    Ultrix31 "ultrix31" ["ultrix11", "ultrix", "ultrix-3.1"] "Ultrix-11 3.1" None;
}

impl Universe {
    /// The canonical name, which is also its folder in an installed tree's `include`.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// The other names that parse to this universe.
    pub fn aliases(self) -> &'static [&'static str] {
        self.row().aliases
    }

    /// The system's name in words, such as `Seventh Edition`.
    pub fn system(self) -> &'static str {
        self.row().system
    }

    /// The name and text of each built-in header. Some universes have none.
    pub fn builtin_headers(self) -> impl Iterator<Item = (&'static str, &'static [u8])> {
        self.header_set().into_iter().flat_map(HeaderSet::files)
    }

    pub(crate) fn header_set(self) -> Option<HeaderSet> {
        self.row().headers
    }
}

impl fmt::Display for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Universe {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        let mut all = Self::ALL.iter().copied();
        all.find(|universe| universe.name() == name || universe.aliases().contains(&name))
            .ok_or_else(|| UnknownName::new("universe", name, Self::ALL))
    }
}
