//! Makes a list of changes to a prefix so that all happen or none, even if the process is killed.
//!
//! The old and the new content of each path go into a staging folder. Then a journal, which lists
//! the steps, is renamed into it, and only then is the prefix touched. Each step can be repeated and
//! reversed. So an install that finds a journal finishes it, and one that fails takes it back.

use std::fs;
use std::io::{self, ErrorKind};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use super::disk::{Content, State};

const STAGING: &str = ".pdp11-cpp-install";
const JOURNAL: &str = "journal.json";
/// Where a file is completed before it is renamed into place.
const NEXT: &str = "next";

/// The change of one path.
#[derive(serde::Serialize, serde::Deserialize)]
pub(super) struct Step {
    pub path: Utf8PathBuf,
    pub before: State,
    pub after: State,
}

/// Waits for any other install into `prefix`, and finishes one that was killed. Other installs
/// then wait until the result is dropped.
pub(super) fn begin(prefix: &Utf8Path) -> Result<Option<fs::File>> {
    // Windows and some network file systems can't lock a directory, and go without.
    let lock = fs::File::open(prefix)
        .ok()
        .filter(|directory| directory.lock().is_ok());
    let staging = Staging::new(prefix)?;
    let journal = staging.folder.join(JOURNAL);
    if journal.exists() {
        let steps: Vec<Step> = serde_json::from_slice(&fs::read(&journal)?)
            .with_context(|| format!("{journal} is damaged; delete it and install again"))?;
        eprintln!("note: finishing an install that was interrupted");
        staging.finish(&steps)?;
    }
    staging.clear()?;
    Ok(lock)
}

/// Carries out the steps. Each that leaves a file or a link comes with its content.
pub(super) fn commit(prefix: &Utf8Path, steps: Vec<(Step, Option<Content>)>) -> Result<()> {
    if steps.is_empty() {
        return Ok(());
    }
    let staging = Staging::new(prefix)?;
    let (steps, contents): (Vec<_>, Vec<_>) = steps.into_iter().unzip();
    if let Err(error) = staging.fill(&steps, &contents) {
        staging.clear()?;
        return Err(error.context(format!("can't write in {prefix}")));
    }
    staging.finish(&steps)
}

/// Whether a file in a staging folder has the name of a step's old or new content.
pub(super) fn is_staged_content(name: &str) -> bool {
    let number = name.strip_prefix("old-").or(name.strip_prefix("new-"));
    number.is_some_and(|number| number.parse::<usize>().is_ok())
}

struct Staging<'a> {
    prefix: &'a Utf8Path,
    folder: Utf8PathBuf,
}

impl<'a> Staging<'a> {
    fn new(prefix: &'a Utf8Path) -> Result<Self> {
        let folder = prefix.join(STAGING);
        let state = State::of(prefix, STAGING.into())?;
        ensure!(
            matches!(state, State::Absent | State::Directory),
            "{folder} is in the way"
        );
        Ok(Self { prefix, folder })
    }

    fn old_content(&self, index: usize) -> Utf8PathBuf {
        self.folder.join(format!("old-{index}"))
    }

    fn new_content(&self, index: usize) -> Utf8PathBuf {
        self.folder.join(format!("new-{index}"))
    }

    fn fill(&self, steps: &[Step], contents: &[Option<Content>]) -> Result<()> {
        fs::create_dir_all(&self.folder)?;
        for (index, (step, content)) in steps.iter().zip(contents).enumerate() {
            if step.before.checksum().is_some() {
                duplicate(&self.prefix.join(&step.path), &self.old_content(index))?;
            }
            if let Some(content) = content {
                content.create(&self.new_content(index))?;
            }
        }
        let next = self.folder.join(NEXT);
        Content::data(serde_json::to_vec(steps)?).create(&next)?;
        Ok(fs::rename(next, self.folder.join(JOURNAL))?)
    }

    /// Makes every step or, if one fails, reverses them all. If that fails too, the journal stays.
    fn finish(&self, steps: &[Step]) -> Result<()> {
        let outcome = steps.iter().enumerate().try_for_each(|(index, step)| {
            self.change(
                &step.path,
                &step.before,
                &step.after,
                &self.new_content(index),
            )
            .with_context(|| format!("can't install {}", self.prefix.join(&step.path)))
        });
        if let Err(failure) = &outcome {
            for (index, step) in steps.iter().enumerate().rev() {
                self.change(
                    &step.path,
                    &step.after,
                    &step.before,
                    &self.old_content(index),
                )
                .with_context(|| {
                    format!(
                        "{failure:#}; install again to mend the tree, as {} can't be restored",
                        step.path
                    )
                })?;
            }
        }
        self.clear()?;
        outcome
    }

    /// Takes a path from one state to another. A file is replaced in one move, so a build that is
    /// running meanwhile finds the old or the new. One that the user has changed is left alone.
    fn change(&self, path: &Utf8Path, from: &State, to: &State, content: &Utf8Path) -> Result<()> {
        let now = State::of(self.prefix, path)?;
        if now == *to || !(now == State::Absent || now.is_like(from)) {
            return Ok(());
        }
        let path = self.prefix.join(path);
        match (now, to) {
            (State::Directory, _) => allow(ErrorKind::DirectoryNotEmpty, fs::remove_dir(path))?,
            (_, State::Absent) => fs::remove_file(path)?,
            (_, State::Directory) => fs::create_dir_all(path)?,
            _ => {
                let next = self.folder.join(NEXT);
                allow(ErrorKind::NotFound, fs::remove_file(&next))?;
                duplicate(content, &next)?;
                fs::create_dir_all(path.parent().expect("it is inside the prefix"))?;
                fs::rename(next, path)?;
            }
        }
        Ok(())
    }

    /// The journal goes first, since it is of no use without the contents.
    fn clear(&self) -> Result<()> {
        if !self.folder.exists() {
            return Ok(());
        }
        let clear = || -> io::Result<()> {
            allow(
                ErrorKind::NotFound,
                fs::remove_file(self.folder.join(JOURNAL)),
            )?;
            for entry in self.folder.read_dir_utf8()?.flatten() {
                if entry.file_name() == NEXT || is_staged_content(entry.file_name()) {
                    fs::remove_file(entry.path())?;
                }
            }
            allow(ErrorKind::DirectoryNotEmpty, fs::remove_dir(&self.folder))
        };
        clear().with_context(|| format!("can't remove {}", self.folder))
    }
}

/// Gives a file a second name where the file system can, which keeps its times and its owner.
/// Otherwise, and for a link, it makes a copy.
fn duplicate(from: &Utf8Path, to: &Utf8Path) -> Result<()> {
    if from.is_symlink() || fs::hard_link(from, to).is_err() {
        Content::read(from)?.create(to)?;
    }
    Ok(())
}

fn allow(harmless: ErrorKind, outcome: io::Result<()>) -> io::Result<()> {
    match outcome {
        Err(error) if error.kind() == harmless => Ok(()),
        outcome => outcome,
    }
}
