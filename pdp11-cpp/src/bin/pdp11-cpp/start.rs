//! The entry point with glibc, which goes round Rust's own start-up.
//!
//! That start-up reads `/proc/self/maps` and maps a stack for reporting overflows, which is a large
//! part of a run on one file. Its two other jobs are done here. Other systems keep the usual `main`:
//! it costs less there, and with musl `std::env::args_os` depends on it.

use std::ffi::c_int;
use std::fs::File;
use std::os::fd::AsRawFd;

use nix::sys::signal::{SigSet, Signal};

// SAFETY: under `no_main`, nothing else in the program has this name.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn main() -> c_int {
    // A write to a closed pipe then fails as any other does, and temporary files are removed.
    _ = SigSet::from(Signal::SIGPIPE).thread_block();
    // A file that was opened later must not take the number of a standard stream that is closed.
    while let Ok(null) = File::options().read(true).write(true).open("/dev/null")
        && null.as_raw_fd() <= 2
    {
        std::mem::forget(null);
    }
    crate::exit_status().into()
}
