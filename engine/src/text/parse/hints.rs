//! What is added to the message about a name or a character that is not known.

use crate::context::Context;
use crate::suggestion::suggestion;

/// The dialects that `mlir-opt` has, so that messages can tell one that is lacking from a typo.
pub(super) fn mlir_dialects() -> impl Iterator<Item = &'static str> {
    "acc affine amdgpu amx arith arm_neon arm_sme arm_sve async bufferization builtin cf complex \
     dlti emitc func gpu index irdl linalg llvm math memref ml_program mpi nvgpu nvvm omp pdl \
     pdl_interp ptr quant rocdl scf shape shard smt sparse_tensor spirv tensor test tosa transform \
     ub vector wasmssa x86vector xegpu xevm"
        .split(' ')
}

/// The hint for a dialect that is not registered.
#[cold]
pub(super) fn dialect_hint(cx: &Context, name: &str) -> String {
    if mlir_dialects().any(|known| known == name) {
        return format!("; '{name}' is a dialect of MLIR's that this tool lacks");
    }
    suggestion(name, cx.dialects().iter().map(|dialect| dialect.name))
}

/// The hint for the full name of an op that is not registered.
#[cold]
pub(super) fn op_hint(cx: &Context, name: &str) -> String {
    let prefix = name.split('.').next().unwrap_or_default();
    match cx.dialect(prefix) {
        Some(dialect) => dialect.suggest_op(name),
        None => dialect_hint(cx, prefix),
    }
}

/// The message about the start of `text`. It names what a quoted line would not show.
#[cold]
pub(super) fn unexpected_character(text: &[u8]) -> String {
    let start = &text[..text.len().min(size_of::<char>())];
    let first = start.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    let name = match first {
        Some(visible) if visible.is_ascii_graphic() => return "unexpected character".into(),
        Some('\u{1B}') => "U+001B, which starts a terminal's escape code".into(),
        Some('\u{A0}') => "U+00A0, a no-break space".into(),
        Some('\u{FEFF}') => "U+FEFF, a byte-order mark".into(),
        Some(other) => format!("U+{:04X}", u32::from(other)),
        None => format!("0x{:02X}, which is not UTF-8", start[0]),
    };
    format!("unexpected character {name}")
}
