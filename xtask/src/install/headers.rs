//! Which headers an install writes, replaces, keeps and removes.
//!
//! A record in the prefix lists what was written for each universe, with a checksum. A file that
//! is not listed, or that has been edited since, is the user's and is never replaced or removed.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use pdp11_cpp::Universe;
use pdp11_cpp::internal::printable_path;

use super::transaction::Transaction;

const RECORD: &str = "share/pdp11-cpp/headers.json";

/// By universe.
type Record = BTreeMap<String, Installed>;

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Installed {
    imported: bool,
    /// The CRC-32 of each file, by its name in the universe's folder.
    files: BTreeMap<String, u32>,
}

type Files = BTreeMap<String, Vec<u8>>;

pub(super) fn stage(
    transaction: &mut Transaction,
    imports: &[(Universe, Utf8PathBuf)],
) -> Result<()> {
    let path = transaction.prefix.join(RECORD);
    let mut record: Record = match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Record::new(),
        text => serde_json::from_slice(&text?).with_context(|| format!("{path} is damaged"))?,
    };
    for &universe in Universe::ALL {
        let folder = Utf8Path::new("include").join(universe.name());
        let before = record.get(universe.name());
        let import = imports.iter().rfind(|(imported, _)| *imported == universe);
        let is_users_own = before.is_none_or(|before| before.imported)
            && transaction.prefix.join(&folder).join("stdio.h").exists();
        let keeps_import = before.is_some_and(|before| before.imported)
            && transaction.prefix.join(&folder).exists();
        let files = match import {
            Some((_, directory)) => read_tree(directory)?,
            // Two systems' headers are never mixed.
            None if is_users_own || keeps_import => {
                println!(
                    "kept the imported headers in {}",
                    transaction.prefix.join(folder)
                );
                continue;
            }
            None => universe
                .builtin_headers()
                .map(|(name, text)| (name.into(), text.into()))
                .collect(),
        };
        if !files.is_empty() {
            let files = replace(
                transaction,
                &folder,
                before.unwrap_or(&Installed::default()),
                &files,
            )?;
            let imported = import.is_some();
            record.insert(universe.name().into(), Installed { imported, files });
        }
    }
    Ok(fs::write(
        transaction.stage(RECORD)?,
        serde_json::to_vec_pretty(&record)?,
    )?)
}

/// Stages `files` in place of what was installed before, and gives their checksums.
fn replace(
    transaction: &mut Transaction,
    folder: &Utf8Path,
    before: &Installed,
    files: &Files,
) -> Result<BTreeMap<String, u32>> {
    let leftovers = before
        .files
        .keys()
        .filter(|name| !files.contains_key(*name));
    for name in leftovers.chain(files.keys()) {
        let path = transaction.prefix.join(folder).join(name);
        let present = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            text => Some(text.with_context(|| format!("can't read {path}"))?),
        };
        match (&present, files.get(name)) {
            (present, wanted) if present.as_ref() == wanted => {}
            (Some(text), _) if before.files.get(name) != Some(&crc32fast::hash(text)) => {
                eprintln!("warning: kept {path}, which is yours; delete it to have it replaced");
            }
            (_, Some(text)) => fs::write(transaction.stage(folder.join(name))?, text)?,
            (_, None) => transaction.remove(folder.join(name))?,
        }
    }
    Ok(files
        .iter()
        .map(|(name, text)| (name.clone(), crc32fast::hash(text)))
        .collect())
}

/// Follows symbolic links, and names those that lead nowhere or back to where they are.
fn read_tree(directory: &Utf8Path) -> Result<Files> {
    let mut files = Files::new();
    for entry in walkdir::WalkDir::new(directory)
        .follow_links(true)
        .sort_by_file_name()
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                let path = Utf8PathBuf::try_from(entry.into_path())?;
                let text = fs::read(&path).with_context(|| format!("can't read {path}"))?;
                files.insert(path.strip_prefix(directory)?.to_string(), text);
            }
            Ok(_) => {}
            Err(error) => {
                let link = error
                    .path()
                    .and_then(|path| Some((path.to_owned(), path.read_link().ok()?)));
                let is_loop = error.loop_ancestor().is_some();
                let (link, target) = link
                    .filter(|(link, _)| is_loop || !link.exists())
                    .ok_or(error)?;
                let [link, target] = [link, target].map(|path| printable_path(&path));
                let kind = if is_loop { "looping" } else { "dangling" };
                eprintln!("warning: skipped the {kind} link {link} -> {target}");
            }
        }
    }
    ensure!(!files.is_empty(), "{directory} has no headers");
    Ok(files)
}
