//! The command line as it is typed.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Parser, ValueHint};
use clap_lex::OsStrExt;
use pdp11_cpp::internal::cli::{self, DependencyArgs, Generated, PreprocessorArgs};

const USAGE: &str = "pdp11-cpp [OPTIONS] [infile [outfile]]
       pdp11-cpp [OPTIONS] --out-dir DIR [-j N] file...
       pdp11-cpp [OPTIONS] -M file...";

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
    /// The input and the output, or with --out-dir or -M the inputs; `-` is ignored
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub operands: Vec<PathBuf>,

    #[command(flatten)]
    pub preprocessor: PreprocessorArgs,
    /// Accepted; does nothing
    #[arg(short = 'E')]
    preprocess_only: bool,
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
    /// Use N threads with --out-dir or -M [default: one for each core]
    #[arg(short, long, value_name = "N", help_heading = "Output")]
    pub jobs: Option<NonZeroUsize>,
    /// Wrap each expansion in comments that give the macro and its call's span
    #[arg(short = 'K', conflicts_with_all = ["dump_macros", "keep_macros", "list", "list_own"], help_heading = "Output")]
    pub annotate: bool,
    /// (-dM) Write the macros that are defined at the end, instead of text
    #[arg(long, conflicts_with_all = ["keep_macros", "list", "list_own"], help_heading = "Output")]
    pub dump_macros: bool,
    /// (-dD) Leave each #define and #undef in the text
    #[arg(long, conflicts_with_all = ["list", "list_own"], help_heading = "Output")]
    pub keep_macros: bool,
    /// Print each header on standard error as it is included
    #[arg(short = 'H', help_heading = "Output")]
    pub show_headers: bool,
    /// Print the man page or a shell's completions
    #[arg(long, value_name = "WHAT", help_heading = "Output")]
    pub generate: Option<Generated>,

    #[command(flatten)]
    pub dependencies: DependencyArgs,
}

impl Arguments {
    pub fn from_process() -> Self {
        let words: Vec<_> = std::env::args_os().collect();
        Self::historic(&words).unwrap_or_else(|| cli::parse(words))
    }

    /// Reads a command line that has only what the original took, as a compiler's driver gives it.
    /// Starting clap would add a tenth to such a run.
    fn historic(words: &[OsString]) -> Option<Self> {
        let mut arguments = Self::default();
        for word in words.get(1..)? {
            let value = |option| word.strip_prefix(option).map(OsString::from);
            match word.as_encoded_bytes() {
                b"-P" => arguments.preprocessor.no_line_markers = true,
                b"-C" => arguments.preprocessor.keep_comments = true,
                b"-E" => arguments.preprocess_only = true,
                [] | [b'-', _] | [b'-', _, b'=', ..] => return None,
                [b'-', b'D', ..] => arguments.preprocessor.define.push(value("-D")?),
                [b'-', b'U', ..] => arguments.preprocessor.undefine.push(value("-U")?),
                [b'-', b'I', ..] => arguments.preprocessor.include_dir.push(value("-I")?),
                [b'-', _, ..] => return None,
                _ => arguments.operands.push(word.into()),
            }
        }
        Some(arguments)
    }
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
                let parsed = cli::try_parse::<Arguments>(&words);
                assert_eq!(historic, parsed.unwrap(), "{words:?}");
                read += 1;
            }
        }
        assert_eq!(read, 10usize.pow(3));
    }
}
