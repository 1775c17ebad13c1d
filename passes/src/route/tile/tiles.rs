//! Running a contraction in tiles.
//!
//! A workgroup computes one tile of the result, and each of its threads keeps some rows and columns
//! of that in registers. In each step, the threads bring a *panel* of each factor, a few terms deep,
//! into the workgroup's memory. They fetch the next panels into registers while they multiply.
//!
//! A panel is read as vectors. The lanes of a vector are a quarter of the tile apart, so that
//! neighbouring threads have neighbouring elements whenever they reach a buffer.

use tessir_dialect::Mixed::{self, Static};
use tessir_dialect::{arith, gpu, memref, vector};
use tessir_engine::{Attr, Builder, DYNAMIC, Shape, Type, Value, Values};

use super::contraction::{Contraction, Factor};
use super::plan::{LANES, Limits, Side, Tiles};
use super::point::{Point, Work};
use super::teams::Parts;
use super::workgroups::{for_each_workgroup, shared_buffer};
use crate::gpu::{Workgroup, index};
use crate::route::code::{self, Extents, coordinates, fold, place, repeat, when};

pub fn launch(
    b: &mut Builder<'_>,
    work: &Work<'_>,
    product: &Contraction,
    plan: Tiles,
    limits: &Limits,
) {
    let parts = (plan.parts > 1).then(|| Parts::new(b, work, plan.parts));
    let sizes_of = |own: &[usize]| own.iter().map(|&it| work.outer[it]).collect::<Extents>();
    let (batch, sizes) =
        (sizes_of(&product.batch), product.factors.each_ref().map(|it| sizes_of(&it.own)));
    let grid = |b: &mut Builder<'_>| {
        let [down, across] = [0, 1].map(|side| {
            let length = code::total(b, &sizes[side]);
            index::ceil_div(b, length, Static(plan.sides[side].length()))
        });
        [Static(plan.parts), code::total(b, &batch), down, across]
    };
    for_each_workgroup(b, grid, plan.threads(), |b, workgroup, [part, matrix, down, across]| {
        let mut origin = Extents::from_elem(Static(0), work.outer.len());
        for (&at, coordinate) in product.batch.iter().zip(coordinates(b, matrix, &batch)) {
            origin[at] = coordinate;
        }
        let vector = Type::vector(b, &[LANES], product.sum.ty).expect("it holds numbers");
        let thread = workgroup.thread(b);
        let ranks = coordinates(b, thread, &plan.sides.map(|it| Static(it.threads)));
        let panels = [0, 1].map(|at| {
            let side = plan.sides[at];
            // One more vector puts the terms of a row in different banks.
            let shape = [plan.depth, side.vectors() + i64::from(product.factors[at].is_along_sum)];
            let slots = side.vectors() * plan.depth / plan.threads();
            Panel {
                factor: &product.factors[at],
                side,
                sizes: &sizes[at],
                length: code::total(b, &sizes[at]),
                start: place(b, [down, across][at], Static(side.length()), Static(0)),
                rank: ranks[at],
                slots,
                shared: shared_buffer(b, workgroup, &shape, vector),
                fetched: private_buffer(b, &[slots, LANES], product.sum.ty),
            }
        });
        let tile = Tile { work, product, plan, workgroup, vector, origin, panels };
        let sums = tile.multiply(b, part);
        tile.for_each_sum(b, &sums, |b, at, sum| match &parts {
            Some(parts) => {
                let number = at
                    .iter()
                    .zip(&work.outer)
                    .fold(Static(0), |all, (&at, &size)| place(b, all, size, at));
                parts.store(b, part, number, &[sum]);
            }
            None => {
                let mut point = Point::new(work, at);
                point.run(b, |b, point, step| point.finish(b, step.stage, &[sum]));
                point.store(b, None);
            }
        });
    });
    if let Some(parts) = parts {
        parts.combine(b, work, limits);
    }
}

fn private_buffer(b: &mut Builder<'_>, shape: &[i64], element: Type) -> Value {
    let ty = Type::memref(b, shape, element, None, None).expect("it holds numbers");
    memref::Alloca::build(b, ty, &[], &[]).memref(b)
}

