//! The options that ask for rules for make.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Usage;
use crate::{Depfile, Target};

/// `-M` and its relatives, for `#[command(flatten)]`.
#[derive(clap::Args, Clone, Debug, Default, PartialEq)]
#[command(about = None, long_about = None)]
pub struct DependencyArgs {
    /// Write one `x.o: path` line for each file opened, instead of text
    #[arg(short = 'M', help_heading = "Dependencies")]
    pub list: bool,
    /// (-MD) Also write a depfile, named like the output with the extension .d
    #[arg(long, help_heading = "Dependencies")]
    pub write_depfile: bool,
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
    /// The depfile that is wanted beside a source's output, if any.
    pub fn depfile_for(
        &self,
        source: Option<&Path>,
        output: Option<&Path>,
    ) -> Result<Option<Depfile>, Usage> {
        if !self.write_depfile && self.depfile.is_none() {
            if self.phony_headers || !self.targets().is_empty() {
                return Err("-MT, -MQ and -MP are for a depfile; add -MD".into());
            }
            return Ok(None);
        }
        let beside_source = || source?.file_name().map(Path::new);
        let default = output.or_else(beside_source);
        let path = match self.depfile.clone() {
            Some(path) if path == Path::new("-") => Some("/dev/stdout".into()),
            path => path.or(default.map(|path| path.with_extension("d"))),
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
