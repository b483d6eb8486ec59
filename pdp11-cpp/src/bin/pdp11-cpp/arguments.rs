//! The command line as it is typed.

use std::ffi::{OsStr, OsString};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Parser, ValueHint};
use clap_lex::OsStrExt;
use pdp11_cpp::{Dialect, Universe};

const USAGE: &str = "pdp11-cpp [OPTIONS] [infile [outfile]]
       pdp11-cpp [OPTIONS] --out-dir DIR [-j N] file...";

const EPILOGUE: &str = "The exit status is the number of errors, up to 255. It is 8 if the input \
can't be read or the output can't be written, and 2 for a usage error.";

/// John Reiser's 1978 C preprocessor, as a byte-exact cross preprocessor for the PDP-11
#[derive(Parser, Default)]
#[cfg_attr(test, derive(Debug, PartialEq))]
#[command(
    name = "pdp11-cpp",
    bin_name = "pdp11-cpp",
    version,
    args_override_self = true
)]
#[command(override_usage = USAGE, after_help = EPILOGUE)]
pub struct Arguments {
    /// The input and the output, or with --out-dir the inputs; `-` is ignored
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub operands: Vec<PathBuf>,

    /// Define a macro: NAME (as 1), NAME=BODY or 'NAME(FORMALS)=BODY'
    #[arg(short = 'D', long, value_name = "MACRO")]
    pub define: Vec<OsString>,
    /// Remove a macro, after every -D
    #[arg(short = 'U', long, value_name = "NAME")]
    pub undefine: Vec<OsString>,
    /// Write no line markers
    #[arg(short = 'P')]
    pub no_line_markers: bool,
    /// Keep comments
    #[arg(short = 'C')]
    pub keep_comments: bool,
    /// Lift the limit on the depth of macro expansion
    #[arg(short = 'R')]
    pub allow_recursion: bool,
    /// Accepted; does nothing
    #[arg(short = 'E')]
    preprocess_only: bool,
    /// Whose preprocessor to reproduce: bsd29 (default), bsd28, v7 or bsd211 [env: PDP11_DIALECT]
    #[arg(long, value_name = "NAME")]
    pub dialect: Option<Dialect>,
    /// How far one macro call may expand, in bytes or with K, M or G [default: 64M]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub max_expansion: Option<usize>,
    /// -Wall warns of what ANSI C would read another way; -Werror makes warnings errors
    #[arg(short = 'W', value_name = "WHICH")]
    pub warnings: Vec<Warnings>,

    /// Search this directory for headers
    #[arg(short = 'I', long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Headers")]
    pub include_dir: Vec<OsString>,
    /// Whose headers to use [default: bsd29] [env: PDP11_UNIVERSE]
    #[arg(long, value_name = "NAME", help_heading = "Headers")]
    pub universe: Option<Universe>,
    /// Take system headers from DIR/usr/include [env: PDP11_SYSROOT]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Headers")]
    pub sysroot: Option<PathBuf>,
    /// (-nostdinc) Search only the including file's directory and each -I
    #[arg(long, help_heading = "Headers")]
    pub nostdinc: bool,
    /// Print the directories that are searched, in order
    #[arg(long, help_heading = "Headers")]
    pub print_search_dirs: bool,
    /// Print the universes and their aliases
    #[arg(long, help_heading = "Headers")]
    pub list_universes: bool,

    /// The output file, which is replaced only on success
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub output: Option<PathBuf>,
    /// Preprocess every FILE, into DIR/FILE with the extension .i
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Output")]
    #[arg(conflicts_with_all = ["output", "depfile", "target", "quoted_target"])]
    pub out_dir: Option<PathBuf>,
    /// Use N threads with --out-dir [default: one for each core]
    #[arg(short, long, value_name = "N", help_heading = "Output")]
    pub jobs: Option<NonZeroUsize>,
    /// Rewrite the start of paths in markers and __FILE__
    #[arg(long, value_name = "OLD=NEW", value_parser = prefix_pair, help_heading = "Output")]
    pub prefix_map: Vec<(PathBuf, PathBuf)>,
    /// Wrap each expansion in comments that give the macro and its call's span
    #[arg(short = 'K', group = "format", help_heading = "Output")]
    pub annotate: bool,
    /// (-dM) Write the macros that are defined at the end, instead of text
    #[arg(long, group = "format", help_heading = "Output")]
    pub dump_macros: bool,
    /// Print the man page or a shell's completions
    #[arg(long, value_name = "WHAT", help_heading = "Output")]
    pub generate: Option<Generated>,

