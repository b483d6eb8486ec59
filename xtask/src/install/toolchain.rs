//! `--toolchain`: copies another toolchain's passes, libraries and headers into the prefix.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use pdp11_cpp::Universe;
use pdp11_cpp::internal::{compiler_tree, has_pdp11_headers};

use super::disk::{Content, State};
use super::migrate;
use super::record::Origin;
use super::source::{self, Files, Imports, universe_folder};
use super::tree::{Owner, Tree};

/// What it takes to get from C to a program.
const ESSENTIALS: [&str; 7] = [
    "bin/pdp11-c0",
    "bin/pdp11-c1",
    "bin/pdp11-as",
    "bin/pdp11-ld",
    "lib/crt0.o",
    "lib/libc.a",
    "include/stdio.h",
];

/// A toolchain's files, with every link resolved.
pub(super) struct Toolchain {
    /// By their paths from the tree's root.
    files: BTreeMap<Utf8PathBuf, Content>,
    /// Its flat `include`.
    pub headers: Files,
    /// The sets that it has for single universes, other than copies of the built-in ones.
    pub imports: Imports,
}

impl Toolchain {
    pub fn read(directory: &Utf8Path) -> Result<Self> {
        let root = compiler_tree(directory.as_std_path()).with_context(|| {
            format!("{directory} is not a PDP-11 toolchain, as it has no bin/pdp11-c0")
        })?;
        let root = Utf8PathBuf::try_from(root)?;
        for essential in ESSENTIALS {
            ensure!(
                root.join(essential).is_file(),
                "the toolchain {root} has no {essential}"
            );
        }
        ensure!(
            has_pdp11_headers(root.as_std_path()),
            "{root}/include has the host's headers; give a tree that holds only the toolchain"
        );

        let mut files = BTreeMap::new();
        for entry in root.join("bin").read_dir_utf8()?.flatten() {
            let path = Utf8Path::new("bin").join(entry.file_name());
            let is_a_pass =
                entry.file_name().starts_with("pdp11-") && path.file_stem() != Some("pdp11-cpp");
            if is_a_pass && entry.path().is_file() {
                files.insert(path, Content::program(entry.path())?);
            }
        }
        let headers = source::read_flat(&root.join("include"))?;
        for (folder, contents) in [
            ("lib", source::read_all(&root.join("lib"))?),
            ("include", headers.clone()),
        ] {
            let contents = contents.into_iter();
            files.extend(
                contents
                    .map(|(name, bytes)| (Utf8Path::new(folder).join(name), Content::data(bytes))),
            );
        }

        let mut imports = Imports::new();
        for &universe in Universe::ALL {
            let folder = root.join(universe_folder(universe));
            if folder.is_dir() && !migrate::has_builtin_header(&root, universe) {
                imports.insert(universe, source::read_all(&folder)?);
            }
        }
        imports.retain(|_, files| !files.is_empty());
        Ok(Self {
            files,
            headers,
            imports,
        })
    }

    /// Takes the place of the toolchain that an earlier install copied. Passes, libraries and
    /// headers belong together, so it is refused where another toolchain's are in the way.
    pub fn install(&self, tree: &mut Tree) -> Result<()> {
        for path in tree.written_for(Origin::Toolchain) {
            if !self.files.contains_key(&path) {
                tree.uninstall(&path)?;
            }
        }
        for (path, content) in &self.files {
            if tree.owner(path)? == Owner::User && !tree.holds(path, content)? {
                let obstacle = match tree.state(path)? {
                    State::BehindLink(above) | State::BehindFile(above) => tree.path(above),
                    _ => tree.path(path),
                };
                bail!(
                    "can't copy the toolchain, as {obstacle} is in the way; give a --prefix of its own"
                );
            }
            tree.install(path, content.clone(), Origin::Toolchain)?;
        }
        Ok(())
    }
}
