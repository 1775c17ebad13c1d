//! The structured op that spells everything out, and the ops for the bodies of all of them.

use smallvec::SmallVec;
use tessir_engine::constraints::*;
use tessir_engine::text::{Namer, OpParser, OpPrinter, OperandNames, RegionStyle};
use tessir_engine::{
    Attr, Builder, Context, Enum, Filled, Ir, Op, OpState, Outline, Region, Result, Type, Types,
    Value, attr_constraints, define_ops,
};

use super::rules::copies::erase_identity;
use super::rules::shapes::{erase_empty, fold_index, refine_tensors, uncast_buffers};
use super::structured::{EFFECTS, INITS, SPECULATION, YIELDS, shape_and_element};
use super::syntax::{name_arguments, parse_operands, parse_results, print_operands, print_results};
use super::{
    IteratorType, IteratorTypes, IteratorTypesAttr, Maps, MapsAttr, Structured, StructuredOp,
};
use crate::shaped::{SHAPED, TENSOR};

attr_constraints! {
    /// The position of a loop.
    pub struct LoopAttr(i64) {
        summary: "64-bit signless integer attribute whose minimum value is 0",
        syntax: AttrSyntax::OfType(Type::I64),
        read: |cx, attr| integer_of_type(cx, attr, Type::I64).filter(|&dim| dim >= 0),
        make: |cx, dim| Attr::int(cx, Type::I64, dim),
    }
}

define_ops! {
    pub(super) const OPS;

    /// A [`StructuredOp`] with any maps, loops and body.
    pub struct Generic = "linalg.generic" {
        operands: { inputs: Variadic<ANY>, inits: Variadic<SHAPED> },
        results: { outputs: Variadic<TENSOR> },
        attributes: { indexing_maps: MapsAttr -> &[Attr], iterator_types: IteratorTypesAttr -> &[Attr] },
        options: { doc: StringAttr, library_call: StringAttr },
        regions: { body as "region": ANY_REGION },
        traits: [YIELDS, RecursiveEffects, RecursivelySpeculatable],
        interfaces: [INITS, EFFECTS, SPECULATION, Structured { indexing_maps, iterator_types }],
        parse: parse,
        print_outline: print,
        argument_names: name,
        patterns: [erase_identity, refine_tensors, uncast_buffers, erase_empty],
    }

    /// Ends the body of a structured op with the new element of each init.
    pub struct Yield = "linalg.yield" {
        operands: { values: Variadic<ANY> },
        traits: [Pure, ReturnLike],
        parse: parse_yield,
        print_outline: print_yield,
        verify: verify_yield,
    }

    /// The counter of a loop of the structured op that this is directly in.
    pub struct Index = "linalg.index" {
        inferred_results: { result: INDEX },
        attributes: { dim: LoopAttr -> i64 },
        format: "$dim attr-dict `:` type($result)",
        traits: [Pure],
        verify: verify_index,
        fold: fold_index,
    }
}

