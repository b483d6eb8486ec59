//! From sources to objects, archives, programs and memory images. It knows nothing of Cargo.
//!
//! ```text
//! x.c → preprocess → check names → c0 → c1 → c2 → as → object ┬→ check names → ld → objcopy
//!                                                             └→ check names → ar → ranlib
//! ```
//!
//! The passes are not trusted. They work on copies in a scratch directory, each result is checked,
//! and the products come back as bytes, which [`outputs`] puts in place. All that was read and all
//! that was said goes into a [`Log`].

mod archiver;
mod cache;
mod complaints;
mod format;
mod jobs;
#[cfg(feature = "cli")]
pub(crate) mod label;
mod library;
mod linker;
mod locator;
mod log;
mod module;
mod names;
pub(crate) mod outputs;
mod passes;
mod source;
mod system;
mod translator;

use std::path::{Path, PathBuf};

use pdp11_cpp::{Options, Universe};

#[cfg(feature = "cli")]
pub(crate) use format::aout::is_linked;
pub(crate) use format::tape;
pub(crate) use jobs::Jobs;
#[cfg(feature = "cli")]
pub(crate) use library::{all_symbols, name_in_c_library, symbols_taken};
pub(crate) use log::Log;
pub(crate) use module::Module;
#[cfg(feature = "cli")]
pub(crate) use names::c_names_in_assembler;
#[cfg(feature = "cli")]
pub(crate) use passes::private_directory;
pub(crate) use source::{Source, concatenate, texts};
pub(crate) use system::System;
pub(crate) use translator::{Flags, Stage};

use crate::message::{Failure, Message};
use crate::toolchain::{Tool, Toolchain};
use linker::Linker;
use names::Names;
use passes::Passes;
use translator::Translator;

/// One input of a link or an archive.
#[derive(Clone, Debug)]
pub(crate) enum Operand {
    Source(Source),
    /// An object or an archive.
    File(PathBuf),
    /// The `x` of `libx.a`.
    Library(String),
}

impl Operand {
    pub fn is_library(&self) -> bool {
        match self {
            Self::Source(_) => false,
            Self::File(path) => path.extension().is_some_and(|extension| extension == "a"),
            Self::Library(_) => true,
        }
    }
}

/// What a link takes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Link {
    pub operands: Vec<Operand>,
    /// Where to look for libraries before the system's.
    pub library_dirs: Vec<PathBuf>,
    pub flags: Vec<String>,
}

impl Link {
    pub fn sources(&self) -> Vec<&Source> {
        let sources = self.operands.iter().filter_map(|operand| match operand {
            Operand::Source(source) => Some(source),
            _ => None,
        });
        sources.collect()
    }

    /// Adds a flag for `ld`. A library is found here, since `ld` would take it from its own tree.
    pub fn add_flag(&mut self, flag: &str) {
        match flag.strip_prefix("-l") {
            Some(name) => self.operands.push(Operand::Library(name.to_owned())),
            None => self.flags.push(flag.to_owned()),
        }
    }
}

/// The options as the compiler needs them: no comments, and only headers that match the library.
pub(crate) fn options_for_compiling(mut options: Options) -> Options {
    options.keep_comments = false;
    options.line_markers = true;
    System::restrict(&mut options);
    options
}

/// How to build. Each method gives `None` if it fails, and the log says why.
pub(crate) struct Pipeline<'p> {
    pub toolchain: &'p Toolchain,
    pub system: &'p System,
    /// They come from [`options_for_compiling`].
    pub options: &'p Options,
    pub flags: Flags,
    pub jobs: Jobs,
    /// Where objects are kept from one run to the next.
    pub cache: Option<&'p Path>,
    /// It is told how many sources are done.
    pub progress: &'p (dyn Fn(usize) + Sync),
}

impl Pipeline<'_> {
    /// Takes each source as far as `stage`, and gives its result and its own log.
    pub fn translate(&self, sources: &[&Source], stage: Stage) -> Vec<(Option<Module>, Log)> {
        let passes = Passes::new(self.toolchain);
        let translator = Translator::new(self.options, &passes, self.flags, stage, self.cache);
        translator.translate_all(sources, self.jobs, self.progress)
    }

    /// An archive of the operands.
    pub fn archive(&self, link: &Link, log: &mut Log) -> Option<Vec<u8>> {
        let modules = self.modules(link, log)?;
        let passes = Passes::new(self.toolchain);
        log.read_tools(&passes, &[Tool::Ar, Tool::Ranlib]);
        log.check(self.names(&modules).check())?;
        log.check(archiver::archive(&passes, &modules))
    }

    /// A program, with the start-up code and the C library.
    pub fn program(&self, link: &Link, log: &mut Log) -> Option<Vec<u8>> {
        let start = self.system.start(self.flags.profile, log);
        let passes = Passes::new(self.toolchain);
        self.link(&passes, start, link, self.options.universe, log)
    }

    /// The memory from `origin` on, with no start-up code.
    pub fn image(&self, link: &Link, origin: u16, log: &mut Log) -> Option<Vec<u8>> {
        let passes = Passes::new(self.toolchain);
        log.read_tools(&passes, &[Tool::As, Tool::Objcopy]);
        let padding = log.check(linker::padding(&passes, origin));
        // The first two editions have another format, which starts at another address.
        let universe = match self.options.universe {
            Universe::V1 | Universe::V2 => Universe::default(),
            other => other,
        };
        let program = self.link(&passes, padding, link, universe, log)?;
        log.check(linker::memory(&passes, &program, origin))
    }

    fn link(
        &self,
        passes: &Passes,
        start: Option<Module>,
        link: &Link,
        universe: Universe,
        log: &mut Log,
    ) -> Option<Vec<u8>> {
        log.read_tools(passes, &[Tool::Ld]);
        let mut modules = vec![start?];
        modules.extend(self.modules(link, log)?);
        modules.push(self.system.library("c", &[], log)?);
        let names = self.names(&modules);
        log.check(names.check())?;
        let linker = Linker {
            passes,
            names: &names,
            flags: &link.flags,
            universe,
        };
        let (program, warnings) = log.check(linker.link(&modules))?;
        log.messages.extend(warnings);
        Some(program)
    }

    fn names<'m>(&'m self, modules: &'m [Module]) -> Names<'m> {
        Names::new(self.options, modules, self.flags.allow_truncation)
    }

    fn modules(&self, link: &Link, log: &mut Log) -> Option<Vec<Module>> {
        if link.operands.is_empty() {
            let failure = Failure::from(Message::error("there are no sources to build from"));
            return log.check(Err(failure));
        }
        let mut translated = self.translate(&link.sources(), Stage::Object).into_iter();
        let modules = Vec::from_iter(link.operands.iter().map(|operand| match operand {
            Operand::Source(_) => log.absorb(translated.next()?),
            Operand::File(path) => {
                let module = self.system.file(path, log);
                #[cfg(feature = "cli")]
                let module = module.map(label::restored);
                module
            }
            Operand::Library(name) => self.system.library(name, &link.library_dirs, log),
        }));
        modules.into_iter().collect()
    }
}
