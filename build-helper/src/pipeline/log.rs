//! The record of a build: what it consulted, and what it has to say.

use std::io;
use std::path::Path;
use std::sync::Arc;

use pdp11_cpp::Report;

use super::passes::Passes;
use crate::message::{Failure, Message};
use crate::toolchain::Tool;

#[derive(Default)]
pub(crate) struct Log {
    /// Each run of the preprocessor, and each file that could not be read or written.
    pub results: Vec<Result<Report, pdp11_cpp::Error>>,
    pub messages: Vec<Message>,
    /// The files that the result depends on. One may be listed many times.
    pub read: Vec<Arc<Path>>,
    /// The paths at which a file was looked for in vain.
    pub missed: Vec<Arc<Path>>,
}

impl Log {
    /// Records a run of the preprocessor, and tells whether it succeeded.
    pub fn preprocessed(&mut self, result: Result<Report, pdp11_cpp::Error>) -> bool {
        if let Ok(report) = &result {
            self.read.extend_from_slice(&report.opened);
            self.missed.extend_from_slice(&report.missed);
        }
        let succeeded = result.as_ref().is_ok_and(Report::is_success);
        self.results.push(result);
        succeeded
    }

    /// Records the reading of a file that the preprocessor has no part in.
    pub fn read_file(&mut self, path: &Path, result: io::Result<Vec<u8>>) -> Option<Vec<u8>> {
        self.read.push(path.into());
        let path = path.to_owned();
        self.check_file(result.map_err(|cause| pdp11_cpp::Error::Read { path, cause }))
    }

    /// Records a failure, if it is one.
    pub fn check<T>(&mut self, result: Result<T, Failure>) -> Option<T> {
        result.map_err(|failure| self.messages.extend(failure)).ok()
    }

    /// Records a file that could not be read or written, if it is one.
    pub fn check_file<T>(&mut self, result: Result<T, pdp11_cpp::Error>) -> Option<T> {
        result.map_err(|error| self.results.push(Err(error))).ok()
    }

    /// Adds the log of one source to this one, and gives that source's result.
    pub fn absorb<T>(&mut self, (result, log): (T, Self)) -> T {
        self.results.extend(log.results);
        self.messages.extend(log.messages);
        self.read.extend(log.read);
        self.missed.extend(log.missed);
        result
    }

    /// The messages, each once, although a shared header gives it for each source.
    pub fn distinct_messages(&self) -> impl Iterator<Item = &Message> {
        let mut seen = crate::Set::default();
        self.messages.iter().filter(move |&next| seen.insert(next))
    }

    pub(super) fn read_tools(&mut self, passes: &Passes, tools: &[Tool]) {
        let programs = tools.iter().map(|&tool| passes.program(tool).into());
        self.read.extend(programs);
    }
}
