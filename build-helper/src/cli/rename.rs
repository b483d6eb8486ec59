//! `cargo pdp11 rename`: new spellings for identifiers.

use std::cell::LazyCell;
use std::ffi::OsString;
use std::path::PathBuf;

use clap::ValueHint;
use pdp11_cpp::internal::cli::Console;
use pdp11_cpp::rewrite::{Meanings, Renamer};

use super::clashes::{CLibrary, Survey};
use super::driver;
use super::outcome::{Outcome, Stop};
use super::rewriting::{SourceArgs, deliver};

#[derive(clap::Args)]
#[command(
    override_usage = "cargo pdp11 rename [OPTIONS] OLD=NEW... SOURCE...\n       \
                      cargo pdp11 rename [OPTIONS] --clashes SOURCE...",
    after_help = "The exit status is 1 if anything was refused. Then no OLD=NEW is carried out."
)]
pub struct Arguments {
    /// Each OLD=NEW, and then sources, or folders in which to find every .c, .h, .s and .y file
    #[arg(value_name = "SOURCE", required = true, value_hint = ValueHint::AnyPath)]
    operands: Vec<OsString>,
    /// Pick new names for those that the compiler, the linker or the dialect can't tell apart
    #[arg(long)]
    clashes: bool,
    /// Change the files, all of them or none, and print no patch
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    reading: SourceArgs,
}

pub fn run(arguments: &Arguments, console: &Console) -> Outcome {
    let (mut names, mut paths) = (Vec::new(), Vec::new());
    for operand in &arguments.operands {
        let pair = operand.to_str().filter(|text| !text.contains('/'));
        match pair.and_then(|text| text.split_once('=')) {
            Some(pair) => names.push(pair),
            None => paths.push(PathBuf::from(operand)),
        }
    }
    if names.is_empty() != arguments.clashes || paths.is_empty() {
        let usage = "give either OLD=NEW or --clashes, and then the sources";
        return Err(Stop::Usage(usage.into()));
    }
    let options = arguments.reading.options()?;
    let library = CLibrary::find(driver::optional_toolchain()?.as_ref(), &options);
    let sources = arguments.reading.gather(&options, &paths)?;
    let renamer = Renamer::new(&sources);
    let old_names = Vec::from_iter(names.iter().map(|(old, _)| old.as_bytes()));
    let survey = LazyCell::new(|| Survey::new(&sources, &options, &old_names));

    if arguments.clashes {
        if let Some(warning) = survey.incompleteness() {
            console.warning(warning);
        }
        return deliver(
            &survey.separate(&renamer, &library),
            arguments.write,
            console,
        );
    }
    let rewrite = renamer.rename(&names, &OnDemand(&survey));
    let rewrite = rewrite.map_err(|error| Stop::Failure(error.to_string()))?;
    for (old, new) in &names {
        if let Some(known) = CLibrary::rival_of(new.as_bytes())
            && survey.is_linked_with(old.as_bytes(), known, &library)
        {
            return Err(Stop::Failure(format!(
                "can't rename `{old}` to `{new}`: it would clash with the C library's `{known}`, \
                 as the linker keeps only 7 bytes"
            )));
        }
    }
    deliver(&rewrite, arguments.write, console)
}

/// The survey preprocesses every source, and most renames never need it.
struct OnDemand<'s, F>(&'s LazyCell<Survey, F>);

impl<F: FnOnce() -> Survey> Meanings for OnDemand<'_, F> {
    fn is_compiled(&self, name: &[u8]) -> bool {
        self.0.is_compiled(name)
    }

    fn share_a_name_space(&self, one: &[u8], other: &[u8]) -> bool {
        self.0.share_a_name_space(one, other)
    }

    fn are_linked_together(&self, one: &[u8], other: &[u8]) -> bool {
        self.0.are_linked_together(one, other)
    }
}
