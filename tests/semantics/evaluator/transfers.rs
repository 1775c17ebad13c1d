//! The vector ops that read and write memrefs and tensors, whose shapes are static.

use tessir::{Op, Value};

use super::control::{Outcome, decided};
use super::vectors::{Array, Masking, points};
use super::{Machine, Undefined};

/// What becomes of one lane.
#[derive(Clone, Copy)]
enum Place {
    /// It is the base's element with this row-major index.
    At(usize),
    /// The op's own mask or a bound turns it off.
    Off,
    /// The mask around the op turns it off.
    Masked,
}

impl Machine<'_> {
    /// The positions of the operands in the group `name`.
    fn group(&self, op: Op, name: &str) -> std::ops::Range<usize> {
        let group = op.def(self.ir).operand_group(name);
        group.map_or(0..0, |it| op.operand_group(self.ir, it).positions())
    }

    pub(super) fn access(&mut self, op: Op, inputs: &[Array], masking: Masking) -> Outcome {
        let (ir, single) = (self.ir, |name| self.group(op, name).next());
        let (base, stored) = (single("base").unwrap(), single("value"));
        let otherwise = single("padding").or(single("pass_thru")).map(|at| &inputs[at].lanes);
        let vector = stored.map_or_else(|| op.result(ir, 0), |at| op.operand(ir, at));
        let places = self.places(op, vector, inputs, masking.mask.as_ref())?;
        let buffer = match op.operand(ir, base).ty(ir).is_tensor(ir) {
            true => self.allocate(inputs[base].lanes.clone()),
            false => inputs[base].lanes[0],
        };
        let elements = &mut self.heap[buffer.unwrap() as usize];
        if let Some(stored) = stored {
            for (place, &lane) in places.into_iter().zip(&inputs[stored].lanes) {
                if let Place::At(at) = place {
                    *elements.get_mut(at).ok_or(Undefined)? = lane;
                }
            }
            return Ok(vec![buffer; op.results(ir).len()]);
        }
        let lanes =
            places.into_iter().enumerate().map(|(lane, place)| match (place, &masking.passthru) {
                (Place::At(at), _) => elements.get(at).copied().ok_or(Undefined),
                (Place::Masked, Some(passthru)) => Ok(passthru.lanes[lane]),
                _ => Ok(otherwise.and_then(|it| it[lane % it.len()])),
            });
        let lanes = lanes.collect::<Result<_, _>>()?;
        Ok(vec![self.allocate(lanes)])
    }

    fn places(
        &self,
        op: Op,
        vector: Value,
        inputs: &[Array],
        outer: Option<&Array>,
    ) -> Result<Vec<Place>, Undefined> {
        let (ir, single) = (self.ir, |name| self.group(op, name).next());
        let (base, shape) = (op.operand(ir, single("base").unwrap()), self.shape(vector));
        let signed = |at: usize, lane: usize| {
            Ok(self.scalar(op.operand(ir, at)).signed(decided(inputs[at].lanes[lane])?))
        };
        let start: Vec<i128> =
            self.group(op, "indices").map(|at| signed(at, 0)).collect::<Result<_, _>>()?;
        let sizes = Vec::from_iter(self.shape(base).into_iter().map(|it| it as i128));
        let flat = |indices: &[i128]| {
            indices.iter().zip(&sizes).fold(0, |flat, (at, size)| flat * size + at)
        };
        let whole_lanes = base.ty(ir).element_or_self(ir).element_count(ir);

        let map = op.attr(ir, "permutation_map").map(|it| it.as_affine_map(ir).unwrap());
        let dims: Vec<_> = match map {
            Some(map) => map.results().map(|it| it.as_dim().map(|dim| dim as usize)).collect(),
            None => {
                (0..shape.len()).map(|at| (at + start.len()).checked_sub(shape.len())).collect()
            }
        };
        let in_bounds = op.attr(ir, "in_bounds").map(|it| it.as_array(ir).unwrap());
        let is_tested = |dim| {
            let at = dims.iter().position(|&it| it == Some(dim));
            at.zip(in_bounds).is_some_and(|(at, flags)| flags[at].as_bool() == Some(false))
        };

        let (mut places, mut set_so_far) = (Vec::new(), 0);
        for (lane, point) in points(&shape).into_iter().enumerate() {
            // A transfer's mask goes along the dimensions of the base.
            let steps = Vec::from_iter(
                (0..start.len())
                    .map(|dim| Some(point[dims.iter().position(|&it| it == Some(dim))?])),
            );
            let mut in_mask =
                if map.is_some() { steps.iter().flatten().copied().collect() } else { point };
            in_mask.resize(in_mask.len().max(1), 0);
            let is_off =
                |mask: Option<&Array>| Ok(mask.map_or(Ok(1), |it| decided(it.at(&in_mask)))? == 0);
            let indices = Vec::from_iter(
                start.iter().zip(steps).map(|(start, step)| start + step.unwrap_or(0) as i128),
            );
            let outside = Vec::from_iter(
                (0..start.len()).filter(|&dim| !(0..sizes[dim]).contains(&indices[dim])),
            );
            places.push(if is_off(outer)? {
                Place::Masked
            } else if is_off(single("mask").map(|at| &inputs[at]))?
                || outside.iter().any(|&dim| is_tested(dim))
            {
                Place::Off
            } else if let Some(offsets) = single("offsets") {
                Place::At((flat(&start) + signed(offsets, lane)?) as usize)
            } else if ["vector.expandload", "vector.compressstore"].contains(&op.def(ir).name) {
                set_so_far += 1;
                Place::At(flat(&start) as usize + set_so_far - 1)
            } else if let Some(count) = whole_lanes {
                Place::At(flat(&start) as usize * count as usize + lane)
            } else if map.is_none() || outside.is_empty() {
                Place::At(flat(&indices) as usize)
            } else {
                return Err(Undefined);
            });
        }
        Ok(places)
    }
}
