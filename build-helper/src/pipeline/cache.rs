//! Keeps each source's object from one run to the next.
//!
//! An object is reused if the same passes and flags would be given the same text. To spare even the
//! preprocessing, an entry also has the stamp of each path that was consulted for that text.

use std::fs::{self, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use pdp11_cpp::Options;
use pdp11_cpp::internal::Destination;

use super::log::Log;
use super::module::Spelling;
use super::source::on_disk;

pub(super) struct Cache<'c> {
    directory: &'c Path,
    working_dir: PathBuf,
    /// All that decides the text, other than files.
    settings: String,
    /// All that decides the object, other than the text.
    recipe: String,
    started: SystemTime,
}

/// What came of one source's text.
#[derive(Default)]
pub(super) struct Translation {
    pub bytes: Vec<u8>,
    pub spellings: Vec<Spelling>,
    /// The lines that the passes printed, although they succeeded.
    pub warnings: Vec<String>,
}

/// What an earlier run left, made by the same recipe.
pub(super) struct Entry {
    pub text: Vec<u8>,
    pub translation: Translation,
    /// The paths that were consulted, if none has changed and there was nothing to say.
    pub unchanged: Option<Log>,
}

impl<'c> Cache<'c> {
    pub fn new(directory: &'c Path, options: &Options, flags: &str, passes: &[&Path]) -> Self {
        let stamp_of = |path: &Path| path.metadata().map(|file| stamp(&file)).unwrap_or_default();
        // The program stands for the version of the preprocessor that it holds.
        let program = stamp_of(&std::env::current_exe().unwrap_or_default());
        let passes = Vec::from_iter(passes.iter().map(|pass| stamp_of(pass)));
        Self {
            directory,
            working_dir: on_disk(options, Path::new("")),
            settings: format!("{program} {options:?} {:?}", options.search_dirs()),
            recipe: format!("{} {flags} {passes:?}", env!("CARGO_PKG_VERSION")),
            started: SystemTime::now(),
        }
    }

    /// An entry that is missing or damaged only means more work.
    pub fn load(&self, source: &Path) -> Option<Entry> {
        let stored = fs::read(self.entry_path(source)).ok()?;
        let [recipe, settings, paths, text, bytes, spellings, warnings] =
            decode(&stored)?.try_into().ok()?;
        if recipe != self.recipe.as_bytes() {
            return None;
        }
        let warning_lines = str::from_utf8(warnings).ok()?.lines();
        let translation = Translation {
            bytes: bytes.to_vec(),
            spellings: Spelling::decode(str::from_utf8(spellings).ok()?)?,
            warnings: warning_lines.map(String::from).collect(),
        };
        let same_settings = settings == self.settings.as_bytes() && warnings.is_empty();
        Some(Entry {
            text: text.to_vec(),
            translation,
            unchanged: same_settings
                .then(|| self.unchanged(source, paths))
                .flatten(),
        })
    }

    /// `log` is that of this source alone.
    pub fn store(&self, source: &Path, text: &[u8], translation: &Translation, log: &Log) {
        let warnings = translation.warnings.iter().map(|line| format!("{line}\n"));
        let entry = encode(&[
            self.recipe.as_bytes(),
            self.settings.as_bytes(),
            self.stamps(log).unwrap_or_default().as_bytes(),
            text,
            &translation.bytes,
            Spelling::encode(&translation.spellings).as_bytes(),
            String::from_iter(warnings).as_bytes(),
        ]);
        _ = Destination::stage(&self.entry_path(source), &entry, true)
            .and_then(|file| file.commit(false));
    }

    fn entry_path(&self, source: &Path) -> PathBuf {
        let mut hasher = DefaultHasher::new();
        source.as_os_str().hash(&mut hasher);
        self.directory.join(format!("{:016x}", hasher.finish()))
    }

    /// Each path and its stamp, which is empty for one that was missed. The source comes first.
    fn stamps(&self, log: &Log) -> Option<String> {
        let mut reports = log.results.iter().flatten();
        if reports.any(|report| report.warning_count > 0) {
            return None;
        }
        let (mut all, mut seen) = (String::new(), crate::Set::default());
        for path in log.read.iter().filter(|path| seen.insert(path.as_os_str())) {
            let file = self.working_dir.join(path).metadata().ok();
            let file = file.filter(|file| self.is_settled(file))?;
            all.extend([path.to_str()?, "\0", &stamp(&file), "\0"]);
        }
        for path in &log.missed {
            all.extend([path.to_str()?, "\0\0"]);
        }
        Some(all)
    }

    fn unchanged(&self, source: &Path, stamps: &[u8]) -> Option<Log> {
        let mut log = Log::default();
        let mut fields = str::from_utf8(stamps).ok()?.split_terminator('\0');
        while let Some(path) = fields.next().map(Path::new) {
            let file = self.working_dir.join(path).metadata().ok();
            match (fields.next()?, file.filter(|file| !file.is_dir())) {
                ("", None) => log.missed.push(path.into()),
                (old, Some(file)) if old == stamp(&file) => log.read.push(path.into()),
                _ => return None,
            }
        }
        (**log.read.first()? == *source).then_some(log)
    }

    /// Whether a file last changed so long before this run that another change would show in its
    /// stamp. File systems keep times to a tick of the clock, or to two seconds.
    fn is_settled(&self, file: &Metadata) -> bool {
        let (changed, _) = change(file);
        let tick = Duration::from_millis(if changed.subsec_nanos() == 0 {
            2000
        } else {
            20
        });
        UNIX_EPOCH + changed + tick < self.started
    }
}

fn stamp(file: &Metadata) -> String {
    let (changed, inode) = change(file);
    format!("{} {inode} {}", file.len(), changed.as_nanos())
}

/// When the file last changed, which unlike its time of modification can't be set, and its number.
#[cfg(unix)]
fn change(file: &Metadata) -> (Duration, u64) {
    use std::os::unix::fs::MetadataExt;
    let changed = Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32);
    (changed, file.ino())
}

#[cfg(not(unix))]
fn change(file: &Metadata) -> (Duration, u64) {
    let modified = file.modified().unwrap_or_else(|_| SystemTime::now());
    (modified.duration_since(UNIX_EPOCH).unwrap_or_default(), 0)
}

/// Each field is its length in eight bytes, and then its bytes.
fn encode(fields: &[&[u8]]) -> Vec<u8> {
    let mut entry = Vec::new();
    for field in fields {
        entry.extend_from_slice(&(field.len() as u64).to_le_bytes());
        entry.extend_from_slice(field);
    }
    entry
}

fn decode(mut entry: &[u8]) -> Option<Vec<&[u8]>> {
    let mut fields = Vec::new();
    while let Some((length, rest)) = entry.split_first_chunk() {
        let field;
        (field, entry) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
        fields.push(field);
    }
    Some(fields)
}
