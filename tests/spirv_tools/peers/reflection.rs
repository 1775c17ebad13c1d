//! Reflection agrees with `spirv-cross --reflect`.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};
use tessir::spirv_tools::reflect::*;

use super::{khronos, shaders, words};

/// The lists of `spirv-cross`, and the descriptors that each holds.
const LISTS: [(&str, &[DescriptorType]); 8] = {
    use DescriptorType::*;
    [
        ("ubos", &[UniformBuffer]),
        ("ssbos", &[StorageBuffer]),
        ("textures", &[CombinedImageSampler]),
        ("separate_images", &[SampledImage, UniformTexelBuffer]),
        ("separate_samplers", &[Sampler]),
        ("images", &[StorageImage, StorageTexelBuffer]),
        ("subpass_inputs", &[InputAttachment]),
        ("acceleration_structures", &[AccelerationStructure]),
    ]
};

/// A line for each binding, location, offset, stride and constant.
type Facts = BTreeSet<String>;

#[test]
#[ignore = "needs glslang and spirv-cross"]
fn bindings_offsets_and_locations_are_those_of_spirv_cross() {
    let (shaders, mut compared, mut failures) = (shaders(), 0, Vec::new());
    for (name, binary) in &shaders {
        let ours = reflect(&words(binary)).expect(name);
        // It gives up on some types, such as cooperative matrices.
        let theirs =
            khronos("spirv-cross", &["in", "--reflect", "--output", "out"], &[("in", binary)]);
        if let Ok(theirs) = theirs {
            let theirs = their_facts(&serde_json::from_slice(&theirs).unwrap());
            let ours = our_facts(&ours, &theirs);
            if ours != theirs {
                failures.push(format!(
                    "{name}: only we have {:?}, and they {:?}",
                    &ours - &theirs,
                    &theirs - &ours
                ));
            }
            compared += 1;
        }
    }
    println!("compared {compared} of {}", shaders.len());
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(2 * compared > shaders.len(), "spirv-cross reads only {compared} of {}", shaders.len());
}

fn our_facts(all: &Reflection, theirs: &Facts) -> Facts {
    let mut facts = Facts::new();
    for set in &all.descriptor_sets {
        for it in &set.resources {
            let is_sampled = matches!(it.ty.element, Element::SampledImage(_));
            let holds = |list: &&(_, &[_])| list.1.contains(&it.descriptor_type);
            let list = if is_sampled { "textures" } else { LISTS.iter().find(holds).unwrap().0 };
            let at = format!("{list} {} {}", set.set, json!(it.binding));
            // From SPIR-V 1.4 on, it leaves out what the entry point does not list.
            if it.users.stages.is_empty() && !theirs.contains(&at) {
                println!("only we have the unused {at}");
                continue;
            }
            our_members(all, &it.ty, &at, &mut facts);
            facts.insert(at);
        }
    }
    for it in &all.push_constants {
        our_members(all, &it.ty, "push_constants", &mut facts);
    }
    // It describes only the first entry point.
    for entry_point in all.entry_points.iter().take(1) {
        for (list, variables) in
            [("inputs", &entry_point.inputs), ("outputs", &entry_point.outputs)]
        {
            facts.extend(
                variables.iter().filter_map(|it| Some(format!("{list} {}", it.slot.location?))),
            );
        }
    }
    facts.extend(all.specialization_constants.iter().map(|it| format!("constant {}", it.id)));
    facts
}

fn our_members(all: &Reflection, ty: &Type, at: &str, facts: &mut Facts) {
    for (position, it) in all.struct_of(ty).iter().flat_map(|it| &it.members).enumerate() {
        let stride = it.ty.arrays.first().and_then(|array| array.stride);
        let at = format!("{at}.{position}");
        facts.insert(format!(
            "{at} {}",
            json!([it.offset, stride, it.matrix_stride, it.is_row_major])
        ));
        our_members(all, &it.ty, &at, facts);
    }
}

fn items(list: &Json) -> impl Iterator<Item = &Json> {
    list.as_array().into_iter().flatten()
}

fn their_facts(all: &Json) -> Facts {
    let mut facts = Facts::new();
    for (list, _) in LISTS {
        for it in items(&all[list]) {
            let at = format!("{list} {} {}", it["set"].as_u64().unwrap_or(0), it["binding"]);
            their_members(all, it, &at, &mut facts);
            facts.insert(at);
        }
    }
    for it in items(&all["push_constants"]) {
        their_members(all, it, "push_constants", &mut facts);
    }
    for list in ["inputs", "outputs"] {
        facts.extend(
            items(&all[list]).filter_map(|it| Some(format!("{list} {}", it.get("location")?))),
        );
    }
    facts
        .extend(items(&all["specialization_constants"]).map(|it| format!("constant {}", it["id"])));
    facts
}

fn their_members(all: &Json, of: &Json, at: &str, facts: &mut Facts) {
    if of["physical_pointer"] == true {
        return;
    }
    for (position, it) in items(&all["types"][of["type"].as_str().unwrap()]["members"]).enumerate()
    {
        // It also gives the stride of a pointer, which is no part of the block's layout.
        let stride = it.get("array").map(|_| &it["array_stride"]);
        let layout = json!([it["offset"], stride, it["matrix_stride"], it["row_major"] == true]);
        let at = format!("{at}.{position}");
        facts.insert(format!("{at} {layout}"));
        their_members(all, it, &at, facts);
    }
}
