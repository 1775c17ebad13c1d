//! Source lines in the binary.

use hashbrown::HashSet;
use tessir_dialect::spirv;
use tessir_engine::{Attr, Ir, LocationKind};

/// The attribute of a `spirv.module` that lists the files whose locations are written.
const FILES: &str = "tessir.strings";

/// Has the locations of all that is in `module` written to its binary.
pub(super) fn keep_source_lines(ir: &mut Ir, module: spirv::Module) {
    let (mut files, mut known, mut seen) = (Vec::new(), HashSet::new(), HashSet::new());
    let mut pending = Vec::new();
    for op in module.walk(ir) {
        pending.push(op.location(ir));
        while let Some(location) = pending.pop() {
            match location.kind(ir) {
                LocationKind::File { file, .. } | LocationKind::Range { file, .. } => {
                    if known.insert(file) {
                        files.push(file);
                    }
                }
                _ if !seen.insert(location) => {}
                LocationKind::CallSite { callee, caller } => pending.extend([caller, callee]),
                LocationKind::Name { child, .. } => pending.push(child),
                LocationKind::Fused { parts, .. } => pending.extend(parts.iter().rev()),
                LocationKind::Unknown => {}
            }
        }
    }
    let files = Attr::array(ir, &files);
    ir.set_attr(module, FILES, files);
}
