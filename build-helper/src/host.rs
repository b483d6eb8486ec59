//! Compiling guest code for the host.

use crate::error::exit;
use crate::{Build, Error};

/// What makes gcc and clang read K&R C as a PDP-11 compiler did, as far as they can.
const FLAGS: [&str; 9] = [
    "-std=gnu89",
    "-fno-builtin",
    "-fcommon",
    "-fwrapv",
    "-fsigned-char",
    "-w",
    // Clang makes errors of these even under `-w`.
    "-Wno-return-type",
    "-Wno-int-conversion",
    "-Wno-incompatible-function-pointer-types",
];

impl Build {
    /// Preprocesses the sources, and gives a [`cc::Build`] that holds the C ones, so that guest
    /// logic can be tested natively. On failure it prints the error and exits.
    ///
    /// It needs gcc or clang. `int`, `long` and pointers have the host's widths, and code that uses
    /// vintage stdio doesn't link, since the host's library has no `_iob`.
    ///
    /// ```no_run
    /// pdp11_build_helper::Build::new().file("guest/cksum.c").host_build().compile("guest");
    /// ```
    pub fn host_build(&self) -> cc::Build {
        self.try_host_build().unwrap_or_else(exit)
    }

    /// As [`host_build`](Self::host_build), but gives the error.
    pub fn try_host_build(&self) -> Result<cc::Build, Error> {
        let mut host = cc::Build::new();
        for (source, output) in self.files.iter().zip(self.try_preprocess()?) {
            if !source
                .extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case("s"))
            {
                host.file(output);
            }
        }
        host.flags(FLAGS).warnings(false);
        if let Some(out_dir) = &self.out_dir {
            host.out_dir(out_dir);
        }
        if let Some(print) = self.cargo_metadata {
            host.cargo_metadata(print);
        }
        // Clang expands its predefined macros even in text that is preprocessed already.
        if host
            .try_get_compiler()
            .is_ok_and(|compiler| compiler.is_like_clang())
        {
            host.flags(
                ["-Ulinux", "-Uunix", "-Ui386"]
                    .into_iter()
                    .flat_map(|flag| ["-Xclang", flag]),
            );
        }
        Ok(host)
    }
}