impl Generic {
    /// Makes the op, with a result for each init that is a tensor, and a map for each input and init.
    /// `body` gets an element of each of those, and ends with a [`Yield`] of a new one for each init.
    ///
    /// ```
    /// use tessir_dialect_core::{arith, func};
    /// use tessir_dialect_tensor::linalg::{self, IteratorType};
    /// use tessir_engine::{Context, Module, Type};
    ///
    /// let mut cx = Context::new();
    /// cx.register(&func::DIALECT);
    /// cx.register(&linalg::DIALECT);
    /// let mut module = Module::new(&cx);
    /// let row = Type::tensor(&cx, &[8], Type::F32)?;
    /// func::Func::define(&mut module.builder(), "square", &[row], &[row], |b, x| {
    ///     let maps = [linalg::identity(b, 1); 2];
    ///     let squares = linalg::Generic::define(b, x, x, &maps, &[IteratorType::Parallel], |b, at| {
    ///         let square = arith::MulF::build(b, at[0], at[0]).result(b);
    ///         linalg::Yield::build(b, &[square]);
    ///     });
    ///     func::Return::build(b, &squares.outputs(b).to_vec());
    ///     Ok(())
    /// })?;
    /// module.verify()?;
    /// # Ok::<(), tessir_engine::Error>(())
    /// ```
    #[track_caller]
    pub fn define<R: Filled>(
        b: &mut Builder<'_>,
        inputs: &[Value],
        inits: &[Value],
        maps: &[Attr],
        loops: &[IteratorType],
        body: impl FnOnce(&mut Builder<'_>, &[Value]) -> R,
    ) -> R::With<Self> {
        let op = Self::with_loops(b, inputs, inits, maps, loops);
        let elements: Types = op.operands(b).types().map(|ty| shape_and_element(b, ty).1).collect();
        b.fill(op.body(b), &elements, body).with(op)
    }

    /// The same, with an empty region.
    #[track_caller]
    pub fn with_loops(
        b: &mut Builder<'_>,
        inputs: &[Value],
        inits: &[Value],
        maps: &[Attr],
        loops: &[IteratorType],
    ) -> Self {
        let results: Types = inits.iter().map(|it| it.ty(b)).filter(|ty| ty.is_tensor(b)).collect();
        let loops: Vec<_> = loops.iter().map(|it| it.to_attr(b)).collect();
        Self::build(b, &results, inputs, inits, maps, &loops)
    }

    /// The view that it shares with the named ops.
    pub fn structured(self, ir: &Ir) -> StructuredOp {
        StructuredOp::of(*self, ir).expect("a generic op is structured")
    }
}

/// The elements of the array at `slot`, which need not be checked again.
fn array_at(op: Outline<'_>, slot: usize) -> &[Attr] {
    op.declared_attr(slot).and_then(|it| it.as_array(op.context())).unwrap_or_default()
}

fn indexing_maps(op: Outline<'_>) -> Maps {
    Maps::from_slice(array_at(op, 0))
}

fn iterator_types(op: Outline<'_>) -> IteratorTypes {
    array_at(op, 1).iter().filter_map(|&it| IteratorType::from_attr(&op, it)).collect()
}

fn name(op: Op, body: Region, namer: &mut Namer<'_>) {
    name_arguments(op, body, namer, "out");
}

fn parse(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let start = p.position();
    if parse_usual_header(p, state).is_none() {
        p.seek(start);
        parse_header(p, state)?;
    }
    parse_operands(p, state)?;
    if p.eat_keyword("attrs") {
        p.expect("=")?;
        p.optional_attr_dict(state)?;
    }
    state.regions.push(p.region(&[])?);
    parse_results(p, state)
}

/// Reads the dictionary of the op's own attributes, in which iterator types are strings.
fn parse_header(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (cx, at, header) = (p.context(), p.position(), p.attr()?);
    let entries = header.as_dictionary(cx);
    state.add_attrs(
        cx,
        entries.ok_or_else(|| p.op_error(at, "invalid kind of attribute specified"))?,
    );
    let Some(names) = header.entry(cx, "iterator_types").and_then(|it| it.as_array(cx)) else {
        return Err(p.op_error(at, "expected iterator_types array attribute"));
    };
    let convert = |&name: &Attr| {
        let Some(text) = name.as_bytes(cx) else { return Ok(name) };
        iterator_named(cx, text).ok_or_else(|| {
            let message = format_args!("unexpected iterator_type ({})", text.escape_ascii());
            p.op_error(p.position(), message)
        })
    };
    let types = names.iter().map(convert).collect::<Result<Vec<_>>>()?;
    state.set_attr(cx, "iterator_types", Attr::array(cx, &types));
    Ok(())
}

fn iterator_named(cx: &Context, name: &[u8]) -> Option<Attr> {
    Some(IteratorType::DEF.attr(cx, IteratorType::DEF.value_of(name)?))
}

/// Does the same without making the dictionary and its strings, if it has only maps and iterator
/// types, in that order.
fn parse_usual_header(p: &mut OpParser<'_>, state: &mut OpState) -> Option<()> {
    let (cx, mut types) = (p.context(), SmallVec::<[Attr; 8]>::new());
    if !(p.eat("{") && p.eat_keyword("indexing_maps") && p.eat("=")) {
        return None;
    }
    let maps = p.attr().ok()?;
    if !(p.eat(",") && p.eat_keyword("iterator_types") && p.eat("=") && p.eat("[")) {
        return None;
    }
    while !p.eat("]") {
        if !types.is_empty() && !p.eat(",") {
            return None;
        }
        types.push(iterator_named(cx, &p.optional_string().ok()??)?);
    }
    if !p.eat("}") {
        return None;
    }
    state.set_declared_attr(cx, 0, Some(maps));
    state.set_declared_attr(cx, 1, Some(Attr::array(cx, &types)));
    Some(())
}

fn print(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    let text = |name| op.attr(name)?.as_bytes(op.context());
    p.write(" {");
    if let Some(doc) = text("doc") {
        p.write("doc = ");
        p.string(doc);
        p.write(", ");
    }
    p.write("indexing_maps = [");
    p.each_item(array_at(op, 0), |p, &map| p.attr(map));
    p.write("], iterator_types = [");
    p.each_item(iterator_types(op), |p, ty| match ty {
        IteratorType::Parallel => p.write("\"parallel\""),
        IteratorType::Reduction => p.write("\"reduction\""),
    });
    p.write("]");
    if let Some(callee) = text("library_call") {
        p.write(", library_call = ");
        p.string(callee);
    }
    p.write("}");
    print_operands(op, p);
    if !op.discardable_attrs().is_empty() {
        p.write(" attrs = ");
        p.attr_dict_of(op, &["doc", "indexing_maps", "iterator_types", "library_call"]);
    }
    p.write(" ");
    p.region_of(op, RegionStyle::FULL);
    print_results(op, p);
}

fn parse_yield(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (at, mut names, mut types) = (p.position(), OperandNames::new(), Types::new());
    p.operands(&mut names)?;
    p.optional_attr_dict(state)?;
    if !names.is_empty() {
        p.expect(":")?;
        p.types(&mut types)?;
    }
    p.resolve_all(&names, &types, at, &mut state.operands)
}

fn print_yield(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    let count = op.operand_types().len();
    if count == 0 {
        return p.attr_dict_of(op, &[]);
    }
    p.write(" ");
    p.operands_of(op, 0..count);
    p.attr_dict_of(op, &[]);
    p.write(" : ");
    p.types(op.operand_types());
}

fn structured_parent(op: Op, ir: &Ir) -> Result<StructuredOp> {
    let parent = op.parent(ir).and_then(|parent| StructuredOp::of(parent, ir));
    parent.ok_or_else(|| op.error(ir, "expected parent op with LinalgOp interface"))
}

fn verify_yield(op: Yield, ir: &Ir) -> Result {
    let (values, inits) = (op.values(ir), structured_parent(*op, ir)?.inits(ir));
    let (found, expected) = (values.len(), inits.len());
    op.require(
        ir,
        found == expected,
        format_args!(
            "expected number of yield values ({found}) to match the number of inits / outs \
             operands of the enclosing LinalgOp ({expected})"
        ),
    )?;
    for (number, (ty, init)) in (1..).zip(values.types().zip(inits.types())) {
        let element = shape_and_element(ir, init).1;
        if ty != element {
            let [ty, element] = [ty, element].map(|it| it.display(ir));
            return Err(op.error(
                ir,
                format_args!(
                    "type of yield operand {number} ('{ty}') doesn't match the element type of the \
                     enclosing linalg.generic op ('{element}')"
                ),
            ));
        }
    }
    Ok(())
}

fn verify_index(op: Index, ir: &Ir) -> Result {
    let (dim, loops) = (op.dim(ir), structured_parent(*op, ir)?.iterator_types(ir).len());
    op.require(
        ir,
        dim < loops as i64,
        format_args!(
            "expected dim ({dim}) to be lower than the number of loops ({loops}) of the enclosing \
             LinalgOp"
        ),
    )
}
