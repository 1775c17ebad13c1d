//! Sums of products over some dimensions, such as matrix products.

use smallvec::SmallVec;
use tessir_engine::constraints::*;
use tessir_engine::text::{OpParser, OpPrinter, OperandNames};
use tessir_engine::{
    Attr, Builder, Enum, EnumStorage, Ir, Op, OpState, OpView, Result, Type, Types, Value,
    attr_constraints, define_enum, define_ops,
};

use super::maps::{projecting, projection, repeats};
use super::rules::reduction;
use super::types::{RANKED_VECTOR, keeps_element};
use super::{CombiningKind, Extent, Extents, Maskable, Projection, VectorType, vector_of};

define_enum! {
    /// What a [`Contract`] does along one of its loops.
    pub enum IteratorType {
        Parallel = 0 as "parallel",
        Reduction = 1 as "reduction",
    }
    name: "::mlir::vector::IteratorType",
    summary: "Iterator type",
    storage: EnumStorage::Named("vector.iterator_type"),
    attr_class: Some("Vector_IteratorTypeEnum"),
}

/// The loop that each dimension of an operand of a [`Contract`] goes along.
pub type Loops = SmallVec<[usize; 4]>;

attr_constraints! {
    /// An array of [`IteratorType`]s.
    pub struct IteratorTypes(SmallVec<[IteratorType; 8]>) {
        summary: "Iterator type should be an enum.",
        read: |cx, attr| attr.as_array(cx)?.iter().map(|&it| IteratorType::from_attr(cx, it)).collect(),
        make: |cx, types| {
            let types: Vec<_> = types.iter().map(|it| it.to_attr(cx)).collect();
            Attr::array(cx, &types)
        },
    }
}

define_ops! {
    pub(super) const OPS;

    /// A nest of loops, each trip of which combines an element of `acc` with the product of one of
    /// `lhs` and one of `rhs`. The three `indexing_maps` take the loops to those elements. Factors
    /// are first widened to the accumulator's type, integers with their sign.
    pub struct Contract = "vector.contract" {
        operands: { lhs: RANKED_VECTOR, rhs: RANKED_VECTOR, acc: ANY },
        results: { result: ANY },
        attributes: {
            indexing_maps: ArrayAttr,
            iterator_types: IteratorTypes -> SmallVec<[IteratorType; 8]>,
        },
        options: { kind: EnumAttr<CombiningKind> = CombiningKind::Add },
        traits: [
            Pure,
            Holds("lhs and rhs have same element type", |op, ir| {
                let element = |at| op.operand(ir, at).ty(ir).element_or_self(ir);
                element(0) == element(1)
            }),
            Holds("third operand acc and result have same element type", keeps_element::<2>),
        ],
        interfaces: [Maskable { mask_type, takes_passthru: false }],
        parse: parse,
        print: print,
        verify: verify,
        patterns: [reduction::absorb_addition],
    }
}

impl Contract {
    /// Makes the op from `lhs`, `rhs` and `acc`, with the loops of each one's dimensions. The loops
    /// that `acc` lacks are the reductions.
    pub fn along(b: &mut Builder<'_>, [lhs, rhs, acc]: [Value; 3], loops: [&[usize]; 3]) -> Self {
        use IteratorType::*;
        let count = loops.iter().copied().flatten().max().map_or(0, |last| last + 1);
        let maps = loops.map(|dims| {
            let picked: Projection = dims.iter().copied().map(Some).collect();
            projecting(b, count, &picked)
        });
        let types = (0..count).map(|it| if loops[2].contains(&it) { Parallel } else { Reduction });
        Self::build(b, acc.ty(b), lhs, rhs, acc, &maps, types.collect())
    }

    /// The loops of the dimensions of `lhs`, `rhs` and `acc`.
    pub fn loops(self, ir: &Ir) -> [Loops; 3] {
        let map = |at: usize| {
            self.indexing_maps(ir)[at].as_affine_map(ir).expect("the op has three maps")
        };
        [0, 1, 2].map(|at| projection(map(at)).into_iter().flatten().collect())
    }

    /// The number of trips of each loop.
    pub fn extents(self, ir: &Ir) -> Extents {
        let mut extents = Extents::from_elem(Extent::UNIT, self.iterator_types(ir).len());
        for (loops, factor) in self.loops(ir).iter().zip([self.lhs(ir), self.rhs(ir)]) {
            for (&at, extent) in loops.iter().zip(VectorType::of_value(ir, factor).extents()) {
                extents[at] = extent;
            }
        }
        extents
    }
}

fn mask_type(op: Op, ir: &Ir) -> Type {
    vector_of(ir, &Contract::wrap(op).extents(ir), Type::I1)
}

