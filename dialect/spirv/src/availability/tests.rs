//! The grammar's tables agree with the enums, and targets answer as the grammar says.

use tessir_engine::{Context, Type};

use super::*;
use crate::Capability::*;
use crate::types::{ArrayType, PointerType, StructType};
use crate::{MemoryAccess, StorageClass, grammar, opcode};

#[test]
fn every_instruction_is_found_by_its_opcode() {
    for entry in grammar::instructions() {
        assert_eq!(grammar::instruction(entry.opcode).map(|found| found.name), Some(entry.name));
        of_instruction(entry.opcode, &mut |_| {});
    }
    assert_eq!(grammar::instruction(opcode::gl::FMax).unwrap().name, "FMax");
    assert!([9, 0xffff, opcode::GL, u32::MAX].iter().all(|&it| grammar::instruction(it).is_none()));
}

#[test]
fn every_enum_has_the_values_of_its_kind() {
    for (kind, def) in Kind::all().filter_map(|kind| Some((kind, kind.info().def?))) {
        assert_eq!(Kind::of(def), Some(kind));
        assert_eq!(def.cases.len(), kind.info().enumerants.len());
        assert!(def.cases.iter().all(|case| kind.enumerant(case.1).is_some()), "{kind:?}");
    }
}

#[test]
fn a_set_has_room_for_every_feature() {
    fn fill<F: Feature + Default>() {
        let all = F::DEF.cases.iter().map(|case| F::from_bits(case.1).unwrap());
        assert!(all.clone().enumerate().all(|(position, it)| it.position() == position));
        assert_eq!(all.collect::<FeatureSet<F>>().iter().count(), F::DEF.cases.len());
    }
    fill::<Capability>();
    fill::<Extension>();
}

#[test]
fn a_version_needs_no_extension_for_what_it_has() {
    let enumerants =
        Kind::all().flat_map(|kind| kind.info().enumerants).map(|it| (it.name, it.needs));
    for (name, needs) in grammar::instructions().map(|it| (it.name, it.needs)).chain(enumerants) {
        let Some(first) = needs.since else { continue };
        let target = TargetEnv::new(first, needs.capabilities, &[]);
        of_needs(needs, &mut |requirement| assert!(target.meets(requirement), "{name}"));
    }
}

#[test]
fn a_target_has_what_its_capabilities_and_version_imply() {
    let target = TargetEnv::new(Version::V1_5, &[GeometryPointSize, VulkanMemoryModel], &[]);
    assert!(target.has(Matrix) && !target.has(Kernel));
    assert!(
        target.allows_instruction(opcode::gl::Sqrt) && !target.allows_instruction(opcode::cl::sqrt)
    );
    assert!(target.allows_enum(MemoryAccess::ALIGNED | MemoryAccess::NON_PRIVATE_POINTER));
    assert!(!TargetEnv::default().allows_enum(MemoryAccess::NON_PRIVATE_POINTER));
    assert!(!TargetEnv::default().allows_enum(StorageClass::StorageBuffer));
}

#[test]
fn a_type_that_is_huge_as_a_tree_is_visited_once() {
    let mut cx = Context::new();
    cx.register(&crate::DIALECT);
    let pair =
        |part, _| ArrayType::new(&cx, StructType::new(&cx, &[part, part]).ty(), 2, None).ty();
    let huge = (0..200).fold(Type::F16, pair);
    let target = TargetEnv::new(Version::V1_3, &[Shader, StorageBuffer16BitAccess], &[]);
    let allows = |storage| target.allows_type(&cx, PointerType::new(&cx, huge, storage).ty(), None);
    assert!(allows(StorageClass::StorageBuffer) && !allows(StorageClass::Private));
}
