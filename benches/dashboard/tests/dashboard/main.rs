//! The dashboard as a user runs it. Shell scripts stand in for the tools.

#![cfg(unix)]

mod browser;
mod history;
mod measure;
mod sandbox;
