//! Checking that a module survives being written and read again, for `--verify-roundtrip`.

use crate::cli::format::{Format, Writer};
use crate::cli::job::Failure;
use crate::text::{ParseOptions, PrintOptions};
use crate::{Error, Module};

/// Fails unless `module`, which is valid, comes back the same from each form that can hold any IR.
pub(super) fn verify(module: &Module) -> Result<(), Failure> {
    let text = |generic, debug_info| {
        let options = PrintOptions::default();
        Writer::Text(PrintOptions { generic, debug_info, assume_verified: true, ..options })
    };
    // Custom syntax leaves out some ops and arguments, and with them their locations.
    through(module, "the custom form", &text(false, false), &text(true, false))?;
    through(module, "the generic form", &text(true, true), &text(true, true))?;
    through(module, "bytecode", &Writer::Bytecode(Default::default()), &text(true, true))
}

/// Compares what `witness` writes for `module` before and after a trip through `writer`.
fn through(module: &Module, form: &str, writer: &Writer, witness: &Writer) -> Result<(), Failure> {
    let failed = |problem: String| {
        let message = format!("the round trip through {form} failed: {problem}");
        Error::new(module, module.root().location(module), message)
    };
    let bytes = written(module, writer)?;
    let options =
        ParseOptions { name: "<roundtrip>".into(), implicit_module: false, ..Default::default() };
    let reread = Format::of(&bytes).read(&module.fresh(), &bytes, &options);
    let mut reread = reread.map_err(|error| failed(error.to_string()))?;
    reread.release = module.release;

    let (before, after) = (written(module, witness)?, written(&reread, witness)?);
    if before == after {
        return Ok(());
    }
    let (before, after) = (String::from_utf8_lossy(&before), String::from_utf8_lossy(&after));
    let (before, after) =
        before.lines().zip(after.lines()).find(|(a, b)| a != b).unwrap_or_default();
    Err(failed(format!("`{}` became `{}`", before.trim(), after.trim())).into())
}

fn written(module: &Module, writer: &Writer) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    writer.write(module, &mut bytes).map(|()| bytes)
}
