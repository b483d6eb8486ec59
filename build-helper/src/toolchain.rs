//! Installed toolchain trees.

use std::path::{Path, PathBuf};

use pdp11_cpp::internal::toolchain_prefix;
use pdp11_cpp::{Options, SystemHeaders};

use crate::Error;
use crate::cargo::Cargo;

/// A tree that `cargo xtask install` made, or the C port's toolchain.
///
/// A build uses its headers only if it is given one, so `PATH` alone never changes a result.
///
/// ```no_run
/// use pdp11_build_helper::{Build, Toolchain};
///
/// Build::new().toolchain(Toolchain::find()?).file("guest/ls.c").try_preprocess()?;
/// # Ok::<(), pdp11_build_helper::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Toolchain {
    prefix: PathBuf,
}

impl Toolchain {
    /// The tree at `prefix`, which holds `bin` and `include`. A build fails if it has no headers.
    pub fn at(prefix: impl AsRef<Path>) -> Self {
        let prefix = prefix.as_ref().to_owned();
        Self { prefix }
    }

    /// The tree that `PDP11_TOOLCHAIN` names, or else that of the first `pdp11-cpp` on `PATH` to
    /// have one. In a build script, Cargo is told to watch the variables that this reads.
    pub fn find() -> Result<Self, Error> {
        let mut cargo = Cargo::new(None);
        if let Some(prefix) = cargo.setting("PDP11_TOOLCHAIN") {
            return Self::at(prefix).checked();
        }
        let programs = which::which_in_global("pdp11-cpp", cargo.setting("PATH"));
        let mut trees = programs.into_iter().flatten().filter_map(|program| {
            let program = program.canonicalize().ok()?;
            Self::at(toolchain_prefix(&program)?).checked().ok()
        });
        trees.next().ok_or(Error::NoToolchain)
    }

    /// The directory that holds `bin` and `include`.
    pub fn prefix(&self) -> &Path {
        &self.prefix
    }

    /// Fails unless the preprocessor would search the tree.
    pub(crate) fn checked(self) -> Result<Self, Error> {
        let mut options = Options::default();
        let without = options.search_dirs();
        options.system_headers = SystemHeaders::Toolchain(self.prefix.clone());
        if options.search_dirs() == without {
            return Err(Error::NotAToolchain(self.prefix));
        }
        Ok(self)
    }
}

impl AsRef<Self> for Toolchain {
    fn as_ref(&self) -> &Self {
        self
    }
}
