//! The `pdp11-cpp` command.

mod arguments;
mod console;
mod information;
mod render;
mod resolve;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use pdp11_cpp::{Batch, Error, Options};

use arguments::Arguments;
use console::Progress;

const USAGE_ERROR: u8 = 2;
const FILE_ERROR: u8 = 8;
/// What a shell reports for a program that `SIGPIPE` ends.
const CLOSED_PIPE: u8 = 141;

fn main() -> ExitCode {
    let status = run(&Arguments::from_process()).unwrap_or_else(|usage| {
        console::error(usage);
        USAGE_ERROR
    });
    status.into()
}

fn run(arguments: &Arguments) -> Result<u8, resolve::Usage> {
    let options = resolve::options(arguments)?;
    Ok(
        match information::requested(arguments, &options).transpose() {
            None => preprocess(&resolve::batch(arguments)?, &options),
            Some(text) => match text.and_then(|text| io::stdout().write_all(&text)) {
                Ok(()) => 0,
                Err(cause) => fail(&Error::Write { path: None, cause }),
            },
        },
    )
}

fn preprocess(batch: &Batch, options: &Options) -> u8 {
    let progress = Progress::new(batch.jobs.len());
    let results = batch.run_with_progress(options, &|finished| progress.update(finished));
    progress.erase();

    let (mut errors, mut failure) = (0, None);
    for result in results.unwrap_or_else(|error| vec![Err(error)]) {
        match result {
            Ok(report) => {
                console::diagnostics(&report);
                errors += report.error_count;
            }
            Err(error) => failure = Some(fail(&error)),
        }
    }
    failure.unwrap_or(errors.try_into().unwrap_or(u8::MAX))
}

fn fail(error: &Error) -> u8 {
    let status = match error {
        Error::Write { cause, .. } if cause.kind() == ErrorKind::BrokenPipe => return CLOSED_PIPE,
        Error::OutputIsInput { .. } | Error::Collision { .. } => USAGE_ERROR,
        _ => FILE_ERROR,
    };
    console::error(error);
    status
}
