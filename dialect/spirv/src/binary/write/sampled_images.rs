//! Keeping each `OpSampledImage` in the basic block that uses it.
//!
//! SPIR-V demands that, and the IR does not, so no pass has to know. Where a use has ended up in
//! another block, the instruction is written again.

use tessir_engine::{Op, Result};

use super::encoder::Section;
use super::function::FunctionWriter;
use crate::Merge;

/// The op that has made a sampled image, and the label of the basic block that it was last written in.
#[derive(Clone, Copy)]
pub(super) struct SampledImage {
    op: Op,
    label: u32,
}

impl FunctionWriter<'_> {
    /// Notes that `op` is about to be written in the open basic block.
    #[cold]
    pub(super) fn note_sampled_image(&mut self, op: Op) {
        self.sampled_images
            .insert(op.result(self.ir, 0), SampledImage { op, label: self.flow.label() });
    }

    /// Makes the sampled images that `user` has as operands usable in the open basic block.
    #[cold]
    pub(super) fn sample_here(&mut self, user: Op) -> Result {
        let (ir, label) = (self.ir, self.flow.label());
        for (position, operand) in user.operands(ir).enumerate() {
            let Some(&image) = self.sampled_images.get(&operand) else { continue };
            if let Some(construct) = user.parent(ir).filter(|_| user.is::<Merge>(ir)) {
                self.sampled_images.insert(construct.result(ir, position), image);
            } else if image.label != label {
                let (plan, result) = (self.begin(image.op)?, image.op.result(ir, 0));
                self.straight_op(Section::Blocks, image.op, plan)?;
                self.values.insert(operand, self.values[result]);
                self.sampled_images.insert(operand, SampledImage { label, ..image });
            }
        }
        Ok(())
    }
}
