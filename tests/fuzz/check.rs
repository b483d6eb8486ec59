//! What the fuzz targets assert of a source.

#[path = "../src/invariants.rs"]
pub mod invariants;

use invariants::{annotations_come_off, fast_paths_change_nothing, map_is_true, run, with};
use pdp11_cpp::{Dialect, Format, Options, SystemHeaders};

/// Spells each byte as one of `pieces`, so that most inputs get past the lexer.
pub fn spell(data: &[u8], pieces: &[&str]) -> Vec<u8> {
    data.iter()
        .flat_map(|&byte| pieces[usize::from(byte) % pieces.len()].bytes())
        .collect()
}

/// `settings` chooses the dialect, `-C` and `-P`. `header` is there as `h`.
pub fn check(settings: u8, source: &[u8], header: &[u8]) {
    let has = |part: &[u8]| {
        [source, header]
            .iter()
            .any(|text| text.windows(part.len()).any(|window| window == part))
    };
    // No file of the host's is to be opened.
    if has(b"incl") && (has(b"\"/") || has(b"</")) {
        return;
    }
    let mut options = Options::default();
    options.dialect = Dialect::ALL[usize::from(settings) % Dialect::ALL.len()];
    options.keep_comments = settings & 4 != 0;
    options.line_markers = settings & 8 == 0;
    options.system_headers = SystemHeaders::None;
    options.working_dir = Some("/nonexistent".into());
    options.virtual_headers.insert("h".into(), header.into());

    // A small limit makes runaways quick, and all that follows must hold for them too.
    options.max_expansion = 20_000;
    if options.preprocess("a.c", source, std::io::sink()).is_err() {
        return;
    }
    fast_paths_change_nothing(&options, "a.c", source);
    map_is_true(&options, "a.c", source);
    annotations_come_off(&options, "a.c", source);
    _ = run(
        &with(&options, |options| options.format = Format::Macros),
        "a.c",
        source,
    );
}
