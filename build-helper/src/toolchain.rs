//! Finding an installed toolchain, and its programs.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use pdp11_cpp::internal::{compiler_tree, toolchain_include_dir, toolchain_prefix};
use pdp11_cpp::{Options, Settings, Universe};

use crate::Error;
use crate::cargo::Cargo;

/// A tree with the PDP-11 compiler in `bin`, or one with headers alone, which serves for
/// preprocessing.
///
/// Preprocessing uses its headers only if it is given one, so there `PATH` never changes a result.
///
/// ```no_run
/// use pdp11_build_helper::{Build, Toolchain, Universe};
///
/// let toolchain = Toolchain::find()?;
/// let program = Build::new().toolchain(&toolchain).file("guest/hello.c").try_link("hello")?;
/// let output = toolchain.simulate(program, Universe::Bsd29).output()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Toolchain {
    prefix: PathBuf,
}

/// A program of the toolchain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    C0,
    C1,
    C2,
    As,
    Ld,
    Ar,
    Ranlib,
    Objcopy,
    Simulator,
}

impl Tool {
    pub fn name(self) -> &'static str {
        match self {
            Self::C0 => "pdp11-c0",
            Self::C1 => "pdp11-c1",
            Self::C2 => "pdp11-c2",
            Self::As => "pdp11-as",
            Self::Ld => "pdp11-ld",
            Self::Ar => "pdp11-ar",
            Self::Ranlib => "pdp11-ranlib",
            Self::Objcopy => "pdp11-objcopy",
            Self::Simulator => "pdp11-apsim",
        }
    }
}

impl Toolchain {
    /// The tree at `prefix`, which holds `bin`, `include` and `lib`.
    pub fn at(prefix: impl AsRef<Path>) -> Self {
        let prefix = prefix.as_ref().to_owned();
        Self { prefix }
    }

    /// The tree that `PDP11_TOOLCHAIN` names, or else that of the first `pdp11-c0` on `PATH`, or
    /// else that of the first `pdp11-cpp` there to have headers. Links lead to the real tree.
    ///
    /// In a build script, Cargo is told to watch the variables that this reads.
    pub fn find() -> Result<Self, Error> {
        let mut cargo = Cargo::new(None);
        Self::search(None, |name| cargo.setting(name))
    }

    /// As [`find`](Self::find). A compiler in `own_prefix` comes before those on `PATH`.
    pub(crate) fn search(
        own_prefix: Option<PathBuf>,
        mut lookup: impl FnMut(&str) -> Option<OsString>,
    ) -> Result<Self, Error> {
        let named = Settings::default().with_toolchain_variable(&mut lookup);
        if let Some(prefix) = named.toolchain {
            return Self::at(prefix).checked();
        }
        let path = lookup("PATH");
        let trees_with = |program| {
            let programs = which::which_in_global(program, path.clone());
            let programs = programs.into_iter().flatten();
            programs.filter_map(|program| {
                Some(Self::at(toolchain_prefix(&program.canonicalize().ok()?)?))
            })
        };
        let own = own_prefix.map(Self::at);
        let mut compilers = own.iter().cloned().chain(trees_with(Tool::C0.name()));
        let compiler = compilers.find(Self::has_compiler);
        let headers_alone = || {
            let mut trees = own.iter().cloned().chain(trees_with("pdp11-cpp"));
            trees.find(Self::has_headers)
        };
        compiler.or_else(headers_alone).ok_or(Error::NoToolchain)
    }

    /// The directory that holds `bin`.
    pub fn prefix(&self) -> &Path {
        &self.prefix
    }

    /// A command that runs a program in the toolchain's simulator, with the system calls of
    /// `universe`. Add the program's arguments to it.
    ///
    /// Its exit status is the program's, or 2 if the program can't be loaded.
    pub fn simulate(&self, program: impl AsRef<Path>, universe: Universe) -> Command {
        let mut program = program.as_ref().to_owned();
        if program.as_os_str().as_encoded_bytes().starts_with(b"-") {
            program = Path::new(".").join(program);
        }
        let mut command = Command::new(self.program(Tool::Simulator));
        command.args(["-u", universe.name()]).arg(program);
        command
    }

    /// The directory that holds the compiler's own `include` and `lib`.
    pub(crate) fn tree(&self) -> PathBuf {
        compiler_tree(&self.prefix).unwrap_or_else(|| self.prefix.clone())
    }

    /// Where a program is or would be. The path is absolute, as some run in other directories.
    pub(crate) fn program(&self, tool: Tool) -> PathBuf {
        let name = format!("bin/{}{EXE_SUFFIX}", tool.name());
        let mut program = self.prefix.join(&name);
        if !program.is_file() {
            program = self.tree().join(name);
        }
        std::path::absolute(&program).unwrap_or(program)
    }

    /// Fails unless the tree has headers or a compiler.
    pub(crate) fn checked(self) -> Result<Self, Error> {
        if self.has_compiler() || self.has_headers() {
            return Ok(self);
        }
        Err(Error::NotAToolchain(self.prefix))
    }

    /// Fails unless the tree can compile.
    pub(crate) fn with_compiler(self) -> Result<Self, Error> {
        if self.has_compiler() {
            return Ok(self);
        }
        let first_pass = self.program(Tool::C0);
        self.checked().and(Err(Error::NoCompiler(first_pass)))
    }

    pub(crate) fn has_compiler(&self) -> bool {
        self.program(Tool::C0).is_file()
    }

    fn has_headers(&self) -> bool {
        let mut options = Options::default();
        Universe::ALL.iter().any(|&universe| {
            options.universe = universe;
            toolchain_include_dir(&options, &self.prefix).is_some()
        })
    }
}

impl AsRef<Self> for Toolchain {
    fn as_ref(&self) -> &Self {
        self
    }
}
