//! The builder's settings.

use std::path::{Path, PathBuf};

use pdp11_cpp::{Dialect, Options, Settings, Universe};

use crate::Toolchain;
use crate::pipeline::{Flags, Link, Operand};

/// A set of sources and how to preprocess, compile and link them.
///
/// An explicit call beats `PDP11_UNIVERSE`, `PDP11_DIALECT` and `PDP11_SYSROOT`, which beat the
/// default. The host's `CFLAGS` and `CPATH` play no part. Relative paths start at the crate's root.
///
/// Headers are searched for in the including file's directory (for `"name"`), in each
/// [`include`](Self::include) directory, in the [`sysroot`](Self::sysroot) or
/// [`toolchain`](Self::toolchain), and in the crate's `include`. Preprocessing with none of those
/// falls back on the built-in headers.
#[derive(Clone, Debug)]
pub struct Build {
    /// The settings that no variable has a say in.
    pub(crate) options: Options,
    pub(crate) files: Vec<PathBuf>,
    pub(crate) settings: Settings,
    pub(crate) flags: Flags,
    /// What a link takes after the sources.
    pub(crate) link: Link,
    pub(crate) origin: u16,
    pub(crate) out_dir: Option<PathBuf>,
    pub(crate) cargo_metadata: Option<bool>,
}

impl Default for Build {
    fn default() -> Self {
        Self::new()
    }
}

impl Build {
    /// A build with no sources.
    pub fn new() -> Self {
        let mut options = Options::default();
        // A log has more room than a screen.
        options.max_diagnostics = 1000;
        // Cargo doesn't optimise build scripts, and there each vector instruction is a call.
        options.vector_scan = false;
        Self {
            options,
            files: Vec::new(),
            settings: Settings::default(),
            flags: Flags::default(),
            link: Link::default(),
            origin: 0,
            out_dir: None,
            cargo_metadata: None,
        }
    }

    /// Adds a source. One that ends in `.s` or `.S` is assembler, and is preprocessed as C is.
    pub fn file(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.files([path])
    }

    /// Adds several sources.
    pub fn files(&mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> &mut Self {
        self.files.extend(owned(paths));
        self
    }

    /// Adds a directory to search for headers, as `-I` does.
    pub fn include(&mut self, directory: impl AsRef<Path>) -> &mut Self {
        self.includes([directory])
    }

    /// Adds several directories to search for headers.
    pub fn includes(&mut self, directories: impl IntoIterator<Item: AsRef<Path>>) -> &mut Self {
        self.options.include_dirs.extend(owned(directories));
        self
    }

    /// Defines a macro, as `-D` does. `None` means `1`, and the name may have formals.
    ///
    /// ```
    /// pdp11_build_helper::Build::new()
    ///     .define("KERNEL", None)
    ///     .define("NRK", "2")
    ///     .define("lobyte(w)", "((w)&0377)");
    /// ```
    pub fn define<'a>(&mut self, name: &str, body: impl Into<Option<&'a str>>) -> &mut Self {
        let option = body
            .into()
            .map_or_else(|| name.to_owned(), |body| format!("{name}={body}"));
        self.options.defines.push(option.into());
        self
    }

    /// Removes a macro once every [`define`](Self::define) applies, as `-U` does.
    pub fn undefine(&mut self, name: &str) -> &mut Self {
        self.options.undefines.push(name.into());
        self
    }

    /// Chooses whose headers and system calls to use. The default is `PDP11_UNIVERSE`, or else 2.9BSD.
    pub fn universe(&mut self, universe: Universe) -> &mut Self {
        self.settings.universe = Some(universe);
        self
    }

    /// Chooses whose preprocessor to reproduce. The default is `PDP11_DIALECT`, or else 2.9BSD.
    pub fn dialect(&mut self, dialect: Dialect) -> &mut Self {
        self.settings.dialect = Some(dialect);
        self
    }

