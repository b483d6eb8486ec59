//! Everything that is asked of Cargo or told to it.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use camino::Utf8Path;
use pdp11_cpp::internal::{printable, printable_path};

pub(crate) struct Cargo {
    /// Set in a build script.
    pub out_dir: Option<PathBuf>,
    /// Whether to print directives.
    pub listens: bool,
    directives: String,
}

/// An empty variable is unset.
pub(crate) fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

impl Cargo {
    pub fn new(listens: Option<bool>) -> Self {
        let out_dir = variable("OUT_DIR").map(PathBuf::from);
        Self {
            listens: listens.unwrap_or(out_dir.is_some()),
            out_dir,
            directives: String::new(),
        }
    }

    fn tell(&mut self, key: &str, value: &str) {
        if self.listens {
            self.directives.extend(["cargo:", key, "=", value, "\n"]);
        }
    }

    /// Reads a variable, and has Cargo watch it.
    pub fn setting(&mut self, name: &str) -> Option<OsString> {
        self.tell("rerun-if-env-changed", name);
        variable(name)
    }

    pub fn warn(&mut self, message: &str) {
        for line in message.lines().map(|line| printable(line.as_bytes())) {
            if self.listens {
                self.tell("warning", &line);
            } else {
                eprintln!("{line}");
            }
        }
    }

    /// Has Cargo watch a file, or all that is in a directory.
    pub fn watch(&mut self, path: &Path) {
        // Cargo reads directives as lines of UTF-8, and trims them.
        let fits = |text: &&str| !text.contains(['\n', '\r']) && text.trim() == *text;
        match Utf8Path::from_path(path).map(Utf8Path::as_str).filter(fits) {
            Some(text) => self.tell("rerun-if-changed", text),
            None => self.give_up_watching(path, "rename it"),
        }
    }

    /// Has the script run on every build, which is slow but never stale.
    pub fn give_up_watching(&mut self, path: &Path, cure: &str) {
        let name = printable_path(path);
        self.warn(&format!(
            "Cargo can't watch `{name}`, so this script runs on every build; {cure}"
        ));
        self.tell("rerun-if-changed", "a path that Cargo can't watch");
    }
}

impl Drop for Cargo {
    /// However a build ends, the script may go on, and what was consulted must be watched.
    fn drop(&mut self) {
        _ = std::io::stdout().write_all(self.directives.as_bytes());
    }
}
