//! The options that print something instead of preprocessing.

use std::io::{self, Write};

use clap::CommandFactory;
use pdp11_cpp::internal::cli::generate;
use pdp11_cpp::{Options, Universe};

use crate::arguments::Arguments;

/// The text that the arguments ask for, if they ask for any.
pub fn requested(arguments: &Arguments, options: &Options) -> io::Result<Option<Vec<u8>>> {
    let mut text = Vec::new();
    if let Some(what) = arguments.generate {
        text = generate(what, Arguments::command(), "pdp11-cpp")?;
    } else if arguments.list_universes {
        list_universes(&mut text)?;
    } else if arguments.print_search_dirs {
        for directory in options.search_dirs() {
            text.extend(directory.as_os_str().as_encoded_bytes());
            text.push(b'\n');
        }
    } else {
        return Ok(None);
    }
    Ok(Some(text))
}

fn list_universes(text: &mut Vec<u8>) -> io::Result<()> {
    let mut row = |[name, system, headers, aliases]: [&str; 4]| {
        let line = format!("{name:<10}{system:<20}{headers:<10}{aliases}");
        writeln!(text, "{}", line.trim_end())
    };
    row(["NAME", "SYSTEM", "HEADERS", "ALIASES"])?;
    Universe::ALL.iter().try_for_each(|universe| {
        let headers = universe
            .builtin_headers()
            .next()
            .map_or("-", |_| "built in");
        row([
            universe.name(),
            universe.system(),
            headers,
            &universe.aliases().join(" "),
        ])
    })
}
