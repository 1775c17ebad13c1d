//! What is left of `vector` once host code has been unrolled to scalars. A whole vector exists only
//! where it is stored, printed, or passed to a function or a kernel.

use super::{Datum, Host, Step, buffers, print, unsupported};
use crate::run::datum::Element;
use crate::run::view::{View, packed_strides};
use crate::{Op, Result, Shape};

pub fn step_for(name: &str) -> Option<Step> {
    Some(match name {
        "from_elements" => {
            |host, op| host.give(op, Datum::Vector(host.all(op.operands(host.ir)).into()))
        }
        "to_elements" => |host, op| {
            host.set_all(op.results(host.ir), host.operand(op, 0).lanes().to_vec());
            Ok(())
        },
        // These move one element of a memref of vectors.
        "load" => buffers::load,
        "store" => buffers::store,
        "type_cast" => type_cast,
        "print" => print::print,
        _ => return None,
    })
}

fn type_cast(host: &mut Host<'_>, op: Op) -> Result {
    let (ir, view) = (host.ir, host.view(op.operand(host.ir, 0))?);
    let ty = op.result(ir, 0).ty(ir);
    let (element, sizes) = (
        Element::of(ir, ty.element_or_self(ir))?,
        Shape::from(ty.shape(ir).ok_or_else(unsupported)?),
    );
    let is_padded = |it: Element| it.bits != it.scalar_bits * it.lanes.unwrap_or(1);
    if is_padded(element) || is_padded(view.element) || view.offset != 0 {
        return Err(unsupported());
    }
    let strides = packed_strides(&sizes);
    host.give(op, View { element, sizes, strides, ..View::clone(&view) })
}
