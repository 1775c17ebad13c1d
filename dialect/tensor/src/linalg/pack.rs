//! Rearranging a tensor into tiles, and back.

use tessir_dialect_core::mixed::{self, Mixed};
use tessir_dialect_kernel::views::{MixedList, static_numbers};
use tessir_engine::constraints::*;
use tessir_engine::interfaces::Speculation;
use tessir_engine::text::{Fields, OpParser, OpPrinter};
use tessir_engine::{
    DYNAMIC, Directive, Ir, Op, OpView, Result, Shape, Trait, Type, Value, ValueRange, define_ops,
};

use super::rules::{fills, packs};
use super::structured::INITS;
use super::syntax::name_results;
use crate::shaped::{
    TENSOR, agree, are_distinct_dims, dynamic_count, numbers_in, shape_of, spell_tensor,
};

const TILING: Directive = Directive { name: "Tiling", parse: parse_tiling, print: print_tiling };
const RESULT_IS_DEST: Trait = Trait::TypeFrom {
    summary: "result type matches type of dest",
    from: "dest",
    to: "result",
    map: |ty, _| ty,
};

define_ops! {
    pub(super) const OPS;

    /// `source` in tiles; see [`Tiling`]. Without a `padding_value`, the tiles must divide it.
    pub struct Pack = "linalg.pack" {
        operands: { source: TENSOR, dest: TENSOR, padding_value: Optional<ANY>, inner_tiles: Variadic<INDEX> },
        inferred_results: { result: TENSOR },
        attributes: { inner_dims_pos: DenseI64ArrayAttr, static_inner_tiles: DenseI64ArrayAttr },
        options: { outer_dims_perm: DenseI64ArrayAttr },
        format: "$source (`padding_value` `(` $padding_value^ `:` type($padding_value) `)`)? \
            custom<Tiling>($outer_dims_perm, $inner_dims_pos, $inner_tiles, $static_inner_tiles) \
            `into` $dest attr-dict `:` type($source) `->` type($dest)",
        traits: [NoEffects, RESULT_IS_DEST],
        interfaces: [INITS, Speculation { is_safe: |op, ir| {
            let pack = Pack::wrap(op);
            pack.padding_value(ir).is_some() || Tiling::of(op, ir).is_static(ir, pack.source(ir))
        } }],
        directives: [TILING],
        result_names: name_results,
        verify: verify_pack,
        fold: packs::fold_pack,
        patterns: [packs::pack_unpacked, packs::drop_padding, packs::refine_tensors, fills::pack_fill],
    }

    /// The tensor whose tiles are in `source`, without any padding; see [`Tiling`].
    pub struct Unpack = "linalg.unpack" {
        operands: { source: TENSOR, dest: TENSOR, inner_tiles: Variadic<INDEX> },
        inferred_results: { result: TENSOR },
        attributes: { inner_dims_pos: DenseI64ArrayAttr, static_inner_tiles: DenseI64ArrayAttr },
        options: { outer_dims_perm: DenseI64ArrayAttr },
        format: "$source \
            custom<Tiling>($outer_dims_perm, $inner_dims_pos, $inner_tiles, $static_inner_tiles) \
            `into` $dest attr-dict `:` type($source) `->` type($dest)",
        traits: [NoEffects, RESULT_IS_DEST],
        interfaces: [INITS, Speculation {
            is_safe: |op, ir| Tiling::of(op, ir).is_static(ir, Unpack::wrap(op).dest(ir)),
        }],
        directives: [TILING],
        result_names: name_results,
        verify: verify_unpack,
        fold: packs::fold_unpack,
        patterns: [
            packs::unpack_packed,
            packs::overwrite_dest,
            packs::absorb_slice,
            packs::refine_tensors,
        ],
    }
}

