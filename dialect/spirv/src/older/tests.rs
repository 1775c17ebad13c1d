use tessir_engine::{Context, Module};

/// The release that is noted for many functions, of which one has `op` in it.
fn release_with(op: &str, position: usize) -> Option<u32> {
    let mut cx = Context::new();
    cx.register(&crate::DIALECT);
    let function = |index| {
        let op = if index == position { op } else { "spirv.SNegate %x : i32" };
        format!("spirv.func @f{index}(%x: i32) \"None\" {{\n  %0 = {op}\n  spirv.Return\n}}\n")
    };
    let text: String = (0..5000).map(function).collect();
    let module = Module::parse(&cx, text.as_bytes(), &Default::default()).unwrap();
    module.release.map(|release| release.number)
}

#[test]
fn a_spelling_is_noted_whichever_worker_reads_it() {
    let quoted = r#"spirv.GroupNonUniformIAdd "Subgroup" "Reduce" %x : i32"#;
    for position in [0, 2500, 4999] {
        assert_eq!(release_with("spirv.Not %x : i32", position), None);
        assert_eq!(release_with(quoted, position), Some(16));
        assert_eq!(release_with("spv.Not %x : i32", position), Some(14));
    }
}
