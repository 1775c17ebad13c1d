//! What is linked is valid for `spirv-val`, and runs.

use tessir::spirv_tools::{LinkInput, link, reflect};
use tessir_vulkan::Lavapipe;

use super::{glslang, khronos, words};
use crate::linking::linked;
use crate::{LIBRARY, PROGRAM, bytes};

fn assert_valid(binary: &[u32], environment: &str) {
    khronos("spirv-val", &["--target-env", environment, "in"], &[("in", &bytes(binary))]).unwrap();
}

/// What one workgroup of `entry_point` writes to binding 1, with the numbers from 0 in binding 0.
fn run(binary: &[u32], entry_point: &str) -> Vec<u32> {
    let mut buffers = [(0..8).collect(), vec![0; 8]];
    Lavapipe::open().unwrap().run(binary, entry_point, [1, 1, 1], &mut buffers).unwrap();
    let [_, outputs] = buffers;
    outputs
}

#[test]
#[ignore = "needs SPIRV-Tools and lavapipe"]
fn a_program_runs_with_its_library() {
    let binary = linked(&[PROGRAM, LIBRARY], Default::default()).unwrap();
    assert_valid(&binary, "vulkan1.2");
    assert_eq!(run(&binary, "main"), [10, 11, 22, 33, 0, 0, 0, 0]);
}

#[test]
#[ignore = "needs glslang, SPIRV-Tools and lavapipe"]
fn compiled_shaders_run_as_they_did_apart() {
    for environment in ["vulkan1.0", "vulkan1.2"] {
        let compile = |name: &str, size: u32| {
            let source = format!(
                "#version 450
                layout(local_size_x = {size}) in;
                layout(binding = 0) buffer In {{ uint inputs[]; }};
                layout(binding = 1) buffer Out {{ uint outputs[]; }};
                void main() {{
                  outputs[gl_GlobalInvocationID.x] = inputs[gl_GlobalInvocationID.x] + gl_WorkGroupSize.x;
                }}"
            );
            let flags = ["--target-env", environment, "-e", name, "--source-entrypoint", "main"];
            words(&glslang("in.comp", source.as_bytes(), &flags))
        };
        let (two, three) = (&compile("two", 2), &compile("three", 3));
        let binary =
            link(&[two, three].map(|words| LinkInput { name: "in", words }), &Default::default());
        let binary = binary.unwrap();
        assert_valid(&binary, environment);
        assert_eq!(run(&binary, "two"), [2, 3, 0, 0, 0, 0, 0, 0]);
        assert_eq!(run(&binary, "three"), [3, 4, 5, 0, 0, 0, 0, 0]);
        assert_eq!(reflect(&binary).unwrap().descriptor_sets[0].resources.len(), 2);
    }
}

#[test]
#[ignore = "needs glslang and SPIRV-Tools"]
fn each_shader_links_with_a_copy_of_itself() {
    for (name, original) in super::shaders() {
        if khronos("spirv-val", &["in"], &[("in", &original)]).is_err()
            || reflect(&words(&original)).unwrap().entry_points.is_empty()
        {
            continue;
        }
        let original = &words(&original);
        let (mut copy, mut at) = (original.clone(), 5);
        while at < copy.len() {
            // An entry point gets another first letter.
            if copy[at] as u16 == 15 {
                copy[at + 3] ^= 0x20;
            }
            at += (copy[at] >> 16) as usize;
        }
        let inputs = [original, &copy].map(|words| LinkInput { name: &name, words });
        let binary = link(&inputs, &Default::default()).expect(&name);
        khronos("spirv-val", &["in"], &[("in", &bytes(&binary))]).expect(&name);
        let [before, after] = [original, &binary].map(|words| reflect(words).unwrap());
        assert_eq!(after.entry_points.len(), 2 * before.entry_points.len(), "{name}");
        assert!(after.structs.len() <= before.structs.len(), "{name}");
    }
}
