//! The choices that a flag, a call or a `PDP11_` variable can make.

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use crate::{Dialect, Options, SystemHeaders, Universe, UnknownName};

/// The universe, the dialect and the source of system headers, as every front end chooses them.
///
/// An explicit value beats its variable, which beats the default. An empty variable is unset. The
/// library never reads the environment, so the caller gives a function that looks a variable up. It
/// is called only for the variables that have a say.
///
/// ```
/// use pdp11_cpp::{Dialect, Options, Settings, Universe};
///
/// let mut settings = Settings::default();
/// settings.dialect = Some(Dialect::Bsd211);
/// let settings = settings.with_variables(|name| (name != "PDP11_SYSROOT").then(|| "v7".into()))?;
///
/// let mut options = Options::default();
/// settings.apply(&mut options);
/// assert_eq!((options.universe, options.dialect), (Universe::V7, Dialect::Bsd211));
/// # Ok::<(), pdp11_cpp::BadVariable>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// Whose headers to use. Its variable is `PDP11_UNIVERSE`.
    pub universe: Option<Universe>,
    /// Whose preprocessor to reproduce. Its variable is `PDP11_DIALECT`.
    pub dialect: Option<Dialect>,
    /// The root of a vintage tree. Its variable is `PDP11_SYSROOT`.
    pub sysroot: Option<PathBuf>,
    /// The prefix of a toolchain, whose headers are used if there is no sysroot. Its variable is
    /// `PDP11_TOOLCHAIN`.
    pub toolchain: Option<PathBuf>,
}

impl Settings {
    /// Takes the universe, the dialect and the sysroot from their variables, where they are unset.
    /// An explicit toolchain beats `PDP11_SYSROOT`.
    pub fn with_variables(
        mut self,
        mut lookup: impl FnMut(&str) -> Option<OsString>,
    ) -> Result<Self, BadVariable> {
        if self.universe.is_none() {
            self.universe = named("PDP11_UNIVERSE", &mut lookup)?;
        }
        if self.dialect.is_none() {
            self.dialect = named("PDP11_DIALECT", &mut lookup)?;
        }
        if self.sysroot.is_none() && self.toolchain.is_none() {
            self.sysroot = value("PDP11_SYSROOT", &mut lookup).map(PathBuf::from);
        }
        Ok(self)
    }

    /// Takes the toolchain from its variable, if it is unset. Only work that needs a toolchain asks
    /// for this, and does so after [`with_variables`](Self::with_variables).
    pub fn with_toolchain_variable(
        mut self,
        mut lookup: impl FnMut(&str) -> Option<OsString>,
    ) -> Self {
        if self.toolchain.is_none() {
            self.toolchain = value("PDP11_TOOLCHAIN", &mut lookup).map(PathBuf::from);
        }
        self
    }

    /// Sets the options' universe, dialect and system headers.
    pub fn apply(&self, options: &mut Options) {
        options.universe = self.universe.unwrap_or_default();
        options.dialect = self.dialect.unwrap_or_default();
        options.system_headers = match (&self.sysroot, &self.toolchain) {
            (Some(root), _) => SystemHeaders::Sysroot(root.clone()),
            (None, Some(prefix)) => SystemHeaders::Toolchain(prefix.clone()),
            (None, None) => SystemHeaders::Builtin,
        };
    }
}

type Lookup<'l> = &'l mut dyn FnMut(&str) -> Option<OsString>;

fn value(name: &str, lookup: Lookup) -> Option<OsString> {
    lookup(name).filter(|value| !value.is_empty())
}

fn named<T: FromStr<Err = UnknownName>>(
    name: &'static str,
    lookup: Lookup,
) -> Result<Option<T>, BadVariable> {
    let parsed = value(name, lookup).map(|value| value.to_string_lossy().parse());
    let parsed = parsed.transpose();
    parsed.map_err(|cause| BadVariable { name, cause })
}

/// A variable that names no universe, or no dialect.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BadVariable {
    /// The variable.
    pub name: &'static str,
    /// What is wrong with its value.
    pub cause: UnknownName,
}

impl fmt::Display for BadVariable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.cause)
    }
}

impl std::error::Error for BadVariable {}
