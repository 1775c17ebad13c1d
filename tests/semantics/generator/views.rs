//! Views of an invocation's row, and vectors of any rank that are moved through them.
//!
//! The generator lists the column of each element of a view. So the kernel's twin, which the
//! evaluator runs, has plain loads and stores, and knows nothing of strides.

use super::kernel::{COLUMNS, buffer, element};
use super::{Generator, Ty};

/// A memref whose sizes, strides and offset are all dynamic.
#[derive(Clone)]
struct View {
    name: String,
    ty: Ty,
    shape: Vec<usize>,
    /// The column of each element, in row-major order, if `shift` is 0.
    columns: Vec<usize>,
    /// An index that is added to each column.
    shift: String,
}

fn dynamic(rank: usize, ty: Ty) -> String {
    let strides = vec!["?"; rank].join(", ");
    format!("memref<{}{ty}, strided<[{strides}], offset: ?>>", "?x".repeat(rank))
}

fn vector(shape: &[usize], ty: Ty) -> String {
    format!("vector<{}{ty}>", shape.iter().map(|size| format!("{size}x")).collect::<String>())
}

/// The indices of each element of `shape`, in row-major order.
fn positions(shape: &[usize]) -> Vec<Vec<usize>> {
    shape.iter().fold(vec![Vec::new()], |all, &size| {
        all.iter().flat_map(|outer| (0..size).map(|at| [&outer[..], &[at]].concat())).collect()
    })
}

impl View {
    fn memref(&self) -> String {
        dynamic(self.shape.len(), self.ty)
    }

    fn column(&self, indices: &[usize]) -> Option<usize> {
        Some(self.columns[positions(&self.shape).iter().position(|it| it == indices)?])
    }
}

impl Generator {
    pub(super) fn view_statement(&mut self, ty: Ty) {
        let mut view = self.row(ty);
        for _ in 0..self.below(5) {
            view = match self.below(5) {
                0 => self.slice(view),
                1 => self.transpose(view),
                2 => self.collapse(view),
                _ => self.expand(view),
            };
        }
        match self.below(5) {
            0 => self.ask_size(&view),
            1 | 2 => self.read(&view),
            _ => self.write(&view),
        }
    }

    /// An op that the twin lacks.
    fn own(&mut self, op: String) -> String {
        let name = self.fresh("%w");
        self.text += &format!("{name} = {op}\n");
        name
    }

    /// Indices that are constants, or that no compiler knows.
    fn numbers(&mut self, numbers: &[usize]) -> String {
        let number = |&number: &usize| {
            let constant = self.constant("index", number as i64);
            if self.below(2) == 0 {
                constant
            } else {
                self.own(format!("arith.addi {constant}, %nought : index"))
            }
        };
        numbers.iter().map(number).collect::<Vec<_>>().join(", ")
    }

    /// All but the first or the last column of the row, as a select, a branch or a loop decides.
    fn row(&mut self, ty: Ty) -> View {
        let (all, row) = (dynamic(2, ty), dynamic(1, ty));
        let whole = self.own(format!("memref.cast %{ty}s : {} to {all}", buffer(ty)));
        let [first, second] = [0, 1].map(|start| {
            let size = self.numbers(&[COLUMNS - 1]);
            self.own(format!(
                "memref.subview {whole}[%row, {start}] [1, {size}] [1, 1] : {all} to {row}"
            ))
        });
        let (trips, zero, one) =
            (self.small("index"), self.constant("index", 0), self.constant("index", 1));
        let mut shift = self.define("index", format!("arith.andi {trips}, {one} : index"));
        let is_odd = self.own(format!("arith.cmpi eq, {shift}, {one} : index"));
        let name = match self.below(4) {
            0 => self.own(format!("arith.select {is_odd}, {second}, {first} : {row}")),
            1 => self.own(format!(
                "scf.if {is_odd} -> {row} {{\nscf.yield {second} : {row}\n}} else {{\nscf.yield {first} : {row}\n}}"
            )),
            2 => {
                let name = self.fresh("%w");
                self.text += &format!(
                    "{name}:2 = scf.for {name}_i = {zero} to {trips} step {one} \
                     iter_args({name}_a = {first}, {name}_b = {second}) -> ({row}, {row}) {{\n\
                     scf.yield {name}_b, {name}_a : {row}, {row}\n}}\n"
                );
                name + "#0"
            }
            _ => {
                shift = zero;
                first
            }
        };
        View { name, ty, shape: vec![COLUMNS - 1], columns: (0..COLUMNS - 1).collect(), shift }
    }

