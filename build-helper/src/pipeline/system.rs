//! The one place that headers, start-up code and libraries come from.

use std::path::{Path, PathBuf};

use pdp11_cpp::internal::{has_pdp11_headers, printable_path, toolchain_include_dir};
use pdp11_cpp::{Options, SystemHeaders};

use super::log::Log;
use super::module::{Module, Origin};
use super::source::on_disk;
use crate::message::Message;
use crate::toolchain::Toolchain;

/// The sysroot if there is one, and else the toolchain's tree.
pub(crate) struct System {
    pub library_dirs: Vec<PathBuf>,
    /// What relative paths start from.
    working_dir: PathBuf,
    /// What to say when a file is in none of the directories.
    pub advice: &'static str,
}

impl System {
    pub fn new(sysroot: Option<&Path>, toolchain: &Toolchain, options: &Options) -> Self {
        let (library_dirs, advice) = match sysroot {
            Some(root) => (
                vec![root.join("lib"), root.join("usr/lib")],
                "with a sysroot, start-up code and libraries come from it, to match its headers",
            ),
            None => (
                vec![toolchain.tree().join("lib")],
                "without a sysroot, start-up code and libraries come from the toolchain",
            ),
        };
        Self {
            library_dirs,
            working_dir: on_disk(options, Path::new("")),
            advice,
        }
    }

    /// Leaves a toolchain only the headers that match its C library. It has one library for every
    /// universe, and with another set a program would link and then misbehave.
    pub fn restrict(options: &mut Options) {
        let SystemHeaders::Toolchain(prefix) = &options.system_headers else {
            return;
        };
        let usual = toolchain_include_dir(options, prefix).map(|dir| on_disk(options, &dir));
        let tree = Toolchain::at(on_disk(options, prefix)).tree();
        let has_own = tree.join("include/stdio.h").is_file() && has_pdp11_headers(&tree);
        let own = has_own.then(|| tree.join("include"));
        let real = |directory: &Option<PathBuf>| directory.as_ref()?.canonicalize().ok();
        if !has_own || real(&own) != real(&usual) {
            let directory = own.or(usual);
            options.system_headers =
                directory.map_or(SystemHeaders::None, SystemHeaders::Directory);
        }
    }

    pub fn start(&self, profile: bool, log: &mut Log) -> Option<Module> {
        self.find(if profile { "mcrt0.o" } else { "crt0.o" }, &[], log)
    }

    /// `libNAME.a`, from one of `first` or else from the system.
    pub fn library(&self, name: &str, first: &[PathBuf], log: &mut Log) -> Option<Module> {
        self.find(&format!("lib{name}.a"), first, log)
    }

    /// An object or an archive that is named by its path.
    pub fn file(&self, path: &Path, log: &mut Log) -> Option<Module> {
        Some(Module {
            bytes: log.read_file(path, std::fs::read(self.working_dir.join(path)))?,
            path: path.to_owned(),
            ..Module::default()
        })
    }

    fn find(&self, name: &str, first: &[PathBuf], log: &mut Log) -> Option<Module> {
        let directories = first.iter().chain(&self.library_dirs);
        for (index, directory) in directories.clone().enumerate() {
            let path = directory.join(name);
            if !self.working_dir.join(&path).is_file() {
                log.missed.push(path.into());
                continue;
            }
            let mut module = self.file(&path, log)?;
            if index >= first.len() {
                module.origin = Origin::System;
            }
            return Some(module);
        }
        let searched = Vec::from_iter(directories.map(|directory| printable_path(directory)));
        let name = printable_path(name.as_ref());
        let message = Message::error(format!("can't find {name} in {}", searched.join(" or ")));
        log.messages.push(message.advising(self.advice));
        None
    }
}
