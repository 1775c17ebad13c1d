//! Reading the headers of functions and graphs.

use hashbrown::HashMap;
use smallvec::SmallVec;
use tessir_engine::interfaces::FunctionLike;
use tessir_engine::{
    Attr, Block, Builder, Enum, InsertPoint, Location, NamedAttr, NamedAttrs, Op, OpKind, OpView,
    Type, Value,
};

use super::Style;
use super::blocks::Blocks;
use super::declarations::{Declaration, Declarations, unknown};
use super::index::{Place, Read, Span};
use crate::binary::annotations::{self, PARAMETER_DECORATION, PARAMETER_DECORATIONS};
use crate::binary::words::{Instruction, whole_instructions};
use crate::control_flow::RegionFormer;
use crate::effects::VOLATILE;
use crate::{
    AddressOf, Decoration, Func, FunctionControl, Graph, GraphOutputs, Undef, aliasing_choices,
    opcode,
};

/// What an id that is defined in the function at hand stands for.
#[derive(Clone, Copy)]
pub(super) enum Local {
    /// Nothing yet.
    Pending,
    /// The basic block at this position.
    Label(u32),
    /// A value of the basic block at this position.
    Value(Value, u32),
    Undef(Type),
}

/// Reads one function after another.
pub(super) struct FunctionReader<'a, 'b> {
    pub builder: Builder<'a>,
    pub module: &'b Declarations<'b>,
    pub style: Style,
    /// If the function at hand has one op for each declaration that it uses: the block that those
    /// are gathered in. `pooled` has their values, by the position of the declaration.
    pool: Option<Block>,
    pooled: HashMap<usize, Value>,
    /// The basic block at hand, and where it is in structured order.
    pub block: u32,
    pub position: u32,
    /// For each basic block, where in structured order the last use of its values is so far.
    pub last_uses: Vec<u32>,
    /// The attribute for each list of literals so far, which is quicker to find than to intern.
    pub lists: HashMap<Vec<u32>, Attr>,
    /// One for every two words of the function at hand, which no definition is shorter than.
    locals: Vec<Local>,
    /// The offset of the function at hand.
    start: usize,
}

