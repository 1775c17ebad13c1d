//! The linker.

use tessir::dialect::spirv::binary::Environment;
use tessir::spirv_tools::{LinkInput, LinkOptions, link, reflect};

use crate::{LIBRARY, PROGRAM, binary, edited, listing};

const HEAD: &str = "OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450";

/// Links `texts`, which are called a, b and so on.
pub fn linked(texts: &[&str], options: LinkOptions) -> Result<Vec<u32>, String> {
    let binaries: Vec<_> = texts.iter().map(|text| binary(text)).collect();
    let inputs =
        binaries.iter().zip(["a", "b", "c"]).map(|(words, name)| LinkInput { name, words });
    link(&inputs.collect::<Vec<_>>(), &options).map_err(|error| error.to_string())
}

fn library() -> LinkOptions {
    LinkOptions { create_library: true, ..Default::default() }
}

fn error(texts: &[&str]) -> String {
    linked(texts, Default::default()).unwrap_err()
}

/// A compute shader whose size is a constant of this kind that is the built-in `WorkgroupSize`.
fn sized(name: &str, kind: &str, size: u32) -> String {
    format!(
        r#"; Version: 1.0
        {HEAD} OpEntryPoint GLCompute %main "{name}"  OpExecutionMode %main LocalSize {size} 1 1
        OpDecorate %size BuiltIn WorkgroupSize
        %void = OpTypeVoid  %type = OpTypeFunction %void  %u32 = OpTypeInt 32 0  %v = OpTypeVector %u32 3
        %one = OpConstant %u32 1  %x = Op{kind} %u32 {size}  %size = Op{kind}Composite %v %x %one %one
        %main = OpFunction %void None %type  %entry = OpLabel  OpReturn  OpFunctionEnd"#
    )
}

#[test]
fn imports_resolve_and_declarations_are_shared_in_either_order() {
    let options =
        LinkOptions { validate: Some(Environment::Vulkan1_2.into()), ..Default::default() };
    for texts in [[PROGRAM, LIBRARY], [LIBRARY, PROGRAM]] {
        let words = linked(&texts, options).unwrap();
        let text = listing(&words);
        let counts = [
            "Linkage",
            "argument",
            "OpTypeInt",
            "OpTypeStruct",
            "Import",
            "BuiltIn",
            "OpFunction ",
        ];
        assert_eq!(counts.map(|it| text.matches(it).count()), [0, 0, 1, 1, 1, 1, 2], "{text}");
        assert_eq!(words[3] as usize, 1 + text.matches(" = ").count());
        assert_eq!(reflect(&words).unwrap().resource(0, 0).unwrap().users.entry_points, [0]);
    }
}

#[test]
fn a_library_keeps_its_exports_and_links_again() {
    let words = linked(&[LIBRARY], library()).unwrap();
    let text = format!("; Version: 1.4\n{}", listing(&words));
    assert_eq!(text.matches("Export").count(), 2);
    assert_eq!(linked(&[PROGRAM, &text], library()), linked(&[PROGRAM, LIBRARY], library()));
    assert!(error(&[LIBRARY]).ends_with("a library needs --create-library"));
}