/// How a packed tensor is arranged. It has an *outer* dimension for each of the unpacked one's, which
/// counts tiles if that is tiled, and then an *inner* one for each that is.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Tiling {
    /// The unpacked dimension behind each outer one. If this is empty, they keep their order.
    pub outer_dims: Shape,
    /// The unpacked dimension behind each inner one.
    pub inner_dims: Shape,
    /// The size of each inner dimension.
    pub tiles: MixedList,
}

impl Tiling {
    /// That of a [`Pack`] or an [`Unpack`].
    pub fn of(op: Op, ir: &Ir) -> Self {
        let numbers = op.attr(ir, "static_inner_tiles").expect("the op has its tiles");
        Self {
            outer_dims: numbers_in(op.outline(ir), "outer_dims_perm"),
            inner_dims: numbers_in(op.outline(ir), "inner_dims_pos"),
            tiles: mixed::join(ir, numbers, tile_operands(op, ir)).collect(),
        }
    }

    /// The position of the outer dimension for the unpacked dimension `dim`.
    pub fn outer_position(&self, dim: usize) -> usize {
        self.outer_dims.iter().position(|&it| it == dim as i64).unwrap_or(dim)
    }

    /// The smallest shape that holds one of the shape `unpacked`.
    pub fn packed_shape(&self, unpacked: &[i64]) -> Shape {
        let (mut outer, tiles) = (Shape::from(unpacked), static_numbers(&self.tiles));
        for (&dim, &tile) in self.inner_dims.iter().zip(&tiles) {
            let size = &mut outer[dim as usize];
            let is_known = *size != DYNAMIC && tile > 0;
            *size = if is_known { (*size as u64).div_ceil(tile as u64) as i64 } else { DYNAMIC };
        }
        if !self.outer_dims.is_empty() {
            outer = self.outer_dims.iter().map(|&dim| outer[dim as usize]).collect();
        }
        outer.extend(tiles);
        outer
    }

    /// Each tiled size of the shape `unpacked` with its dimension and its tile.
    fn tiled<'a>(&'a self, unpacked: &'a [i64]) -> impl Iterator<Item = (i64, usize, Mixed)> {
        let dims = self.inner_dims.iter().map(|&dim| dim as usize);
        dims.zip(&self.tiles).map(|(dim, &tile)| (unpacked[dim], dim, tile))
    }

    /// Whether the tiles, and the sizes that they divide, are constants.
    fn is_static(&self, ir: &Ir, unpacked: Value) -> bool {
        let mut tiled = self.tiled(shape_of(ir, unpacked));
        tiled.all(|(size, _, tile)| size != DYNAMIC && tile.constant(ir).is_some())
    }

    /// Whether the shapes show that some tile is not full.
    pub(super) fn needs_padding(&self, ir: &Ir, unpacked: &[i64], packed: &[i64]) -> bool {
        self.tiled(unpacked).any(|(size, dim, tile)| {
            let divisor = tile.constant(ir).unwrap_or(packed[self.outer_position(dim)]);
            size != DYNAMIC && divisor > 0 && size % divisor != 0
        })
    }

    fn check(&self, ir: &Ir, unpacked: Value, packed: Value) -> Result<(), String> {
        let (shape, found) = (shape_of(ir, unpacked), shape_of(ir, packed));
        let (rank, count) = (shape.len(), self.tiles.len());
        let fault = if self.tiles.iter().any(|tile| tile.constant(ir) == Some(0)) {
            "invalid zero tile factor"
        } else if self.tiles.iter().any(|tile| matches!(tile, Mixed::Static(..0))) {
            "invalid negative tile factor"
        } else if !are_distinct_dims(&self.inner_dims, rank) {
            "invalid inner_dims_pos vector"
        } else if !are_distinct_dims(&self.outer_dims, rank) {
            "invalid outer_dims_perm vector"
        } else if ![0, rank].contains(&self.outer_dims.len()) {
            "outer_dims_perm must be a permutation or empty"
        } else if count > rank {
            "tiling factors must be less than or equal to the input rank for pack or output rank \
             for unpack"
        } else if count != self.inner_dims.len() {
            "tiling factors must equal the number of dimensions to tile"
        } else if found.len() != rank + count {
            let (found, expected) = (found.len(), rank + count);
            &format!(
                "packed rank != (unpacked rank + num tiling factors), got {found} != {expected}"
            )
        } else if found[rank..] != static_numbers(&self.tiles)[..] {
            "mismatch in inner tile sizes specified and shaped of tiled dimension in the packed type"
        } else {
            let (expected, element) =
                (self.packed_shape(shape), unpacked.ty(ir).element_or_self(ir));
            if agree(&expected, found) {
                return Ok(());
            }
            let (expected, found) =
                (spell_tensor(ir, &expected, element), packed.ty(ir).display(ir));
            &format!("expected {expected} for the packed domain value, got '{found}'")
        };
        Err(fault.into())
    }
}

