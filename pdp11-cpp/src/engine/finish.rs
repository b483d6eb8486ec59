//! The end of a run: the last of the output, and the report.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Engine, Flow, Halt};
use crate::headers::{Header, Storage};
use crate::source::FileId;
use crate::source_map::MappedFile;
use crate::{Error, Format, Report, SourceMap};

impl<'s> Engine<'s> {
    pub(super) fn finish(mut self, outcome: Flow) -> Result<Report, Error> {
        if let Some(cause) = self.main_file().failure.take() {
            let path = self.main_path.to_path_buf();
            return Err(Error::Read { path, cause });
        }
        if let Err(Halt::Write(cause)) = outcome {
            return Err(Error::unnamed_write(cause));
        }
        let ends_with_header = self.header_output_end == Some(self.output.offset());
        if self.main_file().stream.added_newline && !ends_with_header {
            self.output.drop_last_newline();
        }
        self.output.finish().map_err(Error::unnamed_write)?;

        let mut report = Report {
            source_map: self.source_map(),
            definitions: self.definitions(),
            diagnostics: std::mem::take(&mut self.findings.diagnostics),
            error_count: self.findings.errors,
            warning_count: self.findings.warnings,
            ..Report::default()
        };
        self.list_headers(&mut report);
        Ok(report)
    }

    fn list_headers(&self, report: &mut Report) {
        let headers = &self.session.headers;
        let (mut searches, mut missed) = (FxHashSet::default(), FxHashSet::default());
        for &id in &self.includes {
            let search = headers.result(id);
            if let Some(Header {
                path,
                storage: Storage::Disk(_),
                ..
            }) = search.found.map(|file| headers.get(file))
            {
                report.opened.push(path.clone());
            }
            if searches.insert(id) {
                let new = search
                    .missed
                    .iter()
                    .filter(|path| missed.insert(path.as_os_str()));
                report.missed.extend(new.cloned());
            }
        }
    }

    fn definitions(&self) -> Vec<u8> {
        let mut lines = Vec::new();
        if self.options.format == Format::Macros {
            let mut all: Vec<_> = self
                .macros
                .defined()
                .filter(|one| !one.is_computed())
                .collect();
            all.sort_unstable_by_key(|definition| definition.spelled_name());
            for definition in all {
                definition.write_directive(&mut lines);
            }
        }
        lines
    }

    fn source_map(&mut self) -> Option<SourceMap> {
        let (trace, runs) = (self.trace.take()?, self.output.text.origins.take()?);
        let main = MappedFile {
            path: self.main_path.clone(),
            lines: self.main_file().lines().clone(),
        };
        let mut files = FxHashMap::from_iter([(FileId::MAIN, main)]);
        let headers = &self.session.headers;
        let included = self
            .includes
            .iter()
            .filter_map(|&search| headers.result(search).found);
        for file in included.chain(self.session.definitions.iter().copied()) {
            let header = headers.get(file);
            if let Ok(text) = &header.text {
                files.entry(file).or_insert_with(|| MappedFile {
                    path: header.path.clone(),
                    lines: text.lines(self.scanner).clone(),
                });
            }
        }
        Some(trace.finish(runs, files))
    }
}
