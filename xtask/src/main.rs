//! `cargo xtask`.

use std::process::ExitCode;

use clap::Parser;
use xtask::{arm, bench, ci, compare, golden, install, rebuild};

/// The commands of the pdp11-cpp project
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    Install(install::Arguments),
    Golden(golden::Arguments),
    Compare(compare::Arguments),
    Rebuild(rebuild::Arguments),
    Arm(arm::Arguments),
    Bench(bench::Arguments),
    /// Run the tests, the formatter's check and the lints
    Ci,
    #[command(hide = true, subcommand)]
    Measure(bench::Child),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Install(arguments) => install::run(&arguments),
        Command::Golden(arguments) => golden::run(&arguments),
        Command::Compare(arguments) => compare::run(&arguments),
        Command::Rebuild(arguments) => rebuild::run(&arguments),
        Command::Arm(arguments) => arm::run(&arguments),
        Command::Bench(arguments) => bench::run(&arguments),
        Command::Ci => ci::run(),
        Command::Measure(child) => child.run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
