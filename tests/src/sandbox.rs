//! A temporary directory to run commands in.

use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use camino::{Utf8Path, Utf8PathBuf};
use xtask::process;
use xtask::project::{self, Flavour};

/// The unoptimised binary.
pub fn binary() -> &'static Utf8Path {
    static PATH: LazyLock<Utf8PathBuf> =
        LazyLock::new(|| project::build_binary(Flavour::Debug).unwrap());
    &PATH
}

/// The binary that `cargo xtask install` installs.
pub fn installed_binary() -> &'static Utf8Path {
    static PATH: LazyLock<Utf8PathBuf> =
        LazyLock::new(|| project::build_binary(Flavour::Installed).unwrap());
    &PATH
}

/// The program that `cargo xtask` runs.
pub fn xtask_binary() -> &'static Utf8Path {
    static PATH: LazyLock<Utf8PathBuf> =
        LazyLock::new(|| project::build("xtask", "--bin=xtask", Flavour::Debug).unwrap());
    &PATH
}

/// Whether a test has to be skipped for want of a program. In CI that is a failure.
pub fn lacks(program: &str) -> bool {
    let is_missing = process::find_program(program).is_err();
    if is_missing {
        assert!(
            std::env::var_os("CI").is_none(),
            "{program} is not installed"
        );
        eprintln!("skipped, as {program} is not installed");
    }
    is_missing
}

/// A temporary directory.
pub struct Sandbox {
    _guard: tempfile::TempDir,
    /// Its real path.
    pub root: Utf8PathBuf,
}

/// A finished command.
#[derive(Debug)]
pub struct Ran {
    /// The exit status.
    pub status: i64,
    /// Standard output.
    pub stdout: String,
    /// Standard error.
    pub stderr: String,
}

impl Sandbox {
    /// A directory with these files, each a path and its text.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let (_guard, root) = project::scratch_in(std::env::temp_dir()).unwrap();
        let root = root.canonicalize_utf8().unwrap();
        let sandbox = Self { _guard, root };
        files
            .iter()
            .for_each(|(path, text)| sandbox.write(path, text));
        sandbox
    }

    /// Writes a file, and the directories above it.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        project::write_file(&self.root.join(path), content).unwrap();
    }

    /// A file's text.
    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).expect(path)
    }

    /// The paths of all the files, in order.
    pub fn files(&self) -> Vec<String> {
        files_under(&self.root).collect()
    }

    /// Copies a directory of the checkout to `path`, less what builds and git leave in it.
    pub fn copy_in(&self, from: &str, path: &str) {
        let from = project::root().join(from);
        for file in files_under(&from) {
            self.write(
                Utf8Path::new(path).join(&file).as_str(),
                fs::read(from.join(&file)).unwrap(),
            );
        }
    }

    /// Runs a shell script here, with the unoptimised `pdp11-cpp` first on `PATH`.
    pub fn sh(&self, script: &str) -> Ran {
        self.sh_with(binary(), script)
    }

    /// Runs a shell script here, with the directory of `binary` first on `PATH`.
    pub fn sh_with(&self, binary: &Utf8Path, script: &str) -> Ran {
        let mut command = process::command("sh", &self.root);
        let path = format!(
            "{}:{}",
            binary.parent().unwrap(),
            std::env::var("PATH").unwrap()
        );
        command
            .args(["-c", script])
            .env("PATH", path)
            .env("CHECKOUT", project::root());
        Ran::of(
            command
                .env_remove("DESTDIR")
                .env_remove("CARGO_TARGET_DIR")
                .env("CARGO_TERM_COLOR", "never"),
        )
    }
}

fn files_under(root: &Utf8Path) -> impl Iterator<Item = String> {
    let entries = walkdir::WalkDir::new(root)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    let entries = entries.filter_entry(|entry| {
        !["target", ".git", "corpus"]
            .iter()
            .any(|name| entry.file_name() == *name)
    });
    let files = entries
        .map(Result::unwrap)
        .filter(|entry| !entry.file_type().is_dir());
    files.map(move |entry| {
        entry
            .path()
            .strip_prefix(root)
            .unwrap()
            .to_str()
            .unwrap()
            .to_owned()
    })
}

impl Ran {
    fn of(command: &mut Command) -> Self {
        let outcome = process::capture(command, 1200).unwrap();
        assert!(
            !outcome.stderr.contains("panicked at"),
            "{}",
            outcome.stderr
        );
        Self {
            status: outcome.status.expect("it crashed or ran out of time"),
            stdout: String::from_utf8_lossy(&outcome.stdout).into_owned(),
            stderr: outcome.stderr,
        }
    }

    /// Asserts success, and gives standard output.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 0, "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    /// Asserts the exit status, and a phrase of standard error.
    #[track_caller]
    pub fn ends(self, status: i64, phrase: &str) -> Self {
        assert_eq!(self.status, status, "{}", self.stderr);
        assert!(
            self.stderr.contains(phrase),
            "no `{phrase}` in: {}",
            self.stderr
        );
        self
    }
}
