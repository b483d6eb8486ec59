//! Records expansions during a run, and makes the map at its end.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{Definition, ExpansionId, MappedFile, Origin, Record, Runs, SourceMap};
use crate::bytes::printable;
use crate::input::Input;
use crate::macros::{Macro, MacroId};
use crate::source::{Extent, FileId};

#[derive(Default)]
pub(crate) struct Trace {
    expansions: Vec<Record>,
    definitions: Vec<Definition>,
    /// For each name, the index of its present definition, and the spelling of its body.
    current: Vec<(u32, Runs)>,
}

/// Where a macro's name is spelled, and for a call what follows it.
#[derive(Clone, Copy)]
pub(crate) struct SpelledName {
    origin: Origin,
    /// None where the name was joined from pieces.
    extent: Option<Extent>,
}

impl SpelledName {
    pub fn new(input: &Input, start: usize, end: usize) -> Self {
        let (origin, run_length) = input.origin(start);
        let whole = origin.file.filter(|_| run_length >= end - start);
        let extent = whole.map(|file| Extent {
            file,
            start: origin.offset,
            end: origin.offset + (end - start) as u32,
        });
        Self { origin, extent }
    }

    /// Takes in the `)` just scanned, if it belongs to the same text as the name.
    pub fn close(&mut self, input: &Input) {
        let (close, _) = input.origin(input.window.at - 1);
        if let Some(extent) = &mut self.extent
            && (close.file, close.made_by) == (self.origin.file, self.origin.made_by)
        {
            extent.end = extent.end.max(close.offset + 1);
        }
    }
}

impl Trace {
    pub fn define(
        &mut self,
        id: MacroId,
        definition: &Macro,
        name: Option<SpelledName>,
        spelling: Runs,
    ) {
        let entry = (self.definitions.len() as u32, spelling);
        self.definitions.push(Definition {
            name: printable(definition.significant_name()),
            site: name.and_then(|name| name.extent),
        });
        match self.current.get_mut(id.index()) {
            Some(current) => *current = entry,
            None => self.current.push(entry),
        }
    }

    pub fn spelling(&self, id: MacroId) -> &Runs {
        &self.current[id.index()].1
    }

    pub fn record(
        &mut self,
        id: MacroId,
        name: SpelledName,
        output_offset: usize,
        is_written: bool,
    ) -> ExpansionId {
        let (definition, _) = self.current[id.index()];
        self.expansions.push(Record {
            output: output_offset..output_offset,
            call: name.extent,
            parent: name.origin.within,
            definition,
            from_body: name.origin.made_by.is_some(),
            is_written,
        });
        ExpansionId::new(self.expansions.len() - 1)
    }

    pub fn finish(mut self, runs: Runs, files: FxHashMap<FileId, MappedFile>) -> SourceMap {
        for index in 0..runs.count() {
            let (run, end) = runs.get(index);
            if let Some(within) = run.origin.within {
                self.expansions[within.index()].output.end = end;
            }
        }
        for index in (0..self.expansions.len()).rev() {
            let Record { output, parent, .. } = &self.expansions[index];
            if let (end, &Some(parent)) = (output.end, parent) {
                let parent = &mut self.expansions[parent.index()].output;
                parent.end = parent.end.max(end);
            }
        }
        SourceMap {
            runs,
            expansions: self.expansions,
            definitions: self.definitions,
            files,
            by_source: OnceLock::new(),
        }
    }
}