/// The part of a factor that a tile needs in one step.
struct Panel<'a> {
    factor: &'a Factor,
    side: Side,
    /// Those of the factor's own coordinates, and their product.
    sizes: &'a [Mixed],
    length: Mixed,
    /// The first row or column of the tile.
    start: Mixed,
    /// Where the thread is along this side.
    rank: Mixed,
    /// How many of its vectors each thread fetches.
    slots: i64,
    shared: Value,
    fetched: Value,
}

impl Panel<'_> {
    /// The row or column of the result that a lane of the vector at `position` is for.
    fn line(&self, b: &mut Builder<'_>, position: Mixed, lane: Mixed) -> Mixed {
        let first = index::add(b, self.start, position);
        place(b, lane, Static(self.side.vectors()), first)
    }

    /// The position of one of the vectors that the thread multiplies.
    fn position(&self, b: &mut Builder<'_>, own: Mixed) -> Mixed {
        place(b, own, Static(self.side.threads), self.rank)
    }

    /// `point`, moved to a row or a column.
    fn at_line(&self, b: &mut Builder<'_>, point: &Extents, line: Mixed) -> Extents {
        let mut point = point.clone();
        for (&at, coordinate) in self.factor.own.iter().zip(coordinates(b, line, self.sizes)) {
            point[at] = coordinate;
        }
        point
    }
}

/// A tile, as one thread sees it.
struct Tile<'a> {
    work: &'a Work<'a>,
    product: &'a Contraction,
    plan: Tiles,
    workgroup: Workgroup,
    vector: Type,
    /// The first point of its matrix.
    origin: Extents,
    panels: [Panel<'a>; 2],
}

