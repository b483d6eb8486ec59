//! The toolchain that a prefix already holds, which decides where the programs go.
//!
//! Once installed, the C toolchain is a whole tree at `PREFIX/share/pdp11-xdev`, and `PREFIX/bin`
//! has links into it. Its driver runs the preprocessor that is in that inner tree.

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use pdp11_cpp::Universe;
use pdp11_cpp::internal::{compiler_tree, has_pdp11_headers};

use super::disk::{Content, State};
use super::record::Origin;
use super::source::{self, Files, universe_folder};
use super::tree::Tree;

pub(super) struct Layout {
    prefix: Utf8PathBuf,
    /// The real path of the tree whose compiler is in `PREFIX/bin`.
    compiler: Option<Utf8PathBuf>,
}

impl Layout {
    /// `prefix` is a real path.
    pub fn of(prefix: &Utf8Path) -> Result<Self> {
        let compiler = compiler_tree(prefix.as_std_path());
        Ok(Self {
            prefix: prefix.to_owned(),
            compiler: compiler.map(TryInto::try_into).transpose()?,
        })
    }

    /// The compiler's tree, from the prefix, if it is a folder further down.
    pub fn inner_tree(&self) -> Option<&Utf8Path> {
        let inner = self.compiler.as_ref()?.strip_prefix(&self.prefix).ok()?;
        Some(inner).filter(|inner| !inner.as_str().is_empty())
    }

    /// The compiler's tree, if it is outside the prefix and so not ours to change.
    pub fn outside_tree(&self) -> Option<&Utf8Path> {
        self.compiler
            .as_deref()
            .filter(|tree| !tree.starts_with(&self.prefix))
    }

    /// The headers that a universe's folder would hide. A compiler counts even without any, since
    /// its C library must never be linked with code that was compiled with the built-in ones.
    pub fn flat_headers(&self) -> Result<Option<Files>> {
        let tree = self.compiler.as_ref().unwrap_or(&self.prefix);
        let mut files = Files::new();
        if has_pdp11_headers(tree.as_std_path()) {
            files = source::read_flat(&tree.join("include"))?;
            files.retain(|name, _| !name.as_str().starts_with('.'));
        }
        Ok((self.compiler.is_some() || !files.is_empty()).then_some(files))
    }

    /// Installs a program where the compiler's driver and `PREFIX/bin` both find it.
    pub fn install_program(&self, tree: &mut Tree, name: &str, program: Content) -> Result<()> {
        let path = Utf8Path::new("bin").join(name);
        let Some(inner) = self.inner_tree() else {
            return tree.displace(&path, program, is_built_from_this_project);
        };
        let real = inner.join(&path);
        tree.displace(&real, program, is_built_from_this_project)?;
        let on_disk = tree.path(&path);
        if on_disk.is_symlink()
            && on_disk
                .canonicalize_utf8()
                .is_ok_and(|target| target == tree.path(&real))
        {
            return Ok(());
        }
        tree.displace(
            &path,
            Content::Link(Utf8Path::new("..").join(real)),
            is_built_from_this_project,
        )
    }

    /// Links a universe's folder into the inner tree, whose programs look only there.
    pub fn link_headers(&self, tree: &mut Tree, universe: Universe) -> Result<()> {
        let Some(inner) = self.inner_tree() else {
            return Ok(());
        };
        let folder = universe_folder(universe);
        let link = inner.join(&folder);
        if !matches!(tree.state(&folder)?, State::Directory | State::Link(_)) {
            return tree.uninstall(&link);
        }
        let to_prefix = Utf8PathBuf::from_iter(link.iter().skip(1).map(|_| ".."));
        tree.install(
            &link,
            Content::Link(to_prefix.join(folder)),
            Origin::Install,
        )
    }
}

/// Version 1 kept no record of its program, and `cargo install` keeps none. Every build of ours
/// holds the text of the built-in headers.
fn is_built_from_this_project(program: &Content) -> bool {
    let mark = b"#define _HAS(ch, bits) ((_ctype_ + 1)[ch] & (bits))";
    memchr::memmem::find(program.bytes(), mark).is_some()
}
