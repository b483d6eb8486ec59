//! The changes that an install will make. They are all decided before any is made.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use camino::{Utf8Path, Utf8PathBuf};

use super::disk::{Content, State};
use super::transaction::{self, Step};

/// Changes to a prefix, and a view of the prefix as it will be after them.
pub(super) struct Plan {
    prefix: Utf8PathBuf,
    steps: Vec<(Step, Option<Content>)>,
    planned: BTreeMap<Utf8PathBuf, State>,
}

impl Plan {
    pub fn new(prefix: &Utf8Path) -> Self {
        Self {
            prefix: prefix.to_owned(),
            steps: Vec::new(),
            planned: BTreeMap::new(),
        }
    }

    pub fn prefix(&self) -> &Utf8Path {
        &self.prefix
    }

    /// What will be at `path` once the changes so far are made.
    pub fn state(&self, path: &Utf8Path) -> Result<State> {
        let mut changed = path
            .ancestors()
            .filter_map(|here| Some((here, self.planned.get(here)?)));
        Ok(match changed.next() {
            None => State::of(&self.prefix, path)?,
            Some((here, state)) if here == path => state.clone(),
            Some((here, State::Link(_))) => State::BehindLink(here.to_owned()),
            Some((here, State::File { .. })) => State::BehindFile(here.to_owned()),
            Some(_) => State::Absent,
        })
    }

    /// Puts `content` at `path`, in place of any file or link, and makes the directories above.
    pub fn put(&mut self, path: &Utf8Path, content: Content) -> Result<()> {
        let (before, after) = (self.state(path)?, content.state());
        let shown = self.prefix.join(path);
        match &before {
            State::BehindLink(link) => bail!(
                "can't install {shown}, as {} is a link; give a --prefix in which it is a directory",
                self.prefix.join(link)
            ),
            State::BehindFile(file) => bail!(
                "can't install {shown}, as {} is not a directory",
                self.prefix.join(file)
            ),
            State::Directory | State::Special => {
                bail!("can't install {shown}, as what is there is not a file")
            }
            State::Absent => self.make_directories_above(path)?,
            State::File { .. } | State::Link(_) => {}
        }
        if before != after {
            self.push(path, before, after, Some(content));
        }
        Ok(())
    }

    /// Removes a file, a link or an empty directory, and each directory that this leaves empty.
    pub fn remove(&mut self, path: &Utf8Path) -> Result<()> {
        self.push(path, self.state(path)?, State::Absent, None);
        let Some(parent) = parent(path) else {
            return Ok(());
        };
        let is_gone = |name: &str| self.planned.get(&parent.join(name)) == Some(&State::Absent);
        let mut entries = self.prefix.join(parent).read_dir_utf8()?;
        let mut planned = self.planned.iter();
        if entries.all(|entry| entry.is_ok_and(|entry| is_gone(entry.file_name())))
            && planned.all(|(other, state)| *state == State::Absent || !other.starts_with(parent))
        {
            self.remove(parent)?;
        }
        Ok(())
    }

    /// Makes all the changes, or none.
    pub fn commit(self) -> Result<()> {
        transaction::commit(&self.prefix, self.steps)
    }

    fn make_directories_above(&mut self, path: &Utf8Path) -> Result<()> {
        let Some(directory) = parent(path) else {
            return Ok(());
        };
        if self.state(directory)? != State::Absent {
            return Ok(());
        }
        self.make_directories_above(directory)?;
        if State::of(&self.prefix, directory)? == State::Directory {
            // It was to go only for being empty, so it stays.
            self.steps.retain(|(step, _)| step.path != directory);
            self.planned.remove(directory);
        } else {
            self.push(directory, State::Absent, State::Directory, None);
        }
        Ok(())
    }

    fn push(&mut self, path: &Utf8Path, before: State, after: State, content: Option<Content>) {
        let path = path.to_owned();
        self.planned.insert(path.clone(), after.clone());
        self.steps.push((
            Step {
                path,
                before,
                after,
            },
            content,
        ));
    }
}

/// The directory that holds `path`, unless that is the prefix.
fn parent(path: &Utf8Path) -> Option<&Utf8Path> {
    path.parent().filter(|parent| !parent.as_str().is_empty())
}
