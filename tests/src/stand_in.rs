//! A toolchain of stand-in passes, for machines that have no real one.

use std::sync::LazyLock;

use camino::{Utf8Path, Utf8PathBuf};
use xtask::project::{self, Flavour};

use crate::Sandbox;

/// The unoptimised `cargo-pdp11`. It is in the same directory as the unoptimised `pdp11-cpp`.
pub fn driver() -> &'static Utf8Path {
    static PATH: LazyLock<Utf8PathBuf> =
        LazyLock::new(|| project::build_driver(Flavour::Debug).unwrap());
    &PATH
}

impl Sandbox {
    /// Adds what the manual's recipes for building programs take from their reader: sources in
    /// `guest`, the CMake file under `prefix`, and in `tree` a script that calls `cc` as `mkdep` does.
    pub fn add_recipe_inputs(&self) {
        self.copy_in("fixtures/crates/programs/guest", "guest");
        self.copy_in("build-helper/cmake", "prefix/share/pdp11-cpp");
        self.write("tree/usr/bin/mkdep", "PATH=/nowhere\ncc -M $* >>Makefile\n");
    }

    /// Makes a toolchain in the folder `tree`, whose passes are `src/bin/stand-in.rs`. Its C library
    /// has `sprintf`, and `printf`, which calls `putchar`.
    pub fn add_stand_ins(&self, tree: &str) {
        static PROGRAM: LazyLock<Utf8PathBuf> = LazyLock::new(|| {
            project::build("pdp11-cpp-tests", "--bin=stand-in", Flavour::Debug).unwrap()
        });
        driver();
        // A shell writes the scripts: a file that this process had open could be too busy to run.
        let script = format!(
            r#"set -e; mkdir -p '{tree}'; cd '{tree}'; mkdir -p bin include lib
            for pass in c0 c1 c2 as ld ar ranlib objcopy apsim; do
                printf '#!/bin/sh\nexec "%s" "%s" %s "$@"\n' '{}' "$PWD" $pass >bin/pdp11-$pass
            done
            chmod +x bin/*
            echo '#define BUFSIZ 11' >include/stdio.h
            object() {{ printf "$2" >x.s; bin/pdp11-as -u -o $1 x.s; rm x.s; }}
            object lib/crt0.o '/ own start\n'
            object a.o '_sprintf:\n'
            object b.o '_printf:\njsr pc,_putchar\n'
            bin/pdp11-ar rc lib/libc.a a.o b.o
            rm a.o b.o calls"#,
            *PROGRAM
        );
        self.sh(&script).ok();
    }
}