    /// Write one `x.o: path` line for each file opened, instead of text
    #[arg(short = 'M', group = "format", help_heading = "Dependencies")]
    pub dependencies: bool,
    /// (-MD) Also write a depfile, named like the output with the extension .d
    #[arg(long, help_heading = "Dependencies")]
    pub write_depfile: bool,
    /// (-MF) Also write this depfile
    #[arg(long, value_name = "FILE", help_heading = "Dependencies")]
    pub depfile: Option<PathBuf>,
    /// (-MT) The depfile's target, in make's syntax [default: the output]
    #[arg(long, value_name = "TEXT", help_heading = "Dependencies")]
    pub target: Vec<OsString>,
    /// (-MQ) The depfile's target, as a path
    #[arg(long, value_name = "FILE", help_heading = "Dependencies")]
    pub quoted_target: Vec<PathBuf>,
    /// (-MP) Add an empty rule for each header to the depfile
    #[arg(long, help_heading = "Dependencies")]
    pub phony_headers: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Warnings {
    All,
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Generated {
    Man,
    Bash,
    Zsh,
    Fish,
}

impl Arguments {
    pub fn from_process() -> Self {
        let words: Vec<_> = std::env::args_os().collect();
        Self::historic(&words).unwrap_or_else(|| Self::parse_from(respelled(words)))
    }

    /// Reads a command line that has only what the original took, as a compiler's driver gives it.
    /// Starting clap would add a tenth to such a run.
    fn historic(words: &[OsString]) -> Option<Self> {
        let mut arguments = Self::default();
        for word in words.get(1..)? {
            let value = |option| word.strip_prefix(option).map(OsString::from);
            match word.as_encoded_bytes() {
                b"-P" => arguments.no_line_markers = true,
                b"-C" => arguments.keep_comments = true,
                b"-E" => arguments.preprocess_only = true,
                [] | [b'-', _] | [b'-', _, b'=', ..] => return None,
                [b'-', b'D', ..] => arguments.define.push(value("-D")?),
                [b'-', b'U', ..] => arguments.undefine.push(value("-U")?),
                [b'-', b'I', ..] => arguments.include_dir.push(value("-I")?),
                [b'-', _, ..] => return None,
                _ => arguments.operands.push(word.into()),
            }
        }
        Some(arguments)
    }
}

fn respelled(words: Vec<OsString>) -> impl Iterator<Item = OsString> {
    let mut options_have_ended = false;
    words.into_iter().map(move |word| {
        options_have_ended |= word == "--";
        let long = (!options_have_ended).then(|| respell(&word)).flatten();
        long.unwrap_or(word)
    })
}

/// The long form of an option that compilers spell with one dash and several letters.
fn respell(word: &OsStr) -> Option<OsString> {
    const FLAGS: [(&str, &str); 5] = [
        // Listing the system headers too is harmless, and clap would read this as `-M -M -D`.
        ("-MMD", "--write-depfile"),
        ("-MD", "--write-depfile"),
        ("-MP", "--phony-headers"),
        ("-dM", "--dump-macros"),
        ("-nostdinc", "--nostdinc"),
    ];
    const WITH_VALUE: [(&str, &str); 3] = [
        ("-MF", "--depfile"),
        ("-MT", "--target"),
        ("-MQ", "--quoted-target"),
    ];
    if let Some((_, long)) = FLAGS.iter().find(|(short, _)| word == *short) {
        return Some(long.into());
    }
    WITH_VALUE.iter().find_map(|(short, long)| {
        let (value, mut word) = (word.strip_prefix(short)?, OsString::from(long));
        if !value.is_empty() {
            word.extend(["=".as_ref(), value]);
        }
        Some(word)
    })
}

fn size(text: &str) -> Result<usize, String> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let shift = ["", "K", "M", "G"]
        .iter()
        .position(|unit| text[digits.len()..].eq_ignore_ascii_case(unit));
    let size = (digits.parse::<usize>().ok().zip(shift))
        .and_then(|(count, shift)| count.checked_mul(1 << (10 * shift)));
    size.ok_or_else(|| "give a number of bytes, or one such as 512M".to_owned())
}

fn prefix_pair(text: &str) -> Result<(PathBuf, PathBuf), &'static str> {
    let (old, new) = text.rsplit_once('=').ok_or("give OLD=NEW")?;
    Ok((old.into(), new.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_historic_reading_is_claps_wherever_there_is_one() {
        let choices = [
            "a.c", "-", "", "--", "-P", "-C", "-E", "-R", "-PC", "-D", "-DA", "-DA=-1", "-D=1",
            "-UA", "-I", "-I.", "-I-", "-MD",
        ];
        let mut read = 0;
        for index in 0..choices.len().pow(3) {
            let word = |place: u32| choices[index / choices.len().pow(place) % choices.len()];
            let words = ["cpp", word(0), word(1), word(2)].map(OsString::from);
            if let Some(historic) = Arguments::historic(&words) {
                let parsed = Arguments::try_parse_from(respelled(words.to_vec()));
                assert_eq!(historic, parsed.unwrap(), "{words:?}");
                read += 1;
            }
        }
        assert_eq!(read, 10usize.pow(3));
    }
}
