//! Loads from memrefs that are images.

use tessir_dialect::memref::{self, MemRefType};
use tessir_dialect::spirv;
use tessir_engine::affine::AffineKind;
use tessir_engine::convert::Outcome;
use tessir_engine::{AttrKind, Ir, Type, Value, Values};

use super::element::resize_low_bits;
use crate::lower::{Emit, Lowerer};

/// An element is the first component of a texel.
pub(super) fn lower_fetch(op: memref::Load, rw: &mut Lowerer<'_>) -> Outcome {
    let (memref, coordinates) = (op.memref(rw), coordinates(op, rw)?);
    let (pointer, coordinates) = (rw.converted(memref)?, rw.converted_all(&coordinates)?);
    let sampled = spirv::Load::through(rw, pointer).value(rw);
    let image = spirv::Image::build(rw, sampled).result(rw);
    let coordinate = match coordinates[..] {
        [x] => x,
        _ => {
            let ty = Type::vector(rw, &[coordinates.len() as i64], coordinates[0].ty(rw))?;
            rw.emit::<spirv::CompositeConstruct>(ty, &coordinates)
        }
    };
    let part = rw.state.env.texel_part(rw, op.result(rw).ty(rw));
    let texel = Type::vector(rw, &[4], part)?;
    let texel = rw.emit::<spirv::ImageFetch>(texel, &[image, coordinate]);
    let first =
        spirv::CompositeExtract::try_build(rw, texel, &[0]).expect("a texel has four parts");
    let mut value = first.component(rw);
    if rw.state.env.is_exact_shader() {
        let ty = rw.converted_type(op.result(rw))?;
        value = match ty {
            Type::F16 => rw.emit::<spirv::FConvert>(ty, &[value]),
            _ => resize_low_bits(rw, value, ty),
        };
    }
    rw.replace(op, &[value]);
    Ok(())
}

/// The indices in the order of the layout, with the one that varies fastest first.
fn coordinates(op: memref::Load, ir: &Ir) -> Outcome<Values> {
    let indices = op.indices(ir);
    let layout = MemRefType::of(ir, op.memref(ir).ty(ir)).and_then(|it| it.layout);
    let mut ordered = match layout.map(|layout| *layout.kind(ir)) {
        None => indices.to_vec(),
        Some(AttrKind::AffineMap(map)) if map.is_permutation() => {
            let index = |kind| -> Option<Value> {
                if let AffineKind::Dim(dim) = kind { indices.get(dim as usize) } else { None }
            };
            map.results().filter_map(|result| index(result.kind())).collect()
        }
        Some(_) => return Err("an image's layout can only permute its dimensions".into()),
    };
    ordered.reverse();
    Ok(ordered)
}
