//! Reads the record of a tree, and works one out for a tree that a version 1 install made.
//!
//! Version 1 listed only headers, and wrote its record after them. So a killed install left headers
//! that no record lists, beside a staging folder with the rest of them and the record to come.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use pdp11_cpp::Universe;

use super::disk::{Content, State};
use super::plan::Plan;
use super::record::{self, Claim, Origin, Record};
use super::source::{Files, Imports, universe_folder};
use super::transaction::is_staged_content;

/// The record of version 1, by universe.
type OldRecord = BTreeMap<String, OldSet>;

#[derive(serde::Deserialize)]
struct OldSet {
    imported: bool,
    /// The CRC-32 of each file, by its name in the universe's folder.
    files: BTreeMap<Utf8PathBuf, u32>,
}

/// The record of the plan's prefix, and any imports that a killed version 1 install had begun.
/// The removal of what that install left lying is added to the plan.
pub(super) fn read_record(plan: &mut Plan) -> Result<(Record, Imports)> {
    let path = plan.prefix().join(record::PATH);
    let damaged = || {
        format!(
            "{path} is damaged; delete it, and the next install keeps each file that it can't recognise"
        )
    };
    let stored: serde_json::Value = match plan.state(record::PATH.into())? {
        State::File { .. } => serde_json::from_slice(&fs::read(&path)?).with_context(damaged)?,
        state => {
            ensure!(
                !matches!(state, State::Link(_)),
                "can't install {path}, as it is a link"
            );
            serde_json::json!({})
        }
    };
    let abandoned = Abandoned::find(plan.prefix())?;
    for staging in &abandoned {
        staging.remove(plan)?;
    }
    if let Some(version) = stored.get("version") {
        ensure!(
            *version == record::VERSION,
            "{path} has version {version}, which takes a later release to install over"
        );
        return Ok((
            serde_json::from_value(stored).with_context(damaged)?,
            Imports::new(),
        ));
    }
    let old = serde_json::from_value(stored).with_context(damaged)?;
    for &universe in Universe::ALL {
        remove_if_hollow(plan, &universe_folder(universe))?;
    }
    migrate(plan.prefix(), &old, &abandoned)
}

/// A version 1 install that failed left folders with no file in them.
fn remove_if_hollow(plan: &mut Plan, folder: &Utf8Path) -> Result<()> {
    if plan.state(folder)? != State::Directory {
        return Ok(());
    }
    let prefix = plan.prefix().to_owned();
    let walk = walkdir::WalkDir::new(prefix.join(folder)).contents_first(true);
    let entries: Vec<_> = walk.into_iter().collect::<Result<_, _>>()?;
    if entries.iter().all(|entry| entry.file_type().is_dir()) {
        for entry in entries {
            let directory = entry.path().strip_prefix(&prefix)?.try_into()?;
            if plan.state(directory)? == State::Directory {
                plan.remove(directory)?;
            }
        }
    }
    Ok(())
}

fn migrate(
    prefix: &Utf8Path,
    old: &OldRecord,
    abandoned: &[Abandoned],
) -> Result<(Record, Imports)> {
    let (mut record, mut imports) = (Record::default(), Imports::new());
    let is_on_disk = |path: &Utf8Path, crc32| {
        State::of(prefix, path).is_ok_and(|state| state.checksum() == Some(crc32))
    };
    for (path, crc32) in fixed_files().filter(|(path, crc32)| is_on_disk(path, *crc32)) {
        record.files.insert(
            path,
            Claim {
                crc32,
                origin: Origin::Install,
            },
        );
    }
    let recorded_at = prefix
        .join(record::PATH)
        .metadata()
        .and_then(|file| file.modified())
        .ok();
    for &universe in Universe::ALL {
        let folder = universe_folder(universe);
        if let Some(set) = old.get(universe.name()) {
            let has_builtin = record.files.keys().any(|path| path.starts_with(&folder));
            if set.imported
                && (!has_builtin
                    || set
                        .claims(&folder)
                        .any(|(path, claim)| is_on_disk(&path, claim.crc32)))
            {
                record.imports.insert(folder.clone());
            }
            for (path, claim) in set.claims(&folder) {
                record.files.entry(path).or_insert(claim);
            }
        }
        for staging in abandoned {
            let Some(set) = staging
                .record
                .get(universe.name())
                .filter(|set| set.imported)
            else {
                continue;
            };
            let is_superseded =
                record.imports.contains(&folder) && recorded_at > Some(staging.changed_at);
            let mut has_begun = staging.has_displaced_a_file();
            for (path, claim) in set
                .claims(&folder)
                .filter(|(path, claim)| is_on_disk(path, claim.crc32))
            {
                if record
                    .files
                    .get(&path)
                    .is_none_or(|known| known.crc32 != claim.crc32)
                {
                    record.files.insert(path, claim);
                    has_begun = true;
                }
            }
            if has_begun
                && !is_superseded
                && let Some(files) = staging.gather(&prefix.join(&folder), set)
            {
                imports.insert(universe, files);
            }
        }
    }
    Ok((record, imports))
}