    /// Takes system headers, `crt0.o` and libraries from a vintage tree. The default is
    /// `PDP11_SYSROOT`, unless [`toolchain`](Self::toolchain) is called.
    pub fn sysroot(&mut self, root: impl AsRef<Path>) -> &mut Self {
        self.settings.sysroot = Some(root.as_ref().into());
        self
    }

    /// Compiles with this toolchain, and not the one that [`Toolchain::find`] gives. Without a
    /// [`sysroot`](Self::sysroot), system headers, `crt0.o` and libraries come from it too.
    pub fn toolchain(&mut self, toolchain: impl AsRef<Toolchain>) -> &mut Self {
        self.settings.toolchain = Some(toolchain.as_ref().prefix().into());
        self
    }

    /// Runs the optimiser, as `-O` does. Off by default, whatever Cargo's profile.
    pub fn optimize(&mut self, optimize: bool) -> &mut Self {
        self.flags.optimize = optimize;
        self
    }

    /// Lets names that differ only after their seventh byte become one, for old code that relies
    /// on it. By default that is an error.
    pub fn allow_truncation(&mut self, allow: bool) -> &mut Self {
        self.flags.allow_truncation = allow;
        self
    }

    /// Adds an object or an archive, after the sources.
    pub fn object(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.link.operands.push(Operand::File(path.as_ref().into()));
        self
    }

    /// Links with a library. `"m"` is `libm.a`, from the output directory or else from the system.
    /// A name that has a `/` or ends in `.a` is a path, such as [`compile`](Self::compile) gives.
    pub fn library(&mut self, name: impl AsRef<Path>) -> &mut Self {
        let path = name.as_ref();
        let is_name =
            |name: &&str| !name.ends_with(".a") && !name.contains(std::path::is_separator);
        self.link
            .operands
            .push(match path.to_str().filter(is_name) {
                Some(name) => Operand::Library(name.to_owned()),
                None => Operand::File(path.to_owned()),
            });
        self
    }

    /// Passes one word to the linker, such as `-n`, `-i` or `-s`.
    pub fn link_flag(&mut self, flag: impl AsRef<str>) -> &mut Self {
        self.link.add_flag(flag.as_ref());
        self
    }

    /// Sets the address at which an [`image`](Self::image) is loaded and started. The default is 0.
    pub fn origin(&mut self, address: u16) -> &mut Self {
        self.origin = address;
        self
    }

    /// Copies comments to the output, as `-C` does. Off by default.
    pub fn keep_comments(&mut self, keep: bool) -> &mut Self {
        self.options.keep_comments = keep;
        self
    }

    /// Writes `# LINE "FILE"` markers. On by default, and never in assembler; `false` is `-P`.
    pub fn line_markers(&mut self, write: bool) -> &mut Self {
        self.options.line_markers = write;
        self
    }

    /// Also warns of what ANSI C would read another way, as `-Wall` does. Off by default.
    pub fn warnings(&mut self, all: bool) -> &mut Self {
        self.options.extra_warnings = all;
        self
    }

    /// Makes any warning fail the build, as `-Werror` does. Off by default.
    pub fn warnings_into_errors(&mut self, fail: bool) -> &mut Self {
        self.options.warnings_into_errors = fail;
        self
    }

    /// Sets how many bytes one macro call may expand through. The default is 64 MiB.
    pub fn max_expansion(&mut self, bytes: usize) -> &mut Self {
        self.options.max_expansion = bytes;
        self
    }

    /// Sets where outputs go. The default is `OUT_DIR`, so this is needed only outside Cargo.
    pub fn out_dir(&mut self, directory: impl AsRef<Path>) -> &mut Self {
        self.out_dir = Some(directory.as_ref().into());
        self
    }

    /// Prints Cargo's directives, which is the default where `OUT_DIR` is set. Without them nothing
    /// is watched, and warnings go to standard error.
    pub fn cargo_metadata(&mut self, print: bool) -> &mut Self {
        self.cargo_metadata = Some(print);
        self
    }
}

fn owned(paths: impl IntoIterator<Item: AsRef<Path>>) -> impl Iterator<Item = PathBuf> {
    paths.into_iter().map(|path| path.as_ref().to_owned())
}
