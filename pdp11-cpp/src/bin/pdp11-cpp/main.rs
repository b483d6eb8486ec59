//! The `pdp11-cpp` command.

mod arguments;
mod information;
mod resolve;
mod second_operand;

use std::io::{self, Write};
use std::process::ExitCode;

use pdp11_cpp::Error;
use pdp11_cpp::internal::cli::{Console, Progress, USAGE_ERROR, Usage};

use arguments::Arguments;
use resolve::Work;

fn main() -> ExitCode {
    let mut console = Console::new("pdp11-cpp");
    let status = run(&Arguments::from_process(), &mut console).unwrap_or_else(|usage| {
        console.error(usage);
        USAGE_ERROR
    });
    status.into()
}

fn run(arguments: &Arguments, console: &mut Console) -> Result<u8, Usage> {
    let options = resolve::options(arguments)?;
    if let Some(text) = information::requested(arguments, &options).transpose() {
        return Ok(
            match text
                .and_then(|text| io::stdout().write_all(&text))
                .and_then(|()| io::stdout().flush())
            {
                Ok(()) => 0,
                Err(cause) => console.failure(&Error::Write { path: None, cause }),
            },
        );
    }
    console.shows_headers = arguments.show_headers;
    let results = match resolve::work(arguments)? {
        Work::List { sources, output } => {
            (arguments.dependencies).list(&options, &sources, output, arguments.jobs)
        }
        Work::Batch(batch) => {
            let progress = Progress::new(batch.jobs.len());
            let results = batch.run_with_progress(&options, &|finished| progress.update(finished));
            progress.erase();
            results.unwrap_or_else(|error| vec![Err(error)])
        }
    };
    Ok(console.conclude(&results))
}