#[test]
fn a_partial_link_keeps_one_import_of_each_name() {
    let other = edited(PROGRAM, r#"%main "main""#, r#"%main "other""#);
    let options = LinkOptions { allow_partial_linkage: true, ..Default::default() };
    let text = listing(&linked(&[PROGRAM, &other], options).unwrap());
    assert_eq!(text.matches("\" Import").count(), 2, "{text}");
}

#[test]
fn a_repeatable_definition_is_kept_once() {
    let once = edited(LIBRARY, "Export", "LinkOnceODR");
    let once = edited(&once, "%glsl =", "OpExtension \"SPV_KHR_linkonce_odr\" %glsl =");
    for texts in [[PROGRAM, &once, &once], [&once, LIBRARY, PROGRAM]] {
        let text = listing(&linked(&texts, Default::default()).unwrap());
        assert_eq!(text.matches("OpIMul").count(), 1, "{text}");
    }
}

#[test]
fn all_that_is_missing_or_clashes_is_named() {
    let missing = error(&[PROGRAM]);
    for name in ["scale", "factor"] {
        assert!(
            missing.contains(&format!("'{name}' is imported, but no input exports it")),
            "{missing}"
        );
    }
    let twice = error(&[PROGRAM, LIBRARY, LIBRARY]);
    assert!(twice.starts_with("c:0:0: error: ") && twice.contains("\nb:0:0: note: "), "{twice}");

    let cases = [
        (twice, "'scale' is exported twice"),
        (error(&[PROGRAM, LIBRARY, PROGRAM]), "two entry points of one stage are called 'main'"),
        (
            error(&[
                PROGRAM,
                &edited(LIBRARY, "OpTypeFunction %u32 %u32", "OpTypeFunction %u32 %u32x3"),
            ]),
            "'scale' has two types: fn(u32) -> u32 here, and fn(vec3<u32>) -> u32 there",
        ),
        (
            error(&[PROGRAM, &edited(LIBRARY, "Logical GLSL450", "Logical Simple")]),
            "the memory models differ: Logical Simple here, and Logical GLSL450 there",
        ),
        (error(&[PROGRAM, &edited(LIBRARY, "1.4", "1.5")]), "this is SPIR-V 1.5, but 'a' is 1.4"),
        (error(&[PROGRAM, &edited(LIBRARY, "OpFunctionEnd", "")]), "OpFunction has no end"),
        (error(&[PROGRAM, &edited(LIBRARY, "%by =", "%word =")]), "defined a second time"),
        (error(&[PROGRAM, &edited(LIBRARY, "OpIMul", "OpFMul")]), "b:0:0: error: at word"),
        (error(&[]), "nothing to link"),
    ];
    for (error, expected) in cases {
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn the_highest_version_can_be_used() {
    let options = LinkOptions { use_highest_version: true, ..Default::default() };
    assert_eq!(linked(&[PROGRAM, &edited(LIBRARY, "1.4", "1.5")], options).unwrap()[1], 0x1_0500);
}

#[test]
fn types_with_other_layouts_or_names_stay_apart() {
    let structs = |program: &str, library: &str| {
        listing(&linked(&[program, library], Default::default()).unwrap())
            .matches("OpTypeStruct")
            .count()
    };
    assert_eq!(structs(PROGRAM, &edited(LIBRARY, "ArrayStride 4", "ArrayStride 16")), 2);
    assert_eq!(structs(PROGRAM, &edited(LIBRARY, "OpName", "OpName %block \"Inputs\" OpName")), 2);
}

#[test]
fn recursive_types_match_whatever_their_names() {
    let module = |name: &str, offset: u32, linkage: &str| {
        format!(
            r#"OpCapability Shader  OpCapability Linkage  OpCapability PhysicalStorageBufferAddresses
            OpMemoryModel PhysicalStorageBuffer64 GLSL450  OpName %node "{name}"
            OpDecorate %head LinkageAttributes "head" {linkage}  OpDecorate %head AliasedPointer
            OpDecorate %node Block  OpMemberDecorate %node 0 Offset {offset}
            OpTypeForwardPointer %next PhysicalStorageBuffer  %node = OpTypeStruct %next
            %next = OpTypePointer PhysicalStorageBuffer %node
            %private = OpTypePointer Private %next  %head = OpVariable %private Private"#
        )
    };
    let export = module("Node", 0, "Export");
    let text = listing(&linked(&[&module("Link", 0, "Import"), &export], library()).unwrap());
    assert_eq!(["OpTypeStruct", "OpTypeForward"].map(|it| text.matches(it).count()), [1, 1]);
    let error = linked(&[&module("Node", 8, "Import"), &export], library()).unwrap_err();
    assert!(error.contains("they differ in a member or a decoration"), "{error}");
}

#[test]
fn a_logical_copy_between_types_that_become_one_is_a_plain_copy() {
    let text = format!(
        "{HEAD} %f32 = OpTypeFloat 32  %a = OpTypeStruct %f32  %b = OpTypeStruct %f32  %type = OpTypeFunction %b %a
        %f = OpFunction %b None %type  %x = OpFunctionParameter %a  %entry = OpLabel
        %y = OpCopyLogical %b %x  OpReturnValue %y  OpFunctionEnd"
    );
    assert!(listing(&linked(&[&text], library()).unwrap()).contains("OpCopyObject"));
}

#[test]
fn each_entry_point_keeps_its_workgroup_size() {
    let sizes = |kind, second| {
        let words = linked(&[&sized("a", kind, 8), &sized("b", kind, second)], Default::default())?;
        let entry_points = reflect(&words).unwrap().entry_points.into_iter();
        Ok::<Vec<_>, String>(entry_points.filter_map(|it| it.workgroup_size?[0].value()).collect())
    };
    assert_eq!(sizes("Constant", 64), Ok(vec![8, 64]));
    assert_eq!(sizes("SpecConstant", 8), Ok(vec![8, 8]));
    assert!(
        sizes("SpecConstant", 64).unwrap_err().contains("the WorkgroupSize of 'a' would also be")
    );
}
