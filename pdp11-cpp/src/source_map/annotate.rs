//! `-K`: the map as comments in the text, in the form that mcpp gives them.

use std::io::{self, Write};

use super::{Record, SourceMap};
use crate::output::LARGEST_WRITE;
use crate::source::Position;

const CLOSE: &[u8] = b"/*>*/";

struct Annotator<'a> {
    text: &'a [u8],
    copied: usize,
    pending: Vec<u8>,
}

impl Annotator<'_> {
    fn insert(&mut self, offset: usize, note: &[u8]) {
        let offset = offset.clamp(self.copied, self.text.len());
        self.pending
            .extend_from_slice(&self.text[self.copied..offset]);
        self.pending.extend_from_slice(note);
        self.copied = offset;
    }

    fn position(&mut self, separator: u8, position: Position) {
        for (separator, number) in [(separator, position.line), (b':', position.column)] {
            self.pending.push(separator);
            self.pending
                .extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        }
    }
}

impl SourceMap {
    /// Writes `text` with each expansion between `/*<NAME LINE:COL-LINE:COL*/` and `/*>*/`.
    /// A call that another macro's body makes has no span.
    pub(crate) fn annotate(&self, text: &[u8], out: &mut dyn Write) -> io::Result<()> {
        let mut annotator = Annotator {
            text,
            copied: 0,
            pending: Vec::new(),
        };
        let mut open: Vec<(usize, &Record)> = Vec::new();
        for (index, record) in self.expansions.iter().enumerate() {
            if !record.is_written {
                continue;
            }
            let parent = record.parent.map(|parent| parent.index());
            while let Some((_, ended)) = open.pop_if(|(index, outer)| {
                Some(*index) != parent && outer.output.end <= record.output.start
            }) {
                annotator.insert(ended.output.end, CLOSE);
            }
            open.push((index, record));
            self.open(record, &mut annotator);
            if annotator.pending.len() >= LARGEST_WRITE {
                out.write_all(&annotator.pending)?;
                annotator.pending.clear();
            }
        }
        for (_, record) in open.iter().rev() {
            annotator.insert(record.output.end, CLOSE);
        }
        out.write_all(&annotator.pending)?;
        out.write_all(&text[annotator.copied..])
    }

    fn open(&self, record: &Record, annotator: &mut Annotator) {
        annotator.insert(record.output.start, b"/*<");
        let name = &self.definitions[record.definition as usize].name;
        annotator.pending.extend_from_slice(name.as_bytes());
        if let Some(call) = record.call.filter(|_| !record.from_body) {
            let lines = &self.files[&call.file].lines;
            annotator.position(b' ', lines.position(call.start));
            annotator.position(b'-', lines.position(call.end));
        }
        annotator.pending.extend_from_slice(b"*/");
    }
}
