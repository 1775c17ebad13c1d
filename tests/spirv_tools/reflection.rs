//! Reflection.

use tessir::dialect::spirv::{BuiltIn, ExecutionModel};
use tessir::spirv_tools::reflect;
use tessir::spirv_tools::reflect::{Count, DescriptorType, Element, Value};

use crate::{LIBRARY, binary, edited};

/// Two stages that share some of their resources.
pub const STAGES: &str = include_str!("modules/stages.spvasm");

#[test]
fn the_tables_show_all_of_the_interface() {
    let tables = reflect(&binary(STAGES)).unwrap().to_string();
    assert_eq!(tables, include_str!("modules/stages.txt"), "\n{tables}");
}

#[test]
fn the_value_has_what_a_pipeline_layout_takes() {
    let all = reflect(&binary(STAGES)).unwrap();
    let size =
        [Count::Specialized { id: Some(7), default: Some(32) }, Count::Fixed(1), Count::Fixed(1)];
    assert_eq!(
        all.entry_points.iter().map(|it| it.workgroup_size).collect::<Vec<_>>(),
        [Some(size), None]
    );
    assert_eq!(all.entry_points[1].inputs[1].slot.built_in, Some(BuiltIn::FragCoord));

    let scene = all.resource(0, 1).unwrap();
    assert_eq!(scene.descriptor_type, DescriptorType::UniformBuffer);
    assert_eq!(scene.users.stages, [ExecutionModel::GLCompute, ExecutionModel::Fragment]);
    let members = &all.struct_of(&scene.ty).unwrap().members;
    assert_eq!(members[1].ty.arrays[0].length, Count::Specialized { id: None, default: Some(64) });

    let images = all.resource(2, 0).unwrap();
    assert!(matches!(images.ty.element, Element::Image(image) if image.is_arrayed));
    assert_eq!((images.ty.count(), images.is_readable, images.is_writable), (None, false, true));
    assert_eq!((all.push_constants[0].offset, all.push_constants[0].size), (16, Some(4)));
    assert_eq!(all.specialization_constants[0].default, Value::Float(-0.5));
}

#[test]
fn a_decoration_group_counts() {
    assert_eq!(reflect(&binary(LIBRARY)).unwrap().structs[0].members[0].offset, Some(0));
}

#[test]
fn a_fault_in_the_interface_is_an_error() {
    let cases = [
        ("%Draw = OpTypeStruct %u32", "", "which is not defined"),
        ("OpTypeRuntimeArray %image", "OpTypeRuntimeArray %images", "nest deeper than 255 levels"),
        (
            "OpTypePointer Uniform %Scene",
            "OpTypePointer Uniform %one",
            "OpConstant is used as a type",
        ),
        ("OpFunctionEnd", "", "OpFunction has no end"),
    ];
    for (old, new, expected) in cases {
        let error = reflect(&binary(&edited(STAGES, old, new))).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
