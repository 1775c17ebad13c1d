//! What MLIR 14 and 16 spelled differently. Op declarations know nothing of this.

mod dictionaries;
mod group_ops;
#[cfg(test)]
mod tests;

use tessir_engine::text::Release;

const VECTOR: (&str, &str) = ("vector of", "fixed-length vector of");

pub(super) const RELEASES: &[Release] = &[
    Release {
        number: 16,
        names: &[],
        phrases: &[VECTOR],
        ops: &[group_ops::QUOTED_WITH_ONE_TYPE, group_ops::QUOTED],
        dictionaries: &[],
    },
    Release {
        number: 14,
        names: &[
            ("spv.GLSL.", "spirv.GL."),
            ("spv.OCL.", "spirv.CL."),
            ("spv.", "spirv."),
            ("builtin.func", "func.func"),
        ],
        phrases: &[
            VECTOR,
            (
                "must be a dictionary attribute containing one 32-bit integer elements attribute: 'local_size'",
                "must be an entry point ABI attribute",
            ),
        ],
        ops: &[group_ops::QUOTED_WITH_ONE_TYPE, group_ops::QUOTED, group_ops::BARE],
        dictionaries: &[dictionaries::ENTRY_POINT_ABI, dictionaries::LIMITS],
    },
];
