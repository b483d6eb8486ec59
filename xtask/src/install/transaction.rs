//! Changes to a prefix that all happen, or none.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use tempfile::TempDir;

use crate::project;

pub(super) struct Transaction {
    pub prefix: Utf8PathBuf,
    staging: TempDir,
    changes: Vec<Change>,
}

struct Change {
    path: PathBuf,
    /// The new content, unless the file is to go.
    new: Option<PathBuf>,
    /// Where the old file waits until the end.
    old: PathBuf,
}

impl Transaction {
    pub fn begin(prefix: &Utf8Path) -> Result<Self> {
        fs::create_dir_all(prefix).with_context(|| format!("can't make {prefix}"))?;
        let (staging, _) =
            project::scratch_in(prefix).with_context(|| format!("can't write in {prefix}"))?;
        Ok(Self {
            prefix: prefix.to_owned(),
            staging,
            changes: Vec::new(),
        })
    }

    /// Where to write the file that will be `path` in the prefix.
    pub fn stage(&mut self, path: impl AsRef<Path>) -> Result<PathBuf> {
        let new = self
            .staging
            .path()
            .join(format!("new-{}", self.changes.len()));
        self.change(path.as_ref(), Some(new.clone()))?;
        Ok(new)
    }

    pub fn remove(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.change(path.as_ref(), None)
    }

    fn change(&mut self, path: &Path, new: Option<PathBuf>) -> Result<()> {
        let path = self.prefix.as_std_path().join(path);
        ensure!(!path.is_dir(), "{} is a directory", path.display());
        let old = self
            .staging
            .path()
            .join(format!("old-{}", self.changes.len()));
        self.changes.push(Change { path, new, old });
        Ok(())
    }

    pub fn commit(self) -> Result<()> {
        for (index, change) in self.changes.iter().enumerate() {
            if let Err(error) = change.apply() {
                self.changes[..index].iter().rev().for_each(Change::undo);
                return Err(error)
                    .with_context(|| format!("can't install {}", change.path.display()));
            }
        }
        Ok(())
    }
}

impl Change {
    /// The path never lacks a file, so a build that is running meanwhile finds the old or the new.
    fn apply(&self) -> io::Result<()> {
        match fs::copy(&self.path, &self.old) {
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        match &self.new {
            Some(new) => {
                fs::create_dir_all(self.path.parent().expect("it is inside the prefix"))?;
                fs::rename(new, &self.path)
            }
            None => fs::remove_file(&self.path),
        }
    }

    fn undo(&self) {
        let outcome = if self.old.exists() {
            fs::rename(&self.old, &self.path)
        } else {
            fs::remove_file(&self.path)
        };
        if let Err(error) = outcome {
            eprintln!("warning: can't restore {}: {error}", self.path.display());
        }
    }
}