    /// The view that `op` makes, in which the element at some indices is at `source` of them in `view`.
    fn derive(
        &mut self,
        view: View,
        op: String,
        shape: Vec<usize>,
        source: impl Fn(&[usize]) -> Vec<usize>,
    ) -> View {
        let name = self.own(format!("{op} {}", dynamic(shape.len(), view.ty)));
        let columns =
            positions(&shape).iter().map(|it| view.column(&source(it)).unwrap()).collect();
        View { name, shape, columns, ..view }
    }

    fn slice(&mut self, view: View) -> View {
        let starts: Vec<_> = view.shape.iter().map(|&size| self.below(size.div_ceil(3))).collect();
        let steps: Vec<_> = view.shape.iter().map(|_| 1 + self.below(2)).collect();
        let shape: Vec<_> = (0..starts.len())
            .map(|dim| (view.shape[dim] - starts[dim]).div_ceil(steps[dim]))
            .collect();
        let lists = [&starts, &shape, &steps].map(|it| self.numbers(it)).join("] [");
        let op = format!("memref.subview {}[{lists}] : {} to", view.name, view.memref());
        self.derive(view, op, shape, |at| {
            (0..at.len()).map(|dim| starts[dim] + at[dim] * steps[dim]).collect()
        })
    }

    /// Moves the first dimension to the end.
    fn transpose(&mut self, view: View) -> View {
        let dims: Vec<_> = (0..view.shape.len()).map(|dim| format!("d{dim}")).collect();
        let map = format!("({}) -> ({})", dims.join(", "), rotated(&dims).join(", "));
        let (op, shape) = (
            format!("memref.transpose {} {map} : {} to", view.name, view.memref()),
            rotated(&view.shape),
        );
        self.derive(view, op, shape, |at| [&at[at.len() - 1..], &at[..at.len() - 1]].concat())
    }

    /// Splits the last dimension in two.
    fn expand(&mut self, view: View) -> View {
        let (last, size) = (view.shape.len() - 1, view.shape[view.shape.len() - 1]);
        let inner = self.choose(&(1..=size).filter(|it| size % it == 0).collect::<Vec<_>>());
        let shape = [&view.shape[..last], &[size / inner, inner]].concat();
        let groups: Vec<_> = (0..last).map(|dim| vec![dim]).chain([vec![last, last + 1]]).collect();
        let sizes = self.numbers(&shape);
        let op = format!(
            "memref.expand_shape {} {groups:?} output_shape [{sizes}] : {} into",
            view.name,
            view.memref()
        );
        self.derive(view, op, shape, |at| {
            [&at[..last], &[at[last] * inner + at[last + 1]]].concat()
        })
    }

    /// Makes one dimension of all, if the elements are evenly spaced.
    fn collapse(&mut self, view: View) -> View {
        if view.shape.len() == 1 || view.columns.windows(3).any(|it| it[0] + it[2] != 2 * it[1]) {
            return view;
        }
        let (all, group) = (positions(&view.shape), Vec::from_iter(0..view.shape.len()));
        let op =
            format!("memref.collapse_shape {} [{group:?}] : {} into", view.name, view.memref());
        self.derive(view, op, vec![all.len()], |at| all[at[0]].clone())
    }

