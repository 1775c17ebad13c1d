//! Tensors. Each is a packed buffer of its own that nothing writes once it is made.

use tessir::dialect::tensor::{Concat, ExpandShape, ExtractSlice, InsertSlice, Pad};
use tessir::dialect::views::{Slice, kept_dims};
use tessir::dialect::{scf, tensor};
use tessir::{DYNAMIC, Op, Region, Value};

use super::affine::{datum, points};
use super::control::{Outcome, decided};
use super::views::{Layout, require};
use super::{Datum, Instruction, Machine, Undefined};

/// The sizes of a tensor or a buffer, and its elements in row-major order.
#[derive(Clone, PartialEq, Debug)]
pub struct Elements {
    pub sizes: Vec<i64>,
    pub data: Vec<Datum>,
}

impl Machine<'_> {
    /// Calls `name`, whose first argument is the index 0, and whose other arguments and results
    /// are tensors or buffers.
    pub fn call_on(
        &mut self,
        name: &[u8],
        inputs: &[Elements],
    ) -> Result<Vec<Elements>, Undefined> {
        let (ir, body) = (self.ir, self.symbol(name).region(self.ir, 0));
        let mut arguments = vec![Some(0)];
        for (argument, input) in body.arguments(ir).skip(1).zip(inputs) {
            let layout = self.store(input.clone());
            arguments.push(match argument.ty(ir).is_memref(ir) {
                true => self.define(argument, layout)?,
                false => self.tensor(argument, layout)?,
            });
        }
        self.region(body, arguments)?;
        let exit = body.last_block(ir).unwrap().terminator(ir).unwrap();
        exit.operands(ir).map(|result| self.read(&self.layout(result)?)).collect()
    }

    fn read(&mut self, layout: &Layout) -> Result<Elements, Undefined> {
        let data = layout.indices().into_iter().map(|it| self.at(layout, &it).copied());
        Ok(Elements { data: data.collect::<Result<_, _>>()?, sizes: layout.sizes.clone() })
    }

    fn store(&mut self, Elements { sizes, data }: Elements) -> Layout {
        assert_eq!(sizes.iter().product::<i64>(), data.len() as i64);
        self.allocate(data);
        Layout::packed(self.heap.len() - 1, sizes)
    }

    fn filled(&mut self, sizes: Vec<i64>, element: Datum) -> Layout {
        self.store(Elements { data: vec![element; sizes.iter().product::<i64>() as usize], sizes })
    }

    /// A packed copy, which can be written until it becomes a [tensor](Self::tensor).
    pub(super) fn duplicate(&mut self, layout: &Layout) -> Result<Layout, Undefined> {
        let elements = self.read(layout)?;
        Ok(self.store(elements))
    }

    /// Makes a new buffer the tensor `value`, whose type must tell the truth.
    pub(super) fn tensor(&mut self, value: Value, layout: Layout) -> Result<Datum, Undefined> {
        let (claimed, memory) = (value.ty(self.ir).shape(self.ir).unwrap(), layout.memory);
        require(claimed.iter().zip(&layout.sizes).all(|(&a, &b)| a == DYNAMIC || a == b))?;
        self.layouts.insert(memory, layout);
        Ok(Some(memory as u128))
    }

    pub(super) fn tensor_op(&mut self, op: Op, operands: &[Datum]) -> Outcome {
        let (ir, result) = (self.ir, op.result(self.ir, 0));
        let (name, operand) = (op.def(ir).name, |position| op.operand(ir, position));
        let layout = match name {
            "tensor.dim" => {
                let sizes = self.layout(operand(0))?.sizes;
                return Ok(vec![datum(
                    *sizes.get(decided(operands[1])? as usize).ok_or(Undefined)?,
                )]);
            }
            "tensor.extract" => {
                let indices = self.indices(op.operands(ir).skip(1))?;
                return Ok(vec![*self.element(operand(0), &indices)?]);
            }
            "tensor.empty" => self.filled(self.sizes(result, op.operands(ir))?, None),
            "tensor.splat" => {
                self.filled(self.sizes(result, op.operands(ir).skip(1))?, operands[0])
            }
            "tensor.from_elements" => {
                self.store(Elements { sizes: self.sizes(result, [])?, data: operands.into() })
            }
            "tensor.generate" => {
                self.generate(op.region(ir, 0), self.sizes(result, op.operands(ir))?)?
            }
            "tensor.cast" => self.duplicate(&self.layout(operand(0))?)?,
            "tensor.insert" => {
                let copy = self.duplicate(&self.layout(operand(1))?)?;
                *self.at(&copy, &self.indices(op.operands(ir).skip(2))?)? = operands[0];
                copy
            }
            "tensor.extract_slice" => {
                let (op, whole) = (op.cast::<ExtractSlice>(ir).unwrap(), self.layout(operand(0))?);
                self.duplicate(&whole.slice(self.lists(&op.slice(ir))?)?.select(&op.kept_dims(ir)))?
            }
            "tensor.insert_slice" => {
                let copy =
                    self.duplicate(&self.layout(op.cast::<InsertSlice>(ir).unwrap().dest(ir))?)?;
                self.insert_slice(op, &copy)?;
                copy
            }
            "tensor.expand_shape" | "tensor.collapse_shape" => self.reshape(op)?,
            "tensor.pad" => self.pad(op.cast(ir).unwrap())?,
            "tensor.concat" => self.concat(op.cast(ir).unwrap())?,
            _ => panic!("the evaluator does not know {name}"),
        };
        Ok(vec![self.tensor(result, layout)?])
    }

    fn generate(&mut self, body: Region, sizes: Vec<i64>) -> Result<Layout, Undefined> {
        let layout = self.filled(sizes, None);
        for index in layout.indices() {
            *self.at(&layout, &index)? =
                self.region(body, index.iter().map(|&it| datum(it)).collect())?[0];
        }
        Ok(layout)
    }

    /// Writes the source of either kind of insertion into `whole`.
    fn insert_slice(&mut self, op: Op, whole: &Layout) -> Result<(), Undefined> {
        let (source, slice) = (op.operand(self.ir, 0), Slice::of(op, self.ir));
        let (part, place) = (self.layout(source)?, whole.slice(self.lists(&slice)?)?);
        let kept = kept_dims(&place.sizes, &part.sizes, |_, _| true).ok_or(Undefined)?;
        self.copy(&part, &place.select(&kept))
    }

    fn reshape(&mut self, op: Op) -> Result<Layout, Undefined> {
        let (ir, old) = (self.ir, self.read(&self.layout(op.operand(self.ir, 0))?)?);
        let sizes = if let Some(op) = op.cast::<ExpandShape>(ir) {
            let sizes = op.mixed_sizes(ir).into_iter().map(|it| self.number(it));
            let sizes: Vec<_> = sizes.collect::<Result<_, _>>()?;
            let groups = op.groups(ir);
            require(groups.groups().map(|it| sizes[it].iter().product::<i64>()).eq(old.sizes))?;
            sizes
        } else {
            let groups = op.cast::<tensor::CollapseShape>(ir).unwrap().groups(ir);
            groups.groups().map(|it| old.sizes[it].iter().product()).collect()
        };
        Ok(self.store(Elements { sizes, data: old.data }))
    }

    /// Copies all of `part` to `whole`, from `offsets` on.
    fn place(&mut self, part: &Layout, whole: &Layout, offsets: Vec<i64>) -> Result<(), Undefined> {
        let steps = vec![1; offsets.len()];
        self.copy(part, &whole.slice([offsets, part.sizes.clone(), steps])?)
    }

    fn pad(&mut self, op: Pad) -> Result<Layout, Undefined> {
        let (source, amounts) = (self.layout(op.source(self.ir))?, op.amounts(self.ir));
        let [low, high] = amounts.map(|list| list.iter().map(|&it| self.number(it)).collect());
        let (low, high): (Result<Vec<_>, _>, Result<Vec<_>, _>) = (low, high);
        let (low, high) = (low?, high?);
        let sizes = (0..low.len()).map(|dim| low[dim] + source.sizes[dim] + high[dim]).collect();
        let padded = self.generate(op.body(self.ir), sizes)?;
        self.place(&source, &padded, low).map(|()| padded)
    }

    fn concat(&mut self, op: Concat) -> Result<Layout, Undefined> {
        let parts: Vec<_> =
            op.inputs(self.ir).map(|it| self.layout(it)).collect::<Result<_, _>>()?;
        let (dim, mut sizes) = (op.dim(self.ir) as usize, parts[0].sizes.clone());
        sizes[dim] = parts.iter().map(|it| it.sizes[dim]).sum();
        let (mut offsets, whole) = (vec![0; sizes.len()], self.filled(sizes, None));
        for part in parts {
            self.place(&part, &whole, offsets.clone())?;
            offsets[dim] += part.sizes[dim];
        }
        Ok(whole)
    }

    /// Runs a scalar op on each element of its tensors.
    pub(super) fn map_tensors(
        &mut self,
        result: Value,
        scalar: &Instruction,
    ) -> Result<Datum, Undefined> {
        let (ir, op) = (self.ir, result.defining_op(self.ir).unwrap());
        let like = op.operands(ir).find(|it| it.ty(ir).is_tensor(ir)).unwrap();
        let layout = self.filled(self.layout(like)?.sizes, None);
        for index in layout.indices() {
            let element = |it: Value| match it.ty(ir).is_tensor(ir) {
                true => self.element(it, &index).copied(),
                false => Ok(self.values[&it]),
            };
            let operands: Vec<_> = op.operands(ir).map(element).collect::<Result<_, _>>()?;
            *self.at(&layout, &index)? = scalar.run(&operands)?;
        }
        self.tensor(result, layout)
    }

    /// Each thread sees the shared tensors as they were at the start.
    pub(super) fn forall(&mut self, op: scf::Forall) -> Outcome {
        let (ir, body) = (self.ir, op.body(self.ir));
        let bounds =
            |[a, b, c]: scf::Dimension| Ok([self.number(a)?, self.number(b)?, self.number(c)?]);
        let loops: Vec<_> = op.dimensions(ir).map(bounds).collect::<Result<_, _>>()?;
        let shared: Vec<_> = op.shared(ir).map(|it| self.values[&it]).collect();
        let copies = op.shared(ir).map(|it| self.duplicate(&self.layout(it)?));
        let copies: Vec<_> = copies.collect::<Result<_, _>>()?;
        let writes = body.entry(ir).unwrap().terminator(ir).unwrap().region(ir, 0);
        for point in points(&loops) {
            self.region(body, point.into_iter().map(datum).chain(shared.clone()).collect())?;
            for write in writes.ops(ir) {
                let position = body.arguments(ir).position(|it| it == write.operand(ir, 1));
                self.insert_slice(write, &copies[position.unwrap() - loops.len()])?;
            }
        }
        op.results(ir).zip(copies).map(|(result, copy)| self.tensor(result, copy)).collect()
    }
}
