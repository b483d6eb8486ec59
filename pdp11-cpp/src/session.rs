//! Runs that share their options and their headers.

use std::io::{self, Read, Write};
use std::path::Path;

use crate::engine::{self, Source};
use crate::headers::Headers;
use crate::source::{self, PIECE};
use crate::{Error, Format, Options, Report, make};

/// Runs that share their options and their headers, on any number of threads.
///
/// A session finds and reads each header once, and remembers what including it did. So it doesn't
/// see a header that changes later: start a new session for that.
///
/// ```
/// let mut options = pdp11_cpp::Options::default();
/// options.line_markers = false;
/// let session = pdp11_cpp::Session::new(&options);
/// for (name, value) in [("EOF", "(-1)"), ("BUFSIZ", "512")] {
///     let (source, mut text) = (format!("#include <stdio.h>\n{name}"), Vec::new());
///     assert!(session.preprocess("a.c", source.as_bytes(), &mut text)?.is_success());
///     assert!(text.ends_with(value.as_bytes()));
/// }
/// # Ok::<(), pdp11_cpp::Error>(())
/// ```
pub struct Session<'o> {
    pub(crate) options: &'o Options,
    pub(crate) headers: Headers<'o>,
}

impl<'o> Session<'o> {
    /// A session that has read nothing yet.
    pub fn new(options: &'o Options) -> Self {
        Self {
            options,
            headers: Headers::new(options),
        }
    }

    /// Preprocesses a file into `out`. Faults in the source are in the report.
    pub fn preprocess_file(
        &self,
        path: impl AsRef<Path>,
        mut out: impl Write,
    ) -> Result<Report, Error> {
        let path = path.as_ref();
        let mut open = source::open(&self.options.on_disk(path)).map_err(|cause| {
            let path = path.to_owned();
            Error::Read { path, cause }
        })?;
        self.run(
            Source {
                path,
                reader: &mut open.file,
                size_hint: open.size,
                is_file: true,
                identity: open.identity,
            },
            &mut out,
        )
    }

    /// Preprocesses bytes from any reader into `out`, as if they were the file `name`.
    pub fn preprocess(
        &self,
        name: impl AsRef<Path>,
        mut source: impl Read,
        mut out: impl Write,
    ) -> Result<Report, Error> {
        self.run(
            Source {
                path: name.as_ref(),
                reader: &mut source,
                size_hint: PIECE,
                is_file: false,
                identity: None,
            },
            &mut out,
        )
    }

    /// How many times a header's digest has been replayed.
    #[doc(hidden)]
    pub fn replays(&self) -> usize {
        self.headers.replays()
    }

    fn run(&self, source: Source, out: &mut dyn Write) -> Result<Report, Error> {
        let (format, name, mut sink) = (self.options.format, source.path, io::sink());
        let writes_text = !matches!(format, Format::Macros | Format::Dependencies);
        let destination: &mut dyn Write = if writes_text { &mut *out } else { &mut sink };
        let report = engine::run(self.options, &self.headers, source, destination)?;
        let written = match format {
            Format::Macros => out.write_all(&report.definitions),
            Format::Dependencies => out.write_all(&make::mkdep_lines(
                &Default::default(),
                self.options,
                name,
                &report,
            )?),
            _ => Ok(()),
        };
        written
            .and_then(|()| out.flush())
            .map_err(Error::unnamed_write)?;
        Ok(report)
    }
}

impl Options {
    /// Preprocesses a file into `out`.
    ///
    /// Faults in the source are in the report: check [`Report::is_success`]. Each call reads its
    /// headers afresh.
    pub fn preprocess_file(
        &self,
        path: impl AsRef<Path>,
        out: impl Write,
    ) -> Result<Report, Error> {
        Session::new(self).preprocess_file(path, out)
    }

    /// Preprocesses bytes from memory or any other reader into `out`, as if they were the file
    /// `name`.
    pub fn preprocess(
        &self,
        name: impl AsRef<Path>,
        source: impl Read,
        out: impl Write,
    ) -> Result<Report, Error> {
        Session::new(self).preprocess(name, source, out)
    }
}
