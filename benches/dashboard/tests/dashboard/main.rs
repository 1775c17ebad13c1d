//! The dashboard as a user runs it. Shell scripts stand in for the tools.

#[cfg(unix)]
mod browser;
#[cfg(unix)]
mod history;
#[cfg(unix)]
mod measure;
#[cfg(unix)]
mod real;
#[cfg(unix)]
mod sandbox;

#[test]
#[cfg(not(unix))]
#[ignore = "needs a Unix shell"]
fn dashboard() {
    panic!("these tests need a Unix shell");
}
