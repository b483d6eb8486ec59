//! What the commands have in common: options, their spellings, messages and completions.
//!
//! Unlike the rest of the library, this reads the environment and prints.

mod console;
mod dependencies;
mod generate;
mod preprocessor;
mod render;
mod spelling;

pub use console::{Console, Progress, USAGE_ERROR};
pub use dependencies::DependencyArgs;
pub use generate::{Generated, generate};
pub use preprocessor::{PreprocessorArgs, Warnings, installation_prefix};
pub use render::render;
pub use spelling::{parse, try_parse};

/// The message of a usage error.
pub type Usage = String;
