//! `cargo pdp11 --generate`: the man page and the completions.

use std::io;

use clap::Command;
use pdp11_cpp::internal::cli::{self, Console, Generated};

use super::outcome::{Outcome, Stop, print};

pub fn run(what: Generated, command: Command, console: &Console) -> Outcome {
    let program = command.get_name().to_owned();
    let text = match what {
        Generated::Man => man_page(command).map(String::into_bytes),
        _ => cli::generate(what, command.bin_name(&program), &program),
    };
    let text = text.map_err(|error| Stop::Failure(error.to_string()))?;
    Ok(print(&text, console))
}

/// clap makes a page for each subcommand. Here each becomes a section of the one page.
fn man_page(mut command: Command) -> io::Result<String> {
    let page_of = |command: &Command| {
        let page = cli::generate(Generated::Man, command.clone(), command.get_name())?;
        io::Result::Ok(String::from_utf8_lossy(&page).into_owned())
    };
    command = command.disable_help_subcommand(true);
    command.build();
    let top = page_of(&command)?;
    let mut page = between(&top, "", ".SH SUBCOMMANDS").to_owned();
    for subcommand in command.get_subcommands() {
        let own = page_of(subcommand)?;
        let sections = between(&own, ".SH SYNOPSIS\n", ".SH VERSION").replace(".SH ", ".SS ");
        let name = subcommand.get_name().to_uppercase();
        page += &format!(".SH \"CARGO PDP11 {name}\"\n{sections}");
    }
    Ok(page)
}

fn between<'t>(text: &'t str, start: &str, end: &str) -> &'t str {
    let rest = text.split_once(start).map_or(text, |(_, rest)| rest);
    rest.split_once(end).map_or(rest, |(inside, _)| inside)
}
