//! The options that ask for rules for make.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::Usage;
use crate::batch::listing;
use crate::{Depfile, Error, Options, Report, Target};

/// `-M` and its relatives, for `#[command(flatten)]`.
#[derive(clap::Args, Clone, Debug, Default, PartialEq)]
#[command(about = None, long_about = None)]
pub struct DependencyArgs {
    /// Write one `x.o: path` line for each file opened, instead of text
    #[arg(short = 'M', help_heading = "Dependencies")]
    list: bool,
    /// (-MM) As -M, without system headers
    #[arg(long, help_heading = "Dependencies")]
    list_own: bool,
    /// (-MG) With -M, list a missing header as one that will be generated
    #[arg(long, help_heading = "Dependencies")]
    generated_headers: bool,
    /// (-MD) Also write a depfile, named like the output with the extension .d
    #[arg(long, help_heading = "Dependencies")]
    write_depfile: bool,
    /// (-MMD) As -MD, without system headers
    #[arg(long, help_heading = "Dependencies")]
    write_own_depfile: bool,
    /// (-MF) Also write this depfile
    #[arg(long, value_name = "FILE", help_heading = "Dependencies")]
    pub depfile: Option<PathBuf>,
    /// (-MT) The depfile's target, in make's syntax [default: the output]
    #[arg(long, value_name = "TEXT", help_heading = "Dependencies")]
    pub target: Vec<OsString>,
    /// (-MQ) The depfile's target, as a path
    #[arg(long, value_name = "FILE", help_heading = "Dependencies")]
    pub quoted_target: Vec<PathBuf>,
    /// (-MP) Add an empty rule for each header to the depfile
    #[arg(long, help_heading = "Dependencies")]
    pub phony_headers: bool,
}

impl DependencyArgs {
    /// Whether rules are wanted instead of text.
    pub fn wants_list(&self) -> bool {
        self.list || self.list_own
    }

    /// Whether a depfile with the usual name is wanted.
    pub fn wants_depfile(&self) -> bool {
        self.write_depfile || self.write_own_depfile
    }

    /// Sets the options that these flags have a say in.
    pub fn apply(&self, options: &mut Options) {
        options.depends_on_system_headers = !(self.list_own || self.write_own_depfile);
        options.missing_headers_are_generated = self.generated_headers && self.wants_list();
    }

    /// Writes the rules of all the sources, in order, to the file that the flags name, or else to
    /// `output`, or else to standard output. A file is replaced only if every source succeeds.
    pub fn list(
        &self,
        options: &Options,
        sources: &[impl AsRef<Path>],
        output: Option<&Path>,
        threads: Option<NonZeroUsize>,
    ) -> Vec<Result<Report, Error>> {
        let sources = Vec::from_iter(sources.iter().map(AsRef::as_ref));
        let path = match &self.depfile {
            Some(path) => Some(path.clone()).filter(|path| path != Path::new("-")),
            None if self.wants_depfile() => default_name(sources.first().copied(), output),
            None => output.map(Path::to_owned),
        };
        let style = Depfile {
            path: PathBuf::new(),
            targets: self.targets(),
            phony_headers: self.phony_headers,
        };
        listing::write(options, &sources, &style, path.as_deref(), threads)
    }

    /// The depfile that is wanted beside a source's output, if any.
    pub fn depfile_for(
        &self,
        source: Option<&Path>,
        output: Option<&Path>,
    ) -> Result<Option<Depfile>, Usage> {
        if self.generated_headers && !self.wants_list() {
            return Err("-MG needs -M or -MM".into());
        }
        if !self.wants_depfile() && self.depfile.is_none() {
            if self.phony_headers || !self.targets().is_empty() {
                return Err("-MT, -MQ and -MP are for a depfile; add -MD, or -M".into());
            }
            return Ok(None);
        }
        let path = match self.depfile.clone() {
            Some(path) if path == Path::new("-") => Some("/dev/stdout".into()),
            path => path.or(default_name(source, output)),
        };
        Ok(Some(Depfile {
            path: path.ok_or("-MD has no file to name the depfile after; add -MF FILE")?,
            targets: self.targets(),
            phony_headers: self.phony_headers,
        }))
    }

    fn targets(&self) -> Vec<Target> {
        let verbatim = self.target.iter().cloned();
        let verbatim = verbatim.map(|text| Target::Verbatim(text.into_encoded_bytes()));
        let paths = self.quoted_target.iter().cloned().map(Target::Path);
        verbatim.chain(paths).collect()
    }
}

/// The depfile is named like the output, or else like the source but in the working directory.
fn default_name(source: Option<&Path>, output: Option<&Path>) -> Option<PathBuf> {
    let like = output.or_else(|| source?.file_name().map(Path::new))?;
    Some(like.with_extension("d"))
}
