//! Files and folders that are closed to the tool, or are another user's.
//!
//! Nothing is closed to root, so under root the tool runs as an ordinary user. Only root can make
//! another user's file, which is known at run time: hence a harness that can ignore a test then.

#[cfg(unix)]
mod unix;

use std::process::ExitCode;

use libtest_mimic::Arguments;
#[cfg(unix)]
use unix::trials;

fn main() -> ExitCode {
    libtest_mimic::run(&Arguments::from_args(), trials()).exit_code()
}

#[cfg(not(unix))]
fn trials() -> Vec<libtest_mimic::Trial> {
    let ignore = || Ok(libtest_mimic::Completion::ignored_with("needs Unix"));
    vec![libtest_mimic::Trial::ignorable_test("access", ignore)]
}
