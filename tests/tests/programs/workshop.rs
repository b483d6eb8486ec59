//! A directory with sources and a toolchain of stand-ins.

use std::ops::Deref;

use pdp11_build_helper::{Build, Dialect, Toolchain, Universe};
use pdp11_cpp_tests::{Ran, Sandbox};

pub struct Workshop(Sandbox);

impl Workshop {
    /// The toolchain is in `tools`.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Sandbox::with(files);
        sandbox.add_stand_ins("tools");
        Self(sandbox)
    }

    /// Runs a script in which `cc` is `cargo pdp11 cc`.
    pub fn run(&self, script: &str) -> Ran {
        self.sh(&format!(
            "export PDP11_TOOLCHAIN=$PWD/tools; unset MAKEFLAGS CARGO_MAKEFLAGS; \
             cc() {{ cargo-pdp11 cc \"$@\"; }}; {script}"
        ))
    }

    /// A build of these sources into `out`.
    pub fn build(&self, sources: &[&str]) -> Build {
        let mut build = Build::new();
        build
            .universe(Universe::V7)
            .dialect(Dialect::Bsd29)
            .toolchain(Toolchain::at(self.root.join("tools")))
            .out_dir(self.root.join("out"))
            .files(sources.iter().map(|source| self.root.join(source)));
        build
    }

    /// The calls of the passes since this was last asked.
    pub fn calls(&self) -> String {
        self.sh("cat tools/calls; rm -f tools/calls").ok()
    }

    /// The names of those passes alone.
    pub fn passes(&self) -> String {
        let calls = self.calls();
        Vec::from_iter(calls.lines().filter_map(|call| call.split(' ').next())).join(" ")
    }

    /// A file that need not be text.
    #[track_caller]
    pub fn content(&self, path: &str) -> String {
        String::from_utf8_lossy(&std::fs::read(self.root.join(path)).expect(path)).into_owned()
    }
}

impl Deref for Workshop {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.0
    }
}
