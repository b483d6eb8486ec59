//! Our programs, and the files in `share` that go with them.

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use super::disk::Content;
use super::layout::Layout;
use super::record::Origin;
use super::tree::Tree;

const CMAKE_FILE: &str = include_str!("../../../build-helper/cmake/pdp11.cmake");

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ProgramKind {
    Preprocessor,
    Driver,
}

impl ProgramKind {
    fn name(self) -> &'static str {
        match self {
            Self::Preprocessor => "pdp11-cpp",
            Self::Driver => "cargo-pdp11",
        }
    }

    pub fn file_name(self) -> String {
        format!("{}{}", self.name(), std::env::consts::EXE_SUFFIX)
    }
}

/// A built program.
pub(super) struct Program {
    pub kind: ProgramKind,
    pub binary: Utf8PathBuf,
}

impl Program {
    /// Installs it, with the man page and the completions that it prints. The driver also
    /// brings the CMake toolchain file that names it.
    pub fn install(&self, tree: &mut Tree, layout: &Layout) -> Result<()> {
        let (name, binary) = (self.kind.name(), &self.binary);
        let shell = xshell::Shell::new()?;
        for (what, path) in [
            ("man", format!("share/man/man1/{name}.1")),
            ("bash", format!("share/bash-completion/completions/{name}")),
            ("zsh", format!("share/zsh/site-functions/_{name}")),
            (
                "fish",
                format!("share/fish/vendor_completions.d/{name}.fish"),
            ),
        ] {
            let text = xshell::cmd!(shell, "{binary} --generate {what}")
                .output()?
                .stdout;
            tree.install(Utf8Path::new(&path), Content::data(text), Origin::Install)?;
        }
        if self.kind == ProgramKind::Driver {
            tree.install(
                "share/pdp11-cpp/pdp11.cmake".into(),
                Content::data(CMAKE_FILE),
                Origin::Install,
            )?;
        }
        layout.install_program(tree, &self.kind.file_name(), Content::program(binary)?)
    }
}