/// The path and the checksum of each file that was the same in every version 1 tree.
fn fixed_files() -> impl Iterator<Item = (Utf8PathBuf, u32)> {
    include_str!("version1.txt")
        .lines()
        .skip(1)
        .flat_map(|line| {
            let mut words = line.split(' ');
            let crc32 = words
                .next()
                .and_then(|word| word.parse().ok())
                .expect("a row has a checksum");
            let name = words.next().expect("a row has a name");
            words.map(move |folder| (Utf8Path::new(folder).join(name), crc32))
        })
}

/// Whether `include/<universe>` of the tree at `root` has a built-in header of version 1.
pub(super) fn has_builtin_header(root: &Utf8Path, universe: Universe) -> bool {
    let folder = universe_folder(universe);
    let mut headers = fixed_files().filter(|(path, _)| path.starts_with(&folder));
    headers.any(|(path, crc32)| {
        fs::read(root.join(path)).is_ok_and(|text| crc32fast::hash(&text) == crc32)
    })
}

impl OldSet {
    fn claims(&self, folder: &Utf8Path) -> impl Iterator<Item = (Utf8PathBuf, Claim)> {
        let origin = if self.imported {
            Origin::Unproven
        } else {
            Origin::Install
        };
        self.files
            .iter()
            .map(move |(name, &crc32)| (folder.join(name), Claim { crc32, origin }))
    }
}

/// The staging folder of a version 1 install that was killed.
struct Abandoned {
    name: Utf8PathBuf,
    changed_at: std::time::SystemTime,
    files: BTreeMap<String, Content>,
    /// The record that it was about to write. It is empty if it had none yet, or none any more.
    record: OldRecord,
}

impl Abandoned {
    /// All of them in a prefix, the oldest first.
    fn find(prefix: &Utf8Path) -> Result<Vec<Self>> {
        let mut found = Vec::new();
        for entry in prefix.read_dir_utf8()?.flatten() {
            let random_part = entry.file_name().strip_prefix(".pdp11-cpp-");
            if random_part.is_some_and(|part| part.len() == 6) && entry.file_type()?.is_dir() {
                found.extend(Self::read(&entry));
            }
        }
        found.sort_by_key(|staging| staging.changed_at);
        Ok(found)
    }

    /// Gives nothing for a folder that holds anything but staged files.
    fn read(folder: &camino::Utf8DirEntry) -> Option<Self> {
        let mut files = BTreeMap::new();
        for entry in folder.path().read_dir_utf8().ok()? {
            let entry = entry
                .ok()
                .filter(|entry| is_staged_content(entry.file_name()))?;
            files.insert(
                entry.file_name().to_owned(),
                Content::read(entry.path()).ok()?,
            );
        }
        let mut new_files = files.iter().filter(|(name, _)| name.starts_with("new-"));
        let record =
            new_files.find_map(|(_, content)| serde_json::from_slice(content.bytes()).ok());
        Some(Self {
            name: folder.file_name().into(),
            changed_at: folder.metadata().ok()?.modified().ok()?,
            record: record.unwrap_or_default(),
            files,
        })
    }

    fn has_displaced_a_file(&self) -> bool {
        self.files.keys().any(|name| name.starts_with("old-"))
    }

    /// The files of an import, each from here or from its place in `folder`, unless one is lost.
    fn gather(&self, folder: &Utf8Path, set: &OldSet) -> Option<Files> {
        let staged = self
            .files
            .values()
            .map(|content| (crc32fast::hash(content.bytes()), content.bytes()));
        let staged = BTreeMap::from_iter(staged);
        let mut files = Files::new();
        for (name, crc32) in &set.files {
            // A file that the user had edited was not staged, and is taken as it is.
            let text = staged.get(crc32).map(|text| text.to_vec());
            files.insert(
                name.clone(),
                text.or_else(|| fs::read(folder.join(name)).ok())?,
            );
        }
        Some(files)
    }

    fn remove(&self, plan: &mut Plan) -> Result<()> {
        if self.files.is_empty() {
            return plan.remove(&self.name);
        }
        self.files
            .keys()
            .try_for_each(|file| plan.remove(&self.name.join(file)))
    }
}
