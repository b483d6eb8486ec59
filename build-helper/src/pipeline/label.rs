//! Carries an object's long names from `cc -c` to the link, which make runs as separate commands.
//!
//! An object must stay the bytes that the assembler wrote, so the names go in an extended attribute
//! of its file. Where there is none, the link checks only what the object itself shows.

use std::hash::{DefaultHasher, Hasher};
use std::path::Path;

use super::module::{Module, Origin, Presence, Spelling};
use super::source::Source;

const ATTRIBUTE: &str = "user.pdp11.names";

/// Labels the file that `module` was written to.
pub(crate) fn attach(object: &Path, module: &Module) {
    let source = std::path::absolute(&module.path).unwrap_or_default();
    let used = module.spellings.iter();
    let used = Spelling::encode(used.filter(|one| one.presence != Presence::OnlyDeclared));
    let label = format!("{}\0{}\0{used}", digest(&module.bytes), source.display());
    if object.is_file() {
        _ = xattr::set_deref(object, ATTRIBUTE, label.as_bytes());
    }
}

/// Gives an object that was read from a file the names and the source in its label.
pub(super) fn restored(mut module: Module) -> Module {
    restore(&mut module);
    module
}

fn restore(module: &mut Module) -> Option<()> {
    let label = String::from_utf8(xattr::get_deref(&module.path, ATTRIBUTE).ok()??).ok()?;
    let [digest_then, source, spellings] = Vec::from_iter(label.split('\0')).try_into().ok()?;
    // Another program may have written over the file, which keeps its attributes.
    if digest_then != digest(&module.bytes) {
        return None;
    }
    module.spellings = Spelling::decode(spellings)?;
    let (source, here) = (Path::new(source), std::env::current_dir().ok()?);
    let mut source = Source::new(source.strip_prefix(here).unwrap_or(source));
    // Its options are not known, so a name's place is looked for in the file as it stands.
    source.is_preprocessed = true;
    if source.path.is_file() {
        module.origin = Origin::Source(source);
    }
    Some(())
}

fn digest(bytes: &[u8]) -> String {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    format!("{:x}", hasher.finish())
}
