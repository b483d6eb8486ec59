//! One file as an ANSI preprocessor reads it, with the edits that it needs by itself.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::path::Path;

use super::directives::{Contents, Directives};
use super::editor::Editor;
use super::spliced::Spliced;
use super::tokens::{Reader, Token};
use crate::rewrite::draft::Draft;
use crate::rewrite::sources::Sources;
use crate::source::{Extent, FileId};

pub(super) struct File<'a> {
    pub id: FileId,
    pub is_editable: bool,
    pub spliced: Spliced<'a>,
    pub contents: Contents,
    pub draft: Draft,
    /// The first thing in it that only an ANSI preprocessor would take.
    pub first_ansi_feature: Option<Extent>,
}

impl<'a> File<'a> {
    pub fn read(sources: &'a Sources, id: FileId, is_assembler: bool) -> Self {
        Self::new(
            sources,
            id,
            sources.text(id).into(),
            is_assembler,
            sources.is_editable(id),
        )
    }

    /// A `-D`, read as a `#define`.
    pub fn of_option(sources: &Sources, id: FileId) -> Self {
        Self::new(
            sources,
            id,
            [b"#define ", sources.text(id)].concat().into(),
            false,
            false,
        )
    }

    fn new(
        sources: &Sources,
        id: FileId,
        text: Cow<'a, [u8]>,
        is_assembler: bool,
        is_editable: bool,
    ) -> Self {
        let (spliced, mut draft) = (Spliced::new(text), Draft::default());
        let reader = Reader::new(
            Editor {
                file: id,
                spliced: &spliced,
                draft: &mut draft,
            },
            is_assembler,
        );
        let find_header = |name: &[u8], is_quoted| sources.find_header(id, name, is_quoted);
        let (contents, first_ansi_feature) =
            Directives::read(reader, is_assembler, &find_header, &|| {
                guard_name(sources, id)
            });
        Self {
            id,
            is_editable,
            spliced,
            contents,
            draft,
            first_ansi_feature,
        }
    }

    pub fn text(&self) -> &[u8] {
        &self.spliced.text
    }

    #[inline]
    pub fn spelling(&self, token: Token) -> &[u8] {
        &self.spliced.text[token.start as usize..token.end as usize]
    }
}

/// A macro to guard a header with. No other header gets it, and it doesn't depend on where the tree is.
fn guard_name(sources: &Sources, file: FileId) -> String {
    let real = |path: &Path| {
        sources
            .options()
            .on_disk(path)
            .canonicalize()
            .unwrap_or_default()
    };
    let path = real(sources.path(file));
    let hash = rustc_hash::FxBuildHasher.hash_one((
        path.strip_prefix(real(Path::new("."))).unwrap_or(&path),
        sources.text(file),
    ));
    let name = path
        .file_name()
        .unwrap_or_default()
        .as_encoded_bytes()
        .iter()
        .take(40);
    let name = String::from_iter(name.map(|byte| {
        if byte.is_ascii_alphanumeric() {
            byte.to_ascii_uppercase().into()
        } else {
            '_'
        }
    }));
    // The hash comes first, as the Seventh Edition tells macros apart by eight bytes.
    format!("H{:07X}_{name}", hash % (1 << 28))
}
