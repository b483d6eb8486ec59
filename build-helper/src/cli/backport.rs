//! `cargo pdp11 backport`: source for an ANSI preprocessor, rewritten for Reiser's.

use pdp11_cpp::internal::cli::Console;
use pdp11_cpp::rewrite::backport;

use super::outcome::Outcome;
use super::rewriting::{Operands, SourceArgs, deliver};

#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 1 if something has no equivalent. It is named, and left alone."
)]
pub struct Arguments {
    #[command(flatten)]
    operands: Operands,
    /// Change the files, all of them or none, and print no patch
    #[arg(long, group = "result")]
    write: bool,
    /// Print a patch, which is the default
    #[arg(long, group = "result")]
    diff: bool,
    #[command(flatten)]
    reading: SourceArgs,
}

pub fn run(arguments: &Arguments, console: &Console) -> Outcome {
    let options = arguments.reading.options()?;
    let sources = arguments
        .reading
        .gather(&options, &arguments.operands.paths)?;
    deliver(&backport(&sources), arguments.write, console)
}
