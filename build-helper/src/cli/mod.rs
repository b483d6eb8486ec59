//! The `cargo pdp11` command. Each subcommand is a module with `Arguments` and `run`.

mod backport;
mod cc;
mod clashes;
mod driver;
mod generate;
mod info;
mod mentions;
mod outcome;
mod rename;
mod rewriting;
mod run;
mod specialize;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use pdp11_cpp::internal::cli::{self, Console, Generated, USAGE_ERROR};

use outcome::Stop;

/// Builds and runs PDP-11 programs, and reads and rewrites their sources
#[derive(Parser)]
#[command(
    name = "cargo-pdp11",
    bin_name = "cargo pdp11",
    version,
    propagate_version = true
)]
#[command(args_override_self = true, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true)]
struct Arguments {
    /// Print the man page or a shell's completions
    #[arg(long, value_name = "WHAT")]
    generate: Option<Generated>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Compile and link, as `cc` does
    Cc(cc::Arguments),
    /// Build a program and run it in the simulator, or run one that is linked already
    Run(run::Arguments),
    /// Show what was found and where, what is missing, and how to supply it
    Info(info::Arguments),
    /// Resolve the conditionals that the names of -D and -U decide, and leave the rest
    Specialize(specialize::Arguments),
    /// Show each definition, #undef, test and expansion of a macro
    Where(mentions::Arguments),
    /// Rewrite what only an ANSI preprocessor understands
    Backport(backport::Arguments),
    /// Rename identifiers, or give distinct spellings to the names that clash
    Rename(rename::Arguments),
}

/// Runs the command, whose first word is the program.
pub fn main(words: Vec<OsString>) -> ExitCode {
    let arguments: Arguments = cli::parse(with_subcommand_first(words));
    let mut console = Console::new("cargo pdp11");
    let outcome = match (&arguments.command, arguments.generate) {
        (Some(Command::Cc(arguments)), _) => cc::run(arguments, &mut console),
        (Some(Command::Run(arguments)), _) => run::run(arguments, &mut console),
        (Some(Command::Info(arguments)), _) => info::run(arguments, &console),
        (Some(Command::Specialize(arguments)), _) => specialize::run(arguments, &console),
        (Some(Command::Where(arguments)), _) => mentions::run(arguments, &console),
        (Some(Command::Backport(arguments)), _) => backport::run(arguments, &console),
        (Some(Command::Rename(arguments)), _) => rename::run(arguments, &console),
        (None, Some(what)) => generate::run(what, Arguments::command(), &console),
        (None, None) => Err(Stop::Usage("name a subcommand; --help lists them".into())),
    };
    let (message, status) = match outcome {
        Ok(status) => return status.into(),
        Err(Stop::Usage(message)) => (message, USAGE_ERROR),
        Err(Stop::Failure(message)) => (message, 1),
    };
    console.error(message);
    status.into()
}

/// Cargo passes `pdp11` as the first argument. A link named `cc` serves scripts that call that.
fn with_subcommand_first(mut words: Vec<OsString>) -> Vec<OsString> {
    let program = words.first().and_then(|word| Path::new(word).file_stem());
    if program.is_some_and(|name| name == "cc") {
        words.insert(1, "cc".into());
    } else if words.get(1).is_some_and(|word| word == "pdp11") {
        words.remove(1);
    }
    if words
        .get(1)
        .is_some_and(|word| word == "cc" || word == "run")
    {
        driver::respell(&mut words);
    }
    words
}
