//! Man pages and completions.

use std::io;

use clap::Command;
use clap_complete::Shell;

use super::spelling::{FLAGS, WITH_VALUE};

/// A value of `--generate`.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Generated {
    /// The man page
    Man,
    /// Completions for bash
    Bash,
    /// Completions for zsh
    Zsh,
    /// Completions for fish
    Fish,
}

/// The man page or the completions of the command that is run as `program`.
pub fn generate(what: Generated, command: Command, program: &str) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    let shell = match what {
        Generated::Man => {
            return clap_mangen::Man::new(command)
                .render(&mut text)
                .map(|()| text);
        }
        Generated::Bash => Shell::Bash,
        Generated::Zsh => Shell::Zsh,
        Generated::Fish => Shell::Fish,
    };
    clap_complete::generate(shell, &mut with_stand_ins(command), program, &mut text);
    let mut text = String::from_utf8_lossy(&text).into_owned();
    for (short, _) in FLAGS.iter().chain(WITH_VALUE) {
        let stand_in = stand_in(short);
        // The first is how zsh is told of a value, and the last is how fish is told of an option.
        text = text
            .replace(&format!("--{stand_in}="), &format!("-{short}+"))
            .replace(&format!("--{stand_in}"), &format!("-{short}"))
            .replace(&format!("-l {stand_in}"), &format!("-o {short}"));
    }
    Ok(text.into())
}

/// clap knows no options like `-MD`, so each is generated as a long alias and then respelled.
fn with_stand_ins(command: Command) -> Command {
    command
        .mut_subcommands(with_stand_ins)
        .mut_args(|argument| {
            let spellings = FLAGS.iter().chain(WITH_VALUE);
            let own = spellings.filter(|(_, long)| argument.get_long() == Some(long));
            let aliases = Vec::from_iter(own.map(|(short, _)| &*stand_in(short).leak()));
            argument.visible_aliases(aliases)
        })
}

fn stand_in(short: &str) -> String {
    format!("one-dash-{short}-stand-in")
}
