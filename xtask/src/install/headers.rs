//! Decides what each universe's folder in `include` will hold.
//!
//! A folder holds one system's headers: an import, the user's own, or the built-in set. The
//! built-in set is left out where the tree has headers or a compiler of its own.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Result, bail};
use camino::{Utf8Path, Utf8PathBuf};
use pdp11_cpp::Universe;

use super::disk::{Content, State};
use super::record::Origin;
use super::source::{Files, builtin_headers, universe_folder};
use super::tree::{Owner, Tree};

/// One universe's folder, as the install found it.
pub(super) struct Folder {
    universe: Universe,
    path: Utf8PathBuf,
    /// Whether it is a real directory, or can be made one.
    is_writable: bool,
    /// The files that an install wrote and nobody has changed.
    installed: Files,
    /// The files that the user edited or added.
    users: Files,
    /// Whether any file in it was ever written by an install.
    is_recorded: bool,
}

impl Folder {
    pub fn read(tree: &Tree, universe: Universe) -> Result<Self> {
        let path = universe_folder(universe);
        let state = tree.state(&path)?;
        let (mut installed, mut users, mut is_recorded) = (Files::new(), Files::new(), false);
        if state == State::Directory {
            for entry in walkdir::WalkDir::new(tree.path(&path)) {
                let entry = entry?;
                if entry.file_type().is_dir() {
                    continue;
                }
                let name = entry.path().strip_prefix(tree.path(&path))?;
                let name = Utf8PathBuf::from(name.to_string_lossy().into_owned());
                let owner = tree.owner(&path.join(&name))?;
                let text = if entry.path().is_file() {
                    fs::read(entry.path())?
                } else {
                    Vec::new()
                };
                is_recorded |= matches!(owner, Owner::Installer | Owner::Editor);
                let files = if owner == Owner::Installer {
                    &mut installed
                } else {
                    &mut users
                };
                files.insert(name, text);
            }
        }
        let is_writable = matches!(state, State::Directory | State::Absent);
        Ok(Self {
            universe,
            path,
            is_writable,
            installed,
            users,
            is_recorded,
        })
    }

    /// Puts an import in place of what installs have written here.
    pub fn import(&self, tree: &mut Tree, files: Files) -> Result<()> {
        let shown = tree.path(&self.path);
        if !self.is_writable {
            // The link may lead to the very headers that are imported.
            if files
                .iter()
                .all(|(name, text)| fs::read(shown.join(name)).is_ok_and(|there| there == *text))
            {
                return Ok(());
            }
            bail!(
                "can't import into {shown}, as a link or a file is in the way; remove that first"
            );
        }
        if !self.is_recorded
            && let Some(name) = self.clash_with(&files)
        {
            bail!(
                "can't import into {shown}, which has your own headers, such as {name}; move it away first"
            );
        }
        tree.set_import(&self.path, true);
        self.replace(tree, files)
    }

    /// Brings the folder up to date when nothing is imported into it. `flat` is the tree's own
    /// headers, if it has any or has a compiler.
    pub fn refresh(&self, tree: &mut Tree, flat: Option<&Files>) -> Result<()> {
        let shown = tree.path(&self.path);
        let is_empty = self.installed.is_empty() && self.users.is_empty();
        if tree.is_import(&self.path) && !is_empty {
            println!("kept the imported headers in {shown}");
            return self.restore_included_parts(tree);
        }
        tree.set_import(&self.path, false);
        if !self.is_writable {
            if flat.is_some() && shown.is_dir() {
                eprintln!(
                    "warning: {shown} comes before the toolchain's headers, and is left alone as a link leads to it"
                );
            }
            return Ok(());
        }
        let builtin = builtin_headers(self.universe);
        if self.users.is_empty() {
            return self.replace(
                tree,
                if flat.is_some() {
                    Files::new()
                } else {
                    builtin
                },
            );
        }

        // The user's files keep the folder in use, so it has to stay a whole set.
        let flat_set = flat.filter(|files| has_stdio(files));
        let set = flat_set.unwrap_or(&builtin);
        let is_another_system = flat.is_some() || self.clash_with(set).is_some();
        if set.is_empty() || self.installed.is_empty() && is_another_system {
            println!("kept {shown}, which has files of yours");
            return Ok(());
        }
        if flat_set.is_some() {
            eprintln!(
                "warning: {shown} has files of yours, so it stays, with a copy of the toolchain's headers; delete it to use only those"
            );
        }
        self.replace(tree, set.clone())
    }

    /// The name of a file of the user's that `files` has with another text.
    fn clash_with(&self, files: &Files) -> Option<&Utf8Path> {
        let mut users = self.users.iter();
        let clash = users.find(|(name, text)| files.get(*name).is_some_and(|other| other != *text));
        clash.map(|(name, _)| name.as_path())
    }

    /// Of the installed files that `files` lacks, only those that the user's include are kept.
    fn replace(&self, tree: &mut Tree, files: Files) -> Result<()> {
        let mut leftovers = self.installed.clone();
        leftovers.retain(|name, _| !files.contains_key(name));
        let needed = included_by(&self.users, &leftovers);
        for name in leftovers.keys().filter(|name| !needed.contains_key(*name)) {
            tree.uninstall(&self.path.join(name))?;
        }
        self.install(tree, files)
    }

    /// A version 1 import removed the built-in parts, such as `_stdio.h`, from under edited headers.
    fn restore_included_parts(&self, tree: &mut Tree) -> Result<()> {
        let mut parts = Files::from_iter(Universe::ALL.iter().copied().flat_map(builtin_headers));
        parts.retain(|name, _| {
            name.file_name().is_some_and(|name| name.starts_with('_'))
                && !self.users.contains_key(name)
                && !self.installed.contains_key(name)
        });
        self.install(tree, included_by(&self.users, &parts))
    }

    fn install(&self, tree: &mut Tree, files: Files) -> Result<()> {
        let mut files = files.into_iter();
        files.try_for_each(|(name, text)| {
            tree.install(&self.path.join(name), Content::data(text), Origin::Install)
        })
    }
}

fn has_stdio(files: &Files) -> bool {
    files.contains_key(Utf8Path::new("stdio.h"))
}

/// The candidates that `includers` may include, directly or through one another.
///
/// A name in any directive counts, whatever the conditionals and directories, since a macro may
/// hold it and one file too many does less harm than one too few.
fn included_by(includers: &Files, candidates: &Files) -> Files {
    let mut included = Files::new();
    let mut unread = Vec::from_iter(includers.values());
    while let Some(text) = unread.pop() {
        let text = String::from_utf8_lossy(text).replace("\\\n", "");
        let directives = text.lines().filter(|line| line.contains('#'));
        let words = directives.flat_map(|line| line.split(['"', '<', '>', '/']));
        let words = BTreeSet::from_iter(words);
        for (name, text) in candidates {
            let is_named = name.file_name().is_some_and(|name| words.contains(name));
            if is_named && included.insert(name.clone(), text.clone()).is_none() {
                unread.push(text);
            }
        }
    }
    included
}
