//! `cargo pdp11 specialize`: the source as it is for known macros.

use pdp11_cpp::internal::cli::Console;
use pdp11_cpp::internal::printable_path;
use pdp11_cpp::rewrite::{Specialize, tested_names};

use super::outcome::{Outcome, Stop, print};
use super::rewriting::{Operands, SourceArgs, deliver, name_refusals, print_with_refusals};

#[derive(clap::Args)]
#[command(after_help = "The exit status is 1 if a decided conditional had to be left.")]
pub struct Arguments {
    #[command(flatten)]
    operands: Operands,
    /// Resolve every conditional, as a real run does
    #[arg(long)]
    all: bool,
    /// Leave removed lines empty, so that the others keep their numbers
    #[arg(long)]
    blank: bool,
    /// Print a patch, and not the text
    #[arg(long, group = "result")]
    diff: bool,
    /// Change the files, all of them or none
    #[arg(long, group = "result")]
    write: bool,
    /// Print the names that the conditionals test, each with its count
    #[arg(long, group = "result", conflicts_with_all = ["all", "blank"])]
    list: bool,
    #[command(flatten)]
    reading: SourceArgs,
}

pub fn run(arguments: &Arguments, console: &Console) -> Outcome {
    let (options, paths) = (arguments.reading.options()?, &arguments.operands.paths);
    let prints_text = !(arguments.diff || arguments.write || arguments.list);
    if prints_text && !matches!(&paths[..], [only] if !only.is_dir()) {
        return Err(Stop::Usage(
            "only one file's text can be printed; add --diff or --write".into(),
        ));
    }
    let sources = arguments.reading.gather(&options, paths)?;
    if arguments.list {
        let lines = tested_names(&sources)
            .into_iter()
            .map(|(name, count)| format!("{name} {count}\n"));
        return Ok(print(String::from_iter(lines).as_bytes(), console)
            .max(name_refusals(&sources.unreadable())));
    }
    let mut specialize = Specialize::default();
    (specialize.all, specialize.blank) = (arguments.all, arguments.blank);
    let rewrite = specialize.run(&sources);
    if !prints_text {
        return deliver(&rewrite, arguments.write, console);
    }
    let text = match rewrite.files.first() {
        Some(file) => file.text(),
        None => std::fs::read(&paths[0]).map_err(|error| {
            Stop::Failure(format!("can't read {}: {error}", printable_path(&paths[0])))
        })?,
    };
    Ok(print_with_refusals(&text, &rewrite, console))
}
