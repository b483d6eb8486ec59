//! `cargo pdp11 where`: each place at which a macro is named.

use std::path::PathBuf;

use clap::ValueHint;
use pdp11_cpp::internal::cli::Console;
use pdp11_cpp::rewrite::mentions;

use super::outcome::{Outcome, print};
use super::rewriting::{SourceArgs, name_refusals};

#[derive(clap::Args)]
pub struct Arguments {
    /// The macro
    name: String,
    /// Sources, or folders in which to find every .c, .h, .s and .y file
    #[arg(value_name = "SOURCE", default_value = ".", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    reading: SourceArgs,
}

pub fn run(arguments: &Arguments, console: &Console) -> Outcome {
    let options = arguments.reading.options()?;
    let sources = arguments.reading.gather(&options, &arguments.paths)?;
    let lines = mentions(&sources, arguments.name.as_bytes())
        .into_iter()
        .map(|mention| format!("{mention}\n"));
    Ok(print(String::from_iter(lines).as_bytes(), console)
        .max(name_refusals(&sources.unreadable())))
}