impl Tile<'_> {
    /// The thread's sums for one part of the terms: for each of its rows, its vectors of columns.
    fn multiply(&self, b: &mut Builder<'_>, part: Mixed) -> Values {
        let Tiles { depth, parts, sides: [rows, columns], .. } = self.plan;
        let terms = code::total(b, self.work.main().sizes);
        let steps = index::ceil_div(b, terms, Static(depth * parts));
        let first = place(b, part, steps, Static(0));
        let zero = self.product.sum.identity(b).constant(b).expect("it is a constant");
        let zeros = Attr::splat(b, self.vector, zero);
        let zeros = arith::Constant::build(b, zeros).result(b);
        let zeros = Values::from_elem(zeros, (rows.each * LANES * columns.each) as usize);

        self.fetch(b, terms, first);
        fold(b, steps, &zeros, |b, step, sums| {
            self.share(b);
            gpu::Barrier::build(b);
            if steps != Static(1) {
                let next = index::add(b, step, Static(1));
                let has_next = index::is_less(b, next, steps);
                let next = index::add(b, first, next);
                when(b, Some(has_next), |b| self.fetch(b, terms, next));
            }
            let sums = fold(b, Static(depth), sums, |b, term, sums| self.add_term(b, term, sums));
            gpu::Barrier::build(b);
            sums
        })
    }

    /// Runs `body` for each vector of a panel that the thread fetches, with its term and position.
    fn for_each_slot(
        &self,
        b: &mut Builder<'_>,
        panel: &Panel<'_>,
        body: impl FnOnce(&mut Builder<'_>, Mixed, [Mixed; 2]),
    ) {
        let (thread, threads) = (self.workgroup.thread(b), self.workgroup.size);
        let is_along_sum = panel.factor.is_along_sum;
        let width = if is_along_sum { self.plan.depth } else { panel.side.vectors() };
        let (slow, fast) =
            (index::div(b, thread, Static(width)), index::rem(b, thread, Static(width)));
        repeat(b, panel.slots, |b, slot| {
            let slow = place(b, slot, Static(threads / width), slow);
            body(b, slot, if is_along_sum { [fast, slow] } else { [slow, fast] });
        });
    }

    /// Computes the thread's elements of the panels of a step. A term past the last is 0. A line
    /// past the last repeats it, and its sums are dropped.
    fn fetch(&self, b: &mut Builder<'_>, terms: Mixed, step: Mixed) {
        let (main, sum, depth) = (self.work.main(), self.product.sum, self.plan.depth);
        for panel in &self.panels {
            self.for_each_slot(b, panel, |b, slot, [term, position]| {
                let term = place(b, step, Static(depth), term);
                let exists = code::is_inside(b, term, terms, depth * self.plan.parts);
                repeat(b, LANES, |b, lane| {
                    let (line, zero) = (panel.line(b, position, lane), sum.identity(b));
                    let line = code::clamp(b, line, panel.length, panel.side.length());
                    let point = Point::new(self.work, panel.at_line(b, &self.origin, line));
                    let compute = |b: &mut Builder<'_>| {
                        let inner = coordinates(b, term, main.sizes);
                        let element =
                            point.evaluate(b, main.stage, &inner, &[panel.factor.value])[0];
                        sum.widen(b, element)
                    };
                    let element = code::choose(b, exists, sum.ty, compute, |_| zero);
                    code::store(b, element, panel.fetched, &[slot, lane]);
                });
            });
        }
    }

    /// Moves what has been fetched to the workgroup's memory.
    fn share(&self, b: &mut Builder<'_>) {
        for panel in &self.panels {
            self.for_each_slot(b, panel, |b, slot, place| {
                let lanes: Values = (0..LANES)
                    .map(|lane| code::load(b, panel.fetched, &[slot, Static(lane)]))
                    .collect();
                let vector = vector::FromElements::build(b, self.vector, &lanes).dest(b);
                code::store(b, vector, panel.shared, &place);
            });
        }
    }

    fn add_term(&self, b: &mut Builder<'_>, term: Mixed, sums: &[Value]) -> Values {
        let [rows, columns] = self.panels.each_ref().map(|panel| {
            let load = |own| {
                let position = panel.position(b, Static(own));
                code::load(b, panel.shared, &[term, position])
            };
            (0..panel.side.each).map(load).collect::<Values>()
        });
        let mut next = Values::new();
        for vector in rows {
            for row in vector::ToElements::build(b, vector).elements(b).to_vec() {
                let row = vector::Broadcast::build(b, self.vector, row).vector(b);
                for &column in &columns {
                    next.push(multiply_add(b, row, column, sums[next.len()]));
                }
            }
        }
        next
    }

    /// Runs `body` for each of the thread's points that exists, with its sum. Loops over an array
    /// keep the kernel short, and a driver unrolls them.
    fn for_each_sum(
        &self,
        b: &mut Builder<'_>,
        sums: &[Value],
        body: impl FnOnce(&mut Builder<'_>, Extents, Value),
    ) {
        let [rows, columns] = &self.panels;
        let array = private_buffer(b, &[sums.len() as i64], self.vector);
        for (at, &sum) in (0..).zip(sums) {
            code::store(b, sum, array, &[Static(at)]);
        }
        for_each_line(b, rows, &self.origin, |b, [own, lane], point| {
            let row = place(b, own, Static(LANES), lane);
            for_each_line(b, columns, &point, |b, [own, lane], point| {
                let at = place(b, row, Static(columns.side.each), own);
                let (vector, lane) = (code::load(b, array, &[at]), lane.to_value(b));
                let position = Shape::from_elem(DYNAMIC, 1);
                let sum = vector::Extract::build(b, self.product.sum.ty, vector, &[lane], position)
                    .result(b);
                body(b, point, sum);
            });
        });
    }
}

/// Runs `body` for each row or column of the thread that exists, with its vector and its lane.
fn for_each_line(
    b: &mut Builder<'_>,
    panel: &Panel<'_>,
    point: &Extents,
    body: impl FnOnce(&mut Builder<'_>, [Mixed; 2], Extents),
) {
    repeat(b, panel.side.each, |b, own| {
        let position = panel.position(b, own);
        repeat(b, LANES, |b, lane| {
            let line = panel.line(b, position, lane);
            let exists = code::is_inside(b, line, panel.length, panel.side.length());
            when(b, exists, |b| {
                let point = panel.at_line(b, point, line);
                body(b, [own, lane], point);
            });
        });
    });
}

fn multiply_add(b: &mut Builder<'_>, x: Value, y: Value, sum: Value) -> Value {
    if sum.ty(b).element_or_self(b).is_float(b) {
        return vector::Fma::build(b, x, y, sum).result(b);
    }
    let product = arith::MulI::build(b, x, y).result(b);
    arith::AddI::build(b, sum, product).result(b)
}
