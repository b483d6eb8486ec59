//! What the subcommands that read and rewrite sources share.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueHint};
use pdp11_cpp::Options;
use pdp11_cpp::internal::FileIdentity;
use pdp11_cpp::internal::cli::{Console, PreprocessorArgs};
use pdp11_cpp::rewrite::{Refusal, Rewrite, Sources};

use super::driver;
use super::outcome::{Outcome, Stop, print};

/// How to read the sources.
#[derive(Args)]
#[command(about = None, long_about = None)]
pub struct SourceArgs {
    #[command(flatten)]
    preprocessor: PreprocessorArgs,
    /// Use N threads [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

/// The sources themselves.
#[derive(Args)]
#[command(about = None, long_about = None)]
pub struct Operands {
    /// Sources, or folders in which to find every .c, .h, .s and .y file
    #[arg(value_name = "SOURCE", required = true, value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
}

impl SourceArgs {
    /// The options, with the system headers that a build would use.
    pub fn options(&self) -> Result<Options, Stop> {
        Ok(driver::resolve(&self.preprocessor, driver::optional_toolchain()?.as_ref())?.1)
    }

    /// Reads the sources. Standard output must not be one of them.
    pub fn gather<'o>(&self, options: &'o Options, paths: &[PathBuf]) -> Result<Sources<'o>, Stop> {
        let sources = Sources::gather_on(self.jobs, options, paths)
            .map_err(|error| Stop::Failure(error.to_string()))?;
        if let Some(output) = FileIdentity::of_stream(io::stdout())
            && sources
                .paths()
                .any(|path| FileIdentity::of_path(path).as_ref() == Some(&output))
        {
            return Err(Stop::Usage(
                "standard output is one of the sources; use --write to change them".into(),
            ));
        }
        Ok(sources)
    }
}

/// Writes a rewrite or prints its patch.
pub fn deliver(rewrite: &Rewrite, writes: bool, console: &Console) -> Outcome {
    if !writes {
        return Ok(print_with_refusals(&rewrite.patch(), rewrite, console));
    }
    let status = print_with_refusals(b"", rewrite, console);
    rewrite
        .write()
        .map_err(|error| Stop::Failure(error.to_string()))?;
    Ok(status)
}

/// Prints a result, names what the rewrite has left alone, and gives the exit status.
pub fn print_with_refusals(text: &[u8], rewrite: &Rewrite, console: &Console) -> u8 {
    print(text, console).max(name_refusals(&rewrite.refusals))
}

/// Prints refusals, and gives the exit status for them.
pub fn name_refusals(refusals: &[Refusal]) -> u8 {
    let text = String::from_iter(refusals.iter().map(|refusal| format!("{refusal}\n")));
    // There is nowhere to report a failure to write a message.
    _ = io::stderr().write_all(text.as_bytes());
    u8::from(!refusals.is_empty())
}
