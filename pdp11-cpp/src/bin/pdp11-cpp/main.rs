//! The `pdp11-cpp` command.

#![cfg_attr(all(target_os = "linux", target_env = "gnu", not(test)), no_main)]

mod arguments;
mod information;
mod resolve;
mod second_operand;
#[cfg(all(target_os = "linux", target_env = "gnu", not(test)))]
mod start;

use std::io::{self, Write};

use pdp11_cpp::Error;
use pdp11_cpp::internal::cli::{Console, Progress, USAGE_ERROR, Usage};

use arguments::Arguments;
use resolve::Work;

#[cfg(not(all(target_os = "linux", target_env = "gnu", not(test))))]
fn main() -> std::process::ExitCode {
    exit_status().into()
}

fn exit_status() -> u8 {
    let mut console = Console::new("pdp11-cpp");
    run(&Arguments::from_process(), &mut console).unwrap_or_else(|usage| {
        console.error(usage);
        USAGE_ERROR
    })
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
