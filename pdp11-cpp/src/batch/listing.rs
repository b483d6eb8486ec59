//! The rules of many sources in one output, as `-M` writes them.

use std::io;
use std::num::NonZeroUsize;
use std::path::Path;

use super::destination::Destination;
use super::pool;
use super::site::Site;
use crate::identity::FileIdentity;
use crate::{Depfile, Error, Format, Options, Report, Session, make};

/// Gives each source's result in order, and then any failure of the output.
pub(crate) fn write(
    options: &Options,
    sources: &[&Path],
    style: &Depfile,
    output: Option<&Path>,
    threads: Option<NonZeroUsize>,
) -> Vec<Result<Report, Error>> {
    let mut options = options.clone();
    options.format = Format::Text;
    let session = Session::new(&options);
    let runs = pool::map(
        sources.to_vec(),
        pool::size(threads, sources.len()),
        |source| {
            let report = session.preprocess_file(source, io::sink())?;
            Ok((make::mkdep_lines(style, &options, source, &report)?, report))
        },
    );
    let mut text = Vec::new();
    let mut results = Vec::from_iter(runs.into_iter().map(|run| {
        run.map(|(lines, report)| {
            text.extend(lines);
            report
        })
    }));

    let is_success = (results.iter()).all(|result| result.as_ref().is_ok_and(Report::is_success));
    let was_read = |file: &FileIdentity| {
        let sources = sources
            .iter()
            .filter_map(|source| FileIdentity::of_path(&options.on_disk(source)));
        (super::files_read(&session).chain(sources)).any(|read| read == *file)
    };
    let written = Site::of(output).and_then(|site| {
        if site.identity.as_ref().is_some_and(was_read) {
            let path = output.map(Path::to_owned);
            return Err(Error::OutputIsInput { path });
        }
        let staged = Destination::at(site, true)?.fill(&text)?;
        if is_success || staged.is_stream() {
            staged.commit(false)?;
        }
        Ok(())
    });
    results.extend(written.err().map(Err));
    results
}