fn parse(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (cx, start, mut names) = (p.context(), p.position(), OperandNames::new());
    let Some(entries) = p.attr()?.as_dictionary(cx) else {
        return Err(p.op_error(start, "invalid kind of attribute specified"));
    };
    for at in 0..3 {
        if at > 0 {
            p.expect(",")?;
        }
        names.push(p.operand()?);
    }
    let has_more = p.eat(",");
    if has_more {
        p.operands(&mut OperandNames::new())?;
    }
    p.optional_attr_dict(state)?;
    p.expect(":")?;
    let (types_at, mut types) = (p.position(), Types::new());
    p.types(&mut types)?;
    p.expect_keyword("into")?;
    types.push(p.ty()?);
    p.resolve_all(&names, &types, types_at, &mut state.operands)?;
    state.result_types.push(types[2]);
    state.add_attrs(cx, entries);

    let Some(spelled) = state.attr(cx, "iterator_types").and_then(|it| it.as_array(cx)) else {
        return Err(p.op_error(start, "expected \"iterator_types\" array attribute"));
    };
    let mut iterators = Vec::new();
    for &attr in spelled {
        let Some(bits) = attr.as_bytes(cx).and_then(|it| IteratorType::DEF.value_of(it)) else {
            let text = attr.as_text(cx).map_or_else(|| attr.display(cx).to_string(), Into::into);
            return Err(p.op_error(start, format_args!("unexpected iterator_type ({text})")));
        };
        iterators.push(IteratorType::DEF.attr(cx, bits));
    }
    state.set_attr(cx, "iterator_types", Attr::array(cx, &iterators));
    if has_more {
        let message = "expected zero or exactly 2 vector mask operands, which only older \
                       versions took: use `vector.mask`";
        return Err(p.op_error(p.name_position(), message));
    }
    if state.attr(cx, "kind").is_some_and(|it| CombiningKind::from_attr(cx, it).is_none()) {
        let message = "expected 'kind' attribute of type CombiningKind (e.g. 'vector.kind<add>')";
        return Err(p.op_error(p.name_position(), message));
    }
    Ok(())
}

fn print(op: Contract, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    p.write(" {indexing_maps = [");
    p.comma_separated(op.indexing_maps(ir), |p, &map| p.attr(map));
    p.write("], iterator_types = [");
    p.comma_separated(op.iterator_types(ir), |p, it| match it {
        IteratorType::Parallel => p.write("\"parallel\""),
        IteratorType::Reduction => p.write("\"reduction\""),
    });
    p.write("], kind = ");
    p.attr(op.kind(ir).to_attr(ir));
    p.write("} ");
    p.operands(op.operands(ir));
    p.attr_dict(*op, &["indexing_maps", "iterator_types", "kind"]);
    p.write(" : ");
    p.types([op.lhs(ir).ty(ir), op.rhs(ir).ty(ir)]);
    p.write(" into ");
    p.ty(op.result(ir).ty(ir));
}

fn verify(op: Contract, ir: &Ir) -> Result {
    let factor = VectorType::of_value(ir, op.lhs(ir)).element;
    let is_signless = factor.is_signless_integer(ir) || !factor.is_integer(ir);
    op.require(ir, is_signless, "only supports signless integer types")?;
    verify_maps(op, ir)?;
    verify_shapes(op, ir)?;
    let element = op.result(ir).ty(ir).element_or_self(ir);
    op.require(ir, op.kind(ir).admits(ir, element), "unsupported contraction type")
}

fn verify_maps(op: Contract, ir: &Ir) -> Result {
    let (maps, count) = (op.indexing_maps(ir), op.iterator_types(ir).len());
    let are_three = maps.len() == 3 && maps.iter().all(|&it| it.as_affine_map(ir).is_some());
    op.require(ir, are_three, "expected an indexing map for each vector operand")?;
    for (at, map) in maps.iter().filter_map(|&it| it.as_affine_map(ir)).enumerate() {
        let require = |holds, what: std::fmt::Arguments<'_>| {
            op.require(ir, holds, format_args!("expected indexing map {at} to {what}"))
        };
        let (picked, rank) = (projection(map), VectorType::of_value(ir, op.operand(ir, at)).rank());
        require(map.symbols == 0, format_args!("have no symbols"))?;
        require(map.dims as usize == count, format_args!("have {count} number of inputs"))?;
        require(picked.len() == rank, format_args!("have {rank} number of outputs"))?;
        let is_projected = !picked.contains(&None) && !repeats(&picked);
        require(is_projected, format_args!("be a projected permutation of its inputs"))?;
    }
    Ok(())
}

fn verify_shapes(op: Contract, ir: &Ir) -> Result {
    let (types, loops) = (op.iterator_types(ir), op.loops(ir));
    // The size of each loop in each factor that has it.
    let mut sizes = vec![[None; 2]; types.len()];
    for (side, factor) in [op.lhs(ir), op.rhs(ir)].into_iter().enumerate() {
        for (&at, &size) in loops[side].iter().zip(VectorType::of_value(ir, factor).shape) {
            sizes[at][side] = Some(size);
        }
    }
    let shared = |ty| {
        let of_type = sizes.iter().zip(&types).filter(move |it| *it.1 == ty);
        of_type.filter_map(|(&[lhs, rhs], _)| lhs.zip(rhs))
    };
    let contracted = shared(IteratorType::Reduction).count();
    op.require(ir, contracted > 0, "expected at least one contracting dimension pair")?;
    let agree = |ty| shared(ty).all(|(lhs, rhs)| lhs == rhs);
    op.require(ir, agree(IteratorType::Reduction), "invalid contracting dimension map")?;
    op.require(ir, agree(IteratorType::Parallel), "invalid batch dimension map")?;

    let (acc, result) = (op.acc(ir).ty(ir), op.result(ir).ty(ir));
    let is_scalar = loops[0].len() == contracted && loops[1].len() == contracted;
    let fits = acc.is_vector(ir) != is_scalar && result.is_vector(ir) != is_scalar;
    op.require(ir, fits, "invalid accumulator/result vector shape")?;
    let message = "expected all dimensions to be either a LHS or a RHS dimension";
    op.require(ir, !sizes.contains(&[None; 2]), message)?;
    let expected = match VectorType::of(ir, result) {
        Some(vector) if vector.rank() == loops[2].len() => {
            let shape: Vec<_> =
                loops[2].iter().filter_map(|&at| sizes[at][0].or(sizes[at][1])).collect();
            vector.resized(ir, &shape)
        }
        _ => acc,
    };
    let ty = expected.display(ir);
    let message = format_args!("invalid accumulator/result vector shape, expected: '{ty}'");
    op.require(ir, acc == expected && result == expected, message)
}