impl<'a, 'b> FunctionReader<'a, 'b> {
    /// Reads each of `functions`, and makes it at `builder`.
    pub fn read(
        builder: &'a mut Builder<'_>,
        module: &'b Declarations<'b>,
        style: Style,
        functions: &[Span<'b>],
    ) -> Read {
        let (point, mut blocks, mut regions) =
            (builder.point, Blocks::default(), RegionFormer::default());
        let mut it = Self {
            builder: builder.at(point),
            module,
            style,
            block: 0,
            position: 0,
            last_uses: vec![0],
            pool: None,
            pooled: HashMap::new(),
            lists: HashMap::new(),
            locals: Vec::new(),
            start: 0,
        };
        for span in functions {
            it.locals.clear();
            let words = span.end - span.start;
            it.locals.resize(words.div_ceil(2), Local::Pending);
            (it.start, it.block, it.builder.point) = (span.start, 0, point);
            it.builder.location = style.locate(module.cx, span.start);
            // The index has found each instruction's length to be right.
            let words = &module.index.binary[..span.end];
            let Some(header) = Instruction::whole_at(words, span.start) else { continue };
            let mut body = whole_instructions(words, header.end()).peekable();
            if u32::from(header.opcode) == opcode::GraphARM {
                it.graph(header, body)?;
                continue;
            }
            let (mut parameters, mut line) = (SmallVec::<[_; 8]>::new(), span.line);
            while let Some(next) = body.peek() {
                match next.opcode.into() {
                    opcode::FunctionParameter => parameters.extend(body.next()),
                    opcode::Line | opcode::NoLine => line = body.next(),
                    _ => break,
                }
            }
            if let Some(line) = span.line {
                it.set_line(module.location(line)?);
            }
            let first = body.next();
            let entry = it.function(header, &parameters, first.is_some())?;
            let Some((entry, first)) = entry.zip(first) else { continue };
            blocks.scan(&mut it, line, whole_instructions(words, first.offset))?;
            let body = entry.parent(&it.builder).expect("the entry block is in its function");
            if style.makes_regions {
                it.body(entry, &mut blocks, &mut regions)?;
            } else {
                let pool = *it.pool.insert(it.builder.append_block(body));
                it.pooled.reserve(module.all.len().min(words.len() - span.start) / 4);
                it.body(entry, &mut blocks, &mut regions)?;
                it.builder.inline_block(pool, InsertPoint::Start(entry), &[]);
                (it.pool, it.pooled) = (None, HashMap::new());
            }
        }
        Ok(())
    }

    /// The value of the declaration at `position`, for an op that is about to be made. `make` makes
    /// its op, which has no line.
    pub fn declared_value(
        &mut self,
        position: usize,
        make: impl FnOnce(&mut Self) -> Option<Value>,
    ) -> Option<Value> {
        let Some(pool) = self.pool else { return self.without_line(make) };
        // The operands of an op that could not be made have been erased again.
        if let Some(&value) = self.pooled.get(&position).filter(|&&it| self.builder.contains(it)) {
            return Some(value);
        }
        let point = std::mem::replace(&mut self.builder.point, InsertPoint::End(pool));
        let value = self.without_line(make);
        self.builder.point = point;
        value.inspect(|&value| _ = self.pooled.insert(position, value))
    }

    /// The value of the `OpUndef` at `offset` in the function. It is declared outside when written.
    pub fn undefined_value(&mut self, offset: usize, ty: Type) -> Option<Value> {
        let make = |it: &mut Self| Some(Undef::build(&mut it.builder, ty).value(&it.builder));
        self.declared_value(self.module.all.len() + offset, make)
    }

    /// Makes the pointer to a variable outside the function.
    pub fn address_of(&mut self, variable: &Declaration<'_>, ty: Type) -> Op {
        let op = *AddressOf::build(&mut self.builder, ty, self.module.symbol(variable));
        if variable.is_volatile {
            self.builder.set_attr(op, VOLATILE, Attr::UNIT);
        }
        op
    }

    /// What `id` stands for, if it is defined in the function at hand.
    pub fn local(&mut self, id: u32) -> Option<&mut Local> {
        self.local_at(self.module.index.find(id)?.place())
    }

    pub fn local_at(&mut self, place: Place) -> Option<&mut Local> {
        let Place::Local(offset) = place else { return None };
        self.locals.get_mut(offset.wrapping_sub(self.start) / 2)
    }

    pub fn define(&mut self, id: u32, meaning: Local) {
        if let Some(local) = self.local(id) {
            *local = meaning;
        }
    }

    pub fn define_value(&mut self, id: u32, value: Value) {
        self.define(id, Local::Value(value, self.block));
    }

    /// Makes a function or a graph of the kind `T` for `id`, without a body.
    fn declare<T: OpKind>(
        &mut self,
        header: Instruction<'_>,
        id: u32,
        ty: u32,
        own: (&str, Attr),
    ) -> Read<FunctionLike> {
        let (module, cx) = (self.module, self.module.cx);
        let signature = Some(module.ty(header, ty)?).filter(|it| it.as_function(cx).is_some());
        let (mut state, name) =
            (self.builder.state(T::def()), module.find(id).and_then(|it| it.name));
        state.set_attr(cx, "sym_name", name.ok_or_else(|| unknown(header, "function", id))?);
        state.set_attr(
            cx,
            "function_type",
            Attr::from_type(cx, signature.ok_or_else(|| unknown(header, "function type", ty))?),
        );
        state.set_attr(cx, own.0, own.1);
        let mut attrs = module.decoration_attrs(id)?;
        attrs.extend(module.name_attr(id, name));
        state.add_attrs(cx, &attrs);
        Ok(FunctionLike::wrap(self.builder.create(&state)))
    }

    fn add_entry(&mut self, function: FunctionLike) -> Block {
        let (region, inputs) =
            (function.body(&self.builder), function.argument_types(&self.builder).to_vec());
        let entry = self.builder.append_block_with(region, &inputs);
        self.builder.point = InsertPoint::End(entry);
        entry
    }

    /// Makes a function, and returns its entry block if it has a body.
    fn function(
        &mut self,
        header: Instruction<'_>,
        parameters: &[Instruction<'_>],
        has_body: bool,
    ) -> Read<Option<Block>> {
        let (cx, ([_, id, control, ty], _)) = (self.module.cx, header.split()?);
        let control = FunctionControl::from_bits(control)
            .ok_or_else(|| header.fault(format!("unknown Function Control: {control}")))?;
        let function =
            self.declare::<Func>(header, id, ty, ("function_control", control.to_attr(cx)))?;
        let (inputs, _) = function.function_type(&self.builder).as_function(cx).unwrap_or_default();
        if inputs.len() != parameters.len() {
            return Err(
                header.fault(format!("expected {} OpFunctionParameter instructions", inputs.len()))
            );
        }
        let (entry, mut all_attrs) = (has_body.then(|| self.add_entry(function)), Vec::new());
        for (position, (&parameter, &expected)) in parameters.iter().zip(inputs).enumerate() {
            let ([ty, id], _) = parameter.split()?;
            if self.module.ty(parameter, ty)? != expected {
                return Err(parameter
                    .fault("mismatch in argument type between function type and parameter"));
            }
            entry.inspect(|entry| self.define_value(id, entry.argument(&self.builder, position)));
            all_attrs.push(self.parameter_attrs(id, expected)?);
        }
        if all_attrs.iter().any(|attrs| !attrs.is_empty()) {
            let dictionaries: Vec<_> =
                all_attrs.iter().map(|attrs| Attr::dictionary(cx, attrs)).collect();
            self.builder.set_attr(function, "arg_attrs", Attr::array(cx, &dictionaries));
        }
        Ok(entry)
    }

    /// MLIR has room for one decoration, and demands that a physical pointer's says whether it
    /// can alias. One that does not say can.
    fn parameter_attrs(&self, id: u32, ty: Type) -> Read<NamedAttrs> {
        use Decoration::*;
        let (cx, mut decorations) = (self.module.cx, self.module.decorations(id)?);
        let demanded = aliasing_choices(ty, &self.builder).map(|(choices, _)| choices);
        let allowed = demanded.as_ref().map_or(
            &[Aliased, Restrict, AliasedPointer, RestrictPointer, RelaxedPrecision][..],
            |it| it,
        );
        let given = decorations
            .iter()
            .position(|it| allowed.contains(&it.1))
            .map(|at| decorations.remove(at).1);
        let first = given.or(demanded.map(|[aliased, _]| aliased));
        let others = decorations.iter().map(|&(_, decoration, value)| {
            NamedAttr::new(cx, annotations::attr_name(decoration), value)
        });
        let others: NamedAttrs = others.collect();
        let attrs = [
            first.map(|it| NamedAttr::new(cx, PARAMETER_DECORATION, it.to_attr(cx))),
            (!others.is_empty())
                .then(|| NamedAttr::new(cx, PARAMETER_DECORATIONS, Attr::dictionary(cx, &others))),
            self.module.name_attr(id, None),
        ];
        Ok(attrs.into_iter().flatten().collect())
    }

    fn graph(
        &mut self,
        header: Instruction<'_>,
        body: impl Iterator<Item = Instruction<'b>>,
    ) -> Read {
        let ([ty, id], _) = header.split()?;
        let graph = self.declare::<Graph>(header, id, ty, ("entry_point", Attr::FALSE))?;
        let (entry, mut outputs) =
            (self.add_entry(graph), vec![None; graph.result_types(&self.builder).len()]);
        for instruction in body {
            let position = || Some(self.module.word(*instruction.operands.last()?)? as usize);
            let out_of_range =
                || instruction.fault("expected the position of an input or an output of the graph");
            match (instruction.opcode.into(), instruction.operands) {
                (opcode::GraphInputARM, &[_, id, _]) => {
                    let input = position().and_then(|it| entry.arguments(&self.builder).get(it));
                    self.define_value(id, input.ok_or_else(out_of_range)?);
                }
                (opcode::GraphSetOutputARM, &[id, _]) => {
                    let output =
                        position().and_then(|it| outputs.get_mut(it)).ok_or_else(out_of_range)?;
                    *output = Some(self.value(instruction, id)?);
                }
                _ => self.instruction(instruction)?,
            }
        }
        let outputs = outputs.into_iter().collect::<Option<Vec<_>>>();
        GraphOutputs::build(
            &mut self.builder,
            &outputs.ok_or_else(|| header.fault("graph leaves an output unset"))?,
        );
        Ok(())
    }

    /// Gives what is made from now on the location of an `OpLine`, or none.
    pub fn set_line(&mut self, location: Location) {
        if self.style.file.is_none() {
            self.builder.location = location;
        }
    }
}