    fn ask_size(&mut self, view: &View) {
        let dim = self.below(view.shape.len());
        let (index, size) = (self.numbers(&[dim]), self.fresh("%v"));
        self.text += &format!("{size} = memref.dim {}, {index} : {}\n", view.name, view.memref());
        self.twin += &format!("{size} = arith.constant {} : index\n", view.shape[dim]);
        self.scope.push((size, "index"));
    }

    /// Where a transfer starts, its shape, and the place of each of its lanes that is in bounds.
    fn window(&mut self, view: &View) -> (String, Vec<usize>, Vec<Option<String>>) {
        let starts: Vec<_> = view.shape.iter().map(|&size| self.below(size.div_ceil(2))).collect();
        let most = if starts.len() == 1 { 9 } else { 6 / starts.len().min(3) };
        let shape: Vec<_> = starts.iter().map(|_| 1 + self.below(most)).collect();
        let place = |at: Vec<usize>| {
            let indices: Vec<_> = at.iter().zip(&starts).map(|(at, start)| at + start).collect();
            let (column, shifted) =
                (self.constant("index", view.column(&indices)? as i64), self.fresh("%t"));
            self.twin += &format!("{shifted} = arith.addi {column}, {} : index\n", view.shift);
            Some(element(view.ty, &shifted))
        };
        let places = positions(&shape).into_iter().map(place).collect();
        (format!("{}[{}]", view.name, self.numbers(&starts)), shape, places)
    }

    /// Reads a vector, transposes it, and brings its lanes into scope.
    fn read(&mut self, view: &View) {
        let ((start, shape, places), ty, padding) =
            (self.window(view), view.ty, self.pick(view.ty));
        let (plain, turned) = (vector(&shape, ty), vector(&rotated(&shape), ty));
        let read = self
            .own(format!("vector.transfer_read {start}, {padding} : {}, {plain}", view.memref()));
        let order = rotated(&Vec::from_iter(0..shape.len()));
        let transposed =
            self.own(format!("vector.transpose {read}, {order:?} : {plain} to {turned}"));
        let lanes = self.values(&vec![ty; places.len()]);
        self.text +=
            &format!("{} = vector.to_elements {transposed} : {turned}\n", super::names(&lanes));

        let (count, yes) = (places.len() / shape[0], self.constant("i1", 1));
        for (at, (lane, _)) in lanes.iter().enumerate() {
            self.twin += &match &places[at % shape[0] * count + at / shape[0]] {
                Some(place) => format!("{lane} = memref.load {place}\n"),
                None => format!("{lane} = arith.select {yes}, {padding}, {padding} : {ty}\n"),
            };
        }
        self.scope.extend(lanes);
    }

    /// Writes the result of an op on two vectors.
    fn write(&mut self, view: &View) {
        let ((start, shape, places), ty) = (self.window(view), view.ty);
        let op = if super::is_integer(ty) {
            self.word("addi muli xori maxsi")
        } else {
            self.word("mulf maximumf")
        };
        let (whole, lanes) = (
            vector(&shape, ty),
            [(); 2].map(|()| Vec::from_iter(places.iter().map(|_| self.pick(ty)))),
        );
        let [lhs, rhs] = [0, 1]
            .map(|at| self.own(format!("vector.from_elements {} : {whole}", lanes[at].join(", "))));
        let result = self.own(format!("arith.{op} {lhs}, {rhs} : {whole}"));
        self.text +=
            &format!("vector.transfer_write {result}, {start} : {whole}, {}\n", view.memref());
        for (at, place) in places.iter().enumerate() {
            if let Some(place) = place {
                let (lane, lhs, rhs) = (self.fresh("%t"), &lanes[0][at], &lanes[1][at]);
                self.twin += &format!(
                    "{lane} = arith.{op} {lhs}, {rhs} : {ty}\nmemref.store {lane}, {place}\n"
                );
            }
        }
    }
}

fn rotated<T: Clone>(items: &[T]) -> Vec<T> {
    [&items[1..], &items[..1]].concat()
}
