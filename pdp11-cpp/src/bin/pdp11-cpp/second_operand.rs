//! Guards against `pdp11-cpp *.c`, where the second source would be taken for the output.

use std::path::Path;

/// The extensions of files that people write, in either case.
const SOURCES: &str =
    "asm c c++ cc cpp cxx def e f for h hh hpp inc l lex m m4 mac p pas r s y yacc";

/// What editors and version control add to a file's name.
const COPIES: [&str; 5] = ["~", ",v", ".orig", ".bak", ".old"];

/// Whether `output` exists and is more likely another source than an earlier output of `source`.
pub fn looks_like_a_source(output: &Path, source: &Path) -> bool {
    let Ok(metadata) = output.symlink_metadata() else {
        return false;
    };
    let link_target = metadata.is_symlink().then(|| output.canonicalize().ok());
    let mut names = [output.to_owned()].into_iter().chain(link_target.flatten());
    names.any(|name| is_named_like_a_source(&name, source)) && output.is_file()
}

fn is_named_like_a_source(output: &Path, source: &Path) -> bool {
    let (from, to) = (extension(source), extension(output));
    // Old makefiles do make these.
    let is_usual_step = matches!((&*from, &*to), ("c" | "S", "s") | ("F", "f"));
    if is_usual_step && source.file_stem() == output.file_stem() {
        return false;
    }
    let is_like_the_first = from == to && !["", "i", "tmp"].contains(&&*to);
    is_like_the_first
        || SOURCES
            .split(' ')
            .any(|known| to.eq_ignore_ascii_case(known))
}

fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let original = COPIES.iter().find_map(|suffix| name.strip_suffix(suffix));
    let extension = original.unwrap_or(&name).rsplit_once('.');
    extension.map_or("", |(_, extension)| extension).to_owned()
}
