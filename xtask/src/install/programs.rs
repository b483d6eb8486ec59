//! Our programs, and the files in `share` that go with them.

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use super::disk::Content;
use super::layout::Layout;
use super::record::Origin;
use super::tree::Tree;

/// A built program.
pub(super) struct Program {
    pub name: &'static str,
    pub binary: Utf8PathBuf,
}

impl Program {
    /// Installs it, with the man page and the completions that it prints.
    pub fn install(&self, tree: &mut Tree, layout: &Layout) -> Result<()> {
        let Self { name, binary } = self;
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
        layout.install_program(tree, &self.file_name(), Content::program(binary)?)
    }

    pub fn file_name(&self) -> String {
        format!("{}{}", self.name, std::env::consts::EXE_SUFFIX)
    }
}
