//! `cargo pdp11 run`: builds a program, and runs it in the simulator.

use std::ffi::OsString;
use std::path::Path;

use pdp11_cpp::internal::cli::Console;
use pdp11_cpp::internal::printable_path;

use super::driver::{self, BuildArgs, Driver};
use super::outcome::{Outcome, Stop};
use crate::error::HOW_TO_GET_A_TOOLCHAIN;
use crate::pipeline::{self, Log, Operand};

#[derive(clap::Args)]
#[command(after_help = "The exit status is the program's, or 1 if the build fails.")]
pub struct Arguments {
    #[command(flatten)]
    build: BuildArgs,
    /// The program's arguments
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<OsString>,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Outcome {
    let driver = Driver::new(&arguments.build)?;
    let link = arguments.build.link();
    if let [Operand::File(path)] = &link.operands[..]
        && std::fs::read(path).is_ok_and(|bytes| pipeline::is_linked(&bytes))
    {
        return simulate(path, &driver, arguments);
    }
    let (sources, mut log) = (link.sources(), Log::default());
    let program = driver.drive(sources.len(), |pipeline| pipeline.program(&link, &mut log))?;
    let status = driver::conclude(&log, console);
    let Some(program) = program else {
        return Ok(status);
    };
    let failure = |error| Stop::Failure(format!("can't write a temporary file: {error}"));
    let directory = pipeline::private_directory().map_err(failure)?;
    let name = sources.first().and_then(|source| source.path.file_stem());
    let path = directory.path().join(name.unwrap_or("a.out".as_ref()));
    std::fs::write(&path, program).map_err(failure)?;
    simulate(&path, &driver, arguments)
}

fn simulate(program: &Path, driver: &Driver, arguments: &Arguments) -> Outcome {
    let universe = driver.options.universe;
    let mut command = driver.toolchain()?.simulate(program, universe);
    let status = command
        .args(&arguments.arguments)
        .status()
        .map_err(|error| {
            let simulator = printable_path(command.get_program().as_ref());
            Stop::Failure(format!(
                "can't run {simulator}: {error}\nnote: {HOW_TO_GET_A_TOOLCHAIN}"
            ))
        })?;
    match status.code() {
        Some(code) => Ok(code.try_into().unwrap_or(u8::MAX)),
        None => Err(Stop::Failure(format!("the simulator stopped ({status})"))),
    }
}
