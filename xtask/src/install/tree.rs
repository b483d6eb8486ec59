//! A prefix in which only what an install wrote may be changed.

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use super::disk::{Content, State};
use super::plan::Plan;
use super::record::{self, Claim, Origin, Record};

/// Where a file goes that has to make way and may be the user's.
const REPLACED: &str = "share/pdp11-cpp/replaced";

/// Whose is the thing at a path.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Owner {
    /// There is nothing.
    Nobody,
    /// The record lists it, and it is unchanged.
    Installer,
    /// The record lists it, but it has been changed.
    Editor,
    /// The record doesn't list it, or it is behind a link.
    User,
}

/// Plans changes, and keeps the record in step with them. All paths are relative to the prefix.
pub(super) struct Tree {
    plan: Plan,
    record: Record,
    /// The folder under `REPLACED` that this install uses, once it needs one.
    replaced: Option<Utf8PathBuf>,
}

impl Tree {
    pub fn new(plan: Plan, record: Record) -> Self {
        Self {
            plan,
            record,
            replaced: None,
        }
    }

    /// The whole path of something in the prefix.
    pub fn path(&self, path: impl AsRef<Utf8Path>) -> Utf8PathBuf {
        self.plan.prefix().join(path)
    }

    pub fn state(&self, path: &Utf8Path) -> Result<State> {
        self.plan.state(path)
    }

    pub fn owner(&self, path: &Utf8Path) -> Result<Owner> {
        let state = self.state(path)?;
        Ok(match (state.checksum(), self.record.files.get(path)) {
            _ if state == State::Absent => Owner::Nobody,
            (Some(crc32), Some(claim)) if claim.crc32 == crc32 => Owner::Installer,
            (Some(_), Some(_)) => Owner::Editor,
            _ => Owner::User,
        })
    }

    /// The paths that the record lists with this origin.
    pub fn written_for(&self, origin: Origin) -> Vec<Utf8PathBuf> {
        let files = self
            .record
            .files
            .iter()
            .filter(|(_, claim)| claim.origin == origin);
        files.map(|(path, _)| path.clone()).collect()
    }

    pub fn is_import(&self, folder: &Utf8Path) -> bool {
        self.record.imports.contains(folder)
    }

    pub fn set_import(&mut self, folder: &Utf8Path, is_import: bool) {
        self.record.imports.remove(folder);
        self.record
            .imports
            .extend(is_import.then(|| folder.to_owned()));
    }

    /// Whether `content` is at `path` already, whoever put it there.
    pub fn holds(&self, path: &Utf8Path, content: &Content) -> Result<bool> {
        Ok(self.state(path)?.is_like(&content.state()))
    }

    /// Writes a file, unless what is there is the user's. That is kept, with a warning.
    pub fn install(&mut self, path: &Utf8Path, content: Content, origin: Origin) -> Result<()> {
        let shown = self.path(path);
        match (self.state(path)?, self.owner(path)?) {
            (State::BehindLink(link), _) => {
                eprintln!("warning: skipped {shown}, as {} is a link", self.path(link))
            }
            (State::BehindFile(_), _) | (_, Owner::Nobody) => self.write(path, content, origin)?,
            (state, _) if state == content.state() => {}
            (_, Owner::Installer) => {
                self.preserve_if_unproven(path)?;
                self.write(path, content, origin)?;
            }
            _ if self.holds(path, &content)? => {}
            _ => eprintln!(
                "warning: kept {shown}, which is yours; to have it replaced, delete it and repeat this command"
            ),
        }
        Ok(())
    }

    /// Writes a file that the tree can't do without. What is there is first copied to a safe
    /// place, unless an install wrote it or `is_disposable` says so.
    pub fn displace(
        &mut self,
        path: &Utf8Path,
        content: Content,
        is_disposable: impl Fn(&Content) -> bool,
    ) -> Result<()> {
        if self.state(path)?.checksum().is_some()
            && self.owner(path)? != Owner::Installer
            && !self.holds(path, &content)?
            && !is_disposable(&Content::read(&self.path(path))?)
        {
            self.preserve(path)?;
        }
        self.write(path, content, Origin::Install)
    }

    /// Removes a file if an install wrote it and it is unchanged.
    pub fn uninstall(&mut self, path: &Utf8Path) -> Result<()> {
        if self.owner(path)? == Owner::Installer {
            self.preserve_if_unproven(path)?;
            self.plan.remove(path)?;
        }
        Ok(())
    }

    /// Makes all the changes, or none. The record keeps only the paths that will still hold a file.
    pub fn commit(mut self) -> Result<()> {
        for (path, claim) in std::mem::take(&mut self.record.files) {
            if self.state(&path)?.checksum().is_some() {
                self.record.files.insert(path, claim);
            }
        }
        let text = serde_json::to_vec_pretty(&self.record)?;
        self.plan.put(record::PATH.into(), Content::data(text))?;
        self.plan.commit()?;
        if let Some(folder) = self.replaced {
            eprintln!("note: the replaced files that may be yours are in the prefix's {folder}");
        }
        Ok(())
    }

    fn write(&mut self, path: &Utf8Path, content: Content, origin: Origin) -> Result<()> {
        let crc32 = content
            .state()
            .checksum()
            .expect("a file and a link have one");
        self.record
            .files
            .insert(path.to_owned(), Claim { crc32, origin });
        self.plan.put(path, content)
    }

    fn preserve_if_unproven(&mut self, path: &Utf8Path) -> Result<()> {
        match self.record.files[path].origin {
            Origin::Unproven => self.preserve(path),
            Origin::Install | Origin::Toolchain => Ok(()),
        }
    }

    /// Copies a file to the same path under a folder that no earlier install has used.
    fn preserve(&mut self, path: &Utf8Path) -> Result<()> {
        let mut folders = (1..).map(|number| Utf8Path::new(REPLACED).join(number.to_string()));
        let unused = folders.find(|folder| self.path(folder).symlink_metadata().is_err());
        let copy = self
            .replaced
            .insert(unused.expect("numbers don't run out"))
            .join(path);
        let original = self.path(path);
        let content = match Content::read(&original)? {
            Content::Link(target) => Content::Link(original.with_file_name(target)),
            file => file,
        };
        self.plan.put(&copy, content)
    }
}
