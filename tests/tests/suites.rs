//! The recorded cases in `fixtures`, one test each.

use libtest_mimic::{Arguments, Trial};

fn main() -> std::process::ExitCode {
    let cases = xtask::golden::cases("").unwrap().into_iter();
    let trials = cases.map(|case| {
        Trial::test(case.name.clone(), move || {
            Ok(case.check(pdp11_cpp_tests::binary())?)
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}