/// The last operand group of both ops.
fn tile_operands(op: Op, ir: &Ir) -> ValueRange<'_> {
    op.operand_group(ir, op.def(ir).operands.len() - 1)
}

fn parse_tiling(p: &mut OpParser<'_>, fields: &mut Fields) -> Result {
    let cx = p.context();
    for name in ["outer_dims_perm", "inner_dims_pos"] {
        if name == "inner_dims_pos" || p.at_keyword(name) {
            p.expect_keyword(name)?;
            p.expect("=")?;
            fields.state.set_attr(
                cx,
                name,
                p.attr_spelled(AttrSyntax::DenseArray(Type::I64), name)?,
            );
        }
    }
    p.expect_keyword("inner_tiles")?;
    p.expect("=")?;
    let (numbers, names) = mixed::parse(p, "[]")?;
    fields.state.set_attr(cx, "static_inner_tiles", numbers);
    fields.set_operands("inner_tiles", &names);
    Ok(())
}

fn print_tiling(op: Op, p: &mut OpPrinter<'_>) {
    let tiling = Tiling::of(op, p.ir());
    if !tiling.outer_dims.is_empty() {
        p.write("outer_dims_perm = [");
        p.each_item(tiling.outer_dims, |p, dim| p.number(dim));
        p.write("] ");
    }
    p.write("inner_dims_pos = [");
    p.each_item(tiling.inner_dims, |p, dim| p.number(dim));
    p.write("] inner_tiles = [");
    mixed::print(p, tiling.tiles.into_iter());
    p.write("]");
}

fn verify_tiling(op: Op, ir: &Ir, unpacked: Value, packed: Value) -> Result<Tiling> {
    let expected = dynamic_count(&numbers_in(op.outline(ir), "static_inner_tiles"));
    let has_tiles = tile_operands(op, ir).len() == expected;
    op.require(ir, has_tiles, format_args!("expected {expected} dynamic tile values"))?;
    let tiling = Tiling::of(op, ir);
    tiling.check(ir, unpacked, packed).map_err(|message| op.bare_error(ir, message))?;
    Ok(tiling)
}

fn verify_unpack(op: Unpack, ir: &Ir) -> Result {
    verify_tiling(*op, ir, op.dest(ir), op.source(ir)).map(drop)
}

fn verify_pack(op: Pack, ir: &Ir) -> Result {
    let (source, dest) = (op.source(ir), op.dest(ir));
    let tiling = verify_tiling(*op, ir, source, dest)?;
    let Some(padding) = op.padding_value(ir) else {
        return op.require(
            ir,
            !tiling.needs_padding(ir, shape_of(ir, source), shape_of(ir, dest)),
            "invalid tile factor or output size provided. Only full tiles are supported when \
             padding_value is not set",
        );
    };
    let types = [source.ty(ir).element_or_self(ir), padding.ty(ir)];
    let [element, found] = types.map(|ty| ty.display(ir));
    let message = format_args!("expected padding_value has '{element}' but got: '{found}'");
    op.require(ir, types[0] == types[1], message)
}
