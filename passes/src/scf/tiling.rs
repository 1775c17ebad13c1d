//! `scf-parallel-loop-tiling`: a loop over tiles, around a loop over one tile.

use tessir_dialect::Mixed::{Dynamic, Static};
use tessir_dialect::scf::{Parallel, block_of, terminator_of};
use tessir_dialect::{affine, arith};
use tessir_engine::affine::AffineBuilder;
use tessir_engine::{
    Attr, Builder, Error, InsertPoint, Ir, Op, Pass, PassContext, PassDef, PassOption, PassOptions,
    Result, Value, Values,
};

use super::nests::if_then;

/// Tiles each `scf.parallel` that has no reduction and no other such loop in it.
pub static SCF_PARALLEL_LOOP_TILING: PassDef = PassDef {
    title: "SCFParallelLoopTiling",
    options: &[
        PassOption {
            name: "no-min-max-bounds",
            default: "false",
            summary: "Give each tile its full size, and skip the iterations past the end",
        },
        PassOption {
            name: "parallel-loop-tile-sizes",
            default: "",
            summary: "The iterations of a tile along each dimension, or 1 for those left out",
        },
    ],
    ..PassDef::new("scf-parallel-loop-tiling", "Tile the innermost parallel loops", |options| {
        Ok(Box::new(Tiling::new(options)?))
    })
};

struct Tiling {
    sizes: Vec<i64>,
    has_full_tiles: bool,
}

impl Pass for Tiling {
    fn run(&mut self, root: Op, ir: &mut Ir, _: &mut PassContext<'_>) -> Result {
        if self.sizes.contains(&0) {
            return Err(root.bare_error(ir, "tile size cannot be 0"));
        }
        let loops: Vec<Parallel> = root.walk(ir).filter_map(|op| op.cast(ir)).collect();
        // The loops in a loop come right after it.
        let next = loops.iter().skip(1).map(Some).chain([None]);
        let innermost: Vec<Parallel> = (loops.iter().zip(next))
            .filter(|(op, next)| !next.is_some_and(|it| op.contains(ir, **it)))
            .map(|(&op, _)| op)
            .collect();
        for op in innermost {
            if op.inits(ir).is_empty() {
                self.tile(&mut Builder::before(ir, *op), op);
            }
        }
        Ok(())
    }
}

impl Tiling {
    fn new(options: &PassOptions) -> Result<Self> {
        let size = |text: &str| {
            let size = text.parse().ok().filter(|&it: &i64| it >= 0);
            size.ok_or_else(|| Error::unlocated(format!("'{text}' is not a tile size")))
        };
        let sizes = options.list("parallel-loop-tile-sizes").into_iter().map(size);
        Ok(Self {
            sizes: sizes.collect::<Result<_>>()?,
            has_full_tiles: options.flag("no-min-max-bounds")?,
        })
    }

    fn tile(&self, b: &mut Builder<'_>, op: Parallel) {
        let loops: Vec<[Value; 3]> = op.dimensions(b).collect();
        let sizes: Vec<i64> =
            (0..loops.len()).map(|at| *self.sizes.get(at).unwrap_or(&1)).collect();
        let zero = Static(0).to_value(b);
        let factors: Values = sizes.iter().map(|&size| Static(size).to_value(b)).collect();
        let mut tiles = loops.clone();
        for ([_, _, step], factor) in tiles.iter_mut().zip(factors) {
            *step = arith::MulI::build(b, *step, factor).result(b);
        }
        let starts = enter(b, &tiles);

        let (mut points, mut needs_guard) = (Vec::new(), false);
        for (at, &[_, upper, step]) in loops.iter().enumerate() {
            let mut extent = tiles[at][2];
            if !divides(b, sizes[at], loops[at]) {
                needs_guard |= self.has_full_tiles;
                if !self.has_full_tiles {
                    let map = rest_of_tile(b);
                    extent = affine::Min::build(b, &[extent, upper, starts[at]], map).result(b);
                }
            }
            points.push([zero, extent, step]);
        }
        let offsets = enter(b, &points);
        let variables: Values = (offsets.into_iter().zip(starts))
            .map(|(offset, start)| arith::AddI::build(b, offset, start).result(b))
            .collect();
        if needs_guard {
            guard(b, &variables, &loops);
        }
        let (body, point) = (op.body(b), b.point);
        let (block, exit) = (block_of(body, b), terminator_of::<Op>(body, b));
        b.erase(exit);
        b.inline_block(block, point, &variables);
        b.erase(op);
    }
}

/// Makes a loop, moves the builder into it, and returns its variables.
fn enter(b: &mut Builder<'_>, loops: &[[Value; 3]]) -> Values {
    let body = Parallel::define(b, loops, &[], |_, _| {}).body(b);
    b.point = InsertPoint::Before(terminator_of(body, b));
    body.arguments(b).to_vec()
}

/// Moves the builder to where each variable is below the upper bound of its loop.
fn guard(b: &mut Builder<'_>, variables: &[Value], loops: &[[Value; 3]]) {
    let mut is_inside = arith::Constant::bool(b, true);
    for (&variable, &[_, upper, _]) in variables.iter().zip(loops) {
        let is_below = arith::CmpI::build(b, variable, upper, arith::IntPredicate::Slt).result(b);
        is_inside = arith::AndI::build(b, is_inside, is_below).result(b);
    }
    b.point = if_then(b, is_inside);
}

/// Whether the loop is known to be made of whole tiles.
fn divides(ir: &Ir, size: i64, bounds: [Value; 3]) -> bool {
    let [Some(lower), Some(upper), Some(step @ 1..)] = bounds.map(|it| Dynamic(it).constant(ir))
    else {
        return false;
    };
    upper <= lower || upper.abs_diff(lower).div_ceil(step as u64).is_multiple_of(size as u64)
}

/// `(size, end, start) -> (size, end - start)`
fn rest_of_tile(ir: &Ir) -> Attr {
    let mut builder = AffineBuilder::new();
    let [size, end, start] = [0, 1, 2].map(|position| builder.dim(position));
    let rest = builder.sub(end, start);
    Attr::affine_map(ir, builder.map(3, 0, &[size, rest]))
}
