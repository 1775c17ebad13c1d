//! Reading what Tessir's own serializer never writes.

use tessir::Enum;
use tessir::dialect::spirv::binary::DeserializeOptions;
use tessir::dialect::spirv::binary::words::MAGIC;
use tessir::dialect::spirv::{Capability, Decoration, StorageClass, opcode};

use super::*;

/// A library of these instructions, each an opcode and its operands. Its bound is the highest.
pub fn assemble(instructions: &[&[u32]]) -> Vec<u32> {
    let start: [&[u32]; 3] = [
        &[opcode::Capability, Capability::Shader.bits()],
        &[opcode::Capability, Capability::Linkage.bits()],
        &[opcode::MemoryModel, 0, 1],
    ];
    let mut words = vec![MAGIC, 0x0001_0400, 0, u32::MAX, 0];
    for instruction in start.iter().chain(instructions) {
        words.push((instruction.len() as u32) << 16 | instruction[0]);
        words.extend(&instruction[1..]);
    }
    words
}

#[test]
fn either_byte_order_is_read() {
    for sample in samples() {
        let swapped: Vec<_> = sample.iter().map(|word| word.swap_bytes()).collect();
        assert_eq!(print(&read(&swapped).unwrap()), print(&read(&sample).unwrap()));
    }
}

#[test]
fn groups_decorate_and_equal_structs_stay_apart() {
    let (private, far) = (StorageClass::Private.bits(), 4_000_000_000);
    let binary = assemble(&[
        &[opcode::Decorate, 1, Decoration::RelaxedPrecision.bits()],
        &[opcode::DecorationGroup, 1],
        &[opcode::GroupDecorate, 1, 7, far],
        &[opcode::GroupMemberDecorate, 1, 3, 0, 4, 0],
        &[opcode::TypeFloat, 2, 32],
        &[opcode::TypeStruct, 3, 2],
        &[opcode::TypeStruct, 4, 2],
        &[opcode::TypePointer, 5, private, 3],
        &[opcode::TypePointer, 6, private, 4],
        &[opcode::Variable, 5, 7, private],
        &[opcode::Variable, 6, far, private],
    ]);
    let text = print(&read(&binary).unwrap());
    assert!(text.contains(
        "@spirv_var_7 {relaxed_precision} : !spirv.ptr<!spirv.struct<(f32 [RelaxedPrecision])>"
    ));
    assert!(text.contains(
        "{relaxed_precision} : !spirv.ptr<!spirv.struct<spirv_struct_4, (f32 [RelaxedPrecision])>"
    ));
}

#[test]
fn a_phi_keeps_its_decoration_and_dead_code_goes() {
    let binary = assemble(&[
        &[opcode::Decorate, 8, Decoration::NonUniform.bits()],
        &[opcode::TypeInt, 1, 32, 0],
        &[opcode::TypeFunction, 2, 1, 1],
        &[opcode::Function, 1, 3, 0, 2],
        &[opcode::FunctionParameter, 1, 4],
        &[opcode::Label, 5],
        &[opcode::Branch, 7],
        &[opcode::Label, 6],
        &[opcode::Not, 1, 9, 4],
        &[opcode::Branch, 7],
        &[opcode::Label, 7],
        &[opcode::Phi, 1, 8, 4, 5, 9, 6],
        &[opcode::ReturnValue, 8],
        &[opcode::FunctionEnd],
    ]);
    let text = print(&read(&binary).unwrap());
    assert!(
        text.contains("%1 = spirv.OpCopyObject(%0) {non_uniform}") && !text.contains("spirv.Not"),
        "{text}"
    );
}

#[test]
fn a_stride_that_nothing_uses_leaves_a_plain_pointer() {
    let binary = assemble(&[
        &[opcode::Decorate, 2, Decoration::ArrayStride.bits(), 4],
        &[opcode::TypeFloat, 1, 32],
        &[opcode::TypePointer, 2, StorageClass::StorageBuffer.bits(), 1],
        &[opcode::TypeFunction, 3, 1, 2],
        &[opcode::Function, 1, 4, 0, 3],
        &[opcode::FunctionParameter, 2, 5],
        &[opcode::Label, 6],
        &[opcode::Load, 1, 7, 5],
        &[opcode::ReturnValue, 7],
        &[opcode::FunctionEnd],
    ]);
    assert!(print(&read(&binary).unwrap()).contains(r#"spirv.Load "StorageBuffer""#));
}

#[test]
fn one_context_reads_structs_of_one_name() {
    let cx = tessir::context();
    for member in ["f32", "i32", "f32"] {
        let text = library(&format!(
            "spirv.GlobalVariable @v : !spirv.ptr<!spirv.struct<S, ({member})>, Private>"
        ));
        let words = write(&parse(&text));
        let module = binary::deserialize(&cx, &bytes_of(&words), &Default::default()).unwrap();
        assert_eq!(write(&module), words);
    }
}

#[test]
fn without_regions_merge_information_stays() {
    let options = DeserializeOptions { structurize: false, ..DeserializeOptions::default() };
    for sample in samples() {
        let module = binary::deserialize(&tessir::context(), &bytes_of(&sample), &options).unwrap();
        assert!(!print(&module).contains("spirv.mlir.merge "));
        write(&module);
    }
}
