//! Offsets, sizes and strides: `[%i, 0] [4, %n] [1, 1]`.
//!
//! An op that has them declares the operand groups `offsets`, `sizes` and `strides`, and as its first
//! attributes `static_offsets`, `static_sizes` and `static_strides`.

use smallvec::SmallVec;
use tessir_dialect_core::mixed::{self, Mixed};
use tessir_engine::text::{Fields, OpParser, OpPrinter};
use tessir_engine::{
    Attr, Builder, Context, DYNAMIC, Directive, Ir, Op, Outline, Result, Shape, Value, Values,
};

use super::{MixedList, embed_constants, static_numbers};

/// The positions of some dimensions.
pub type Dims = SmallVec<[usize; 6]>;

/// One of the three lists of a [`Slice`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum List {
    /// Where each dimension starts.
    Offsets,
    /// How many elements each has.
    Sizes,
    /// How far apart those are.
    Strides,
}

impl List {
    /// The lists, in the order of the text.
    pub const ALL: [Self; 3] = [Self::Offsets, Self::Sizes, Self::Strides];

    /// The name of its operand group.
    pub fn name(self) -> &'static str {
        ["offsets", "sizes", "strides"][self as usize]
    }

    /// The name of one of its items.
    pub fn noun(self) -> &'static str {
        self.name().trim_end_matches('s')
    }

    /// Its numbers in `op`, with [`DYNAMIC`] for each operand.
    pub fn numbers(self, op: Outline<'_>) -> Shape {
        let array = op.declared_attr(self as usize).expect("each list has its numbers");
        mixed::numbers(&op, array).collect()
    }

    /// Its items in `op`.
    pub fn items(self, op: Op, ir: &Ir) -> impl Iterator<Item = Mixed> {
        let array = op.declared_attr(ir, self as usize).expect("each list has its numbers");
        let group = op.def(ir).operand_group(self.name()).expect("each list has its operands");
        mixed::join(ir, array, op.operand_group(ir, group))
    }

    /// Reads it, in square brackets.
    pub fn parse(self, p: &mut OpParser<'_>, fields: &mut Fields) -> Result {
        let (numbers, names) = mixed::parse(p, "[]")?;
        fields.state.set_declared_attr(p.context(), self as usize, Some(numbers));
        fields.set_operands(self.name(), &names);
        Ok(())
    }

    /// Writes it, in square brackets.
    pub fn print(self, op: Op, p: &mut OpPrinter<'_>) {
        p.write("[");
        mixed::print(p, self.items(op, p.ir()));
        p.write("]");
    }
}

/// A strided box in a shaped value.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct Slice {
    /// Where each dimension starts.
    pub offsets: MixedList,
    /// How many elements each has.
    pub sizes: MixedList,
    /// How far apart those are.
    pub strides: MixedList,
}

impl Slice {
    /// `custom<Slice>(..)` in a format: the three lists, with nothing between them.
    pub const DIRECTIVE: Directive = Directive {
        name: "Slice",
        parse: |p, fields| List::ALL.iter().try_for_each(|list| list.parse(p, fields)),
        print: |op, p| {
            for list in List::ALL {
                p.write(if list == List::Offsets { "" } else { " " });
                list.print(op, p);
            }
        },
    };

    /// The lists of `op`.
    pub fn of(op: Op, ir: &Ir) -> Self {
        let [offsets, sizes, strides] = List::ALL.map(|list| list.items(op, ir).collect());
        Self { offsets, sizes, strides }
    }

    /// Turns constant values into numbers, where those are valid. Says whether there was one.
    pub fn embed_constants(&mut self, ir: &Ir) -> bool {
        embed_constants(ir, &mut self.offsets, 0)
            | embed_constants(ir, &mut self.sizes, 0)
            | embed_constants(ir, &mut self.strides, i64::MIN)
    }

    /// Turns each offset that would make it an invalid slice of `source` into a value. Such a slice
    /// is valid IR as long as it is not seen to be out of bounds, and may never be taken.
    pub fn keep_valid(&mut self, b: &mut Builder<'_>, source: Value) {
        let shape = Shape::from(source.ty(b).shape(b).unwrap_or_default());
        for (dim, limit) in shape.into_iter().enumerate() {
            let lists = [&self.offsets, &self.sizes, &self.strides]
                .map(|it| static_numbers(&it[dim..=dim]));
            if lists[0][0] < 0 || Self::check_bounds(&[limit], &lists).is_err() {
                self.offsets[dim] = Mixed::Dynamic(self.offsets[dim].to_value(b));
            }
        }
    }

    /// Whether it starts at the first element and skips none.
    pub fn is_prefix(&self, ir: &Ir) -> bool {
        self.offsets.iter().all(|it| it.constant(ir) == Some(0))
            && self.strides.iter().all(|it| it.constant(ir) == Some(1))
    }

    /// Checks that the lists of `op` fit their operands, and have these lengths.
    pub fn verify(op: Outline<'_>, offset_count: usize, rank: usize) -> Result {
        let fail = |message: String| Err(op.bare_error(message));
        let numbers = List::ALL.map(|list| list.numbers(op));
        for (list, numbers) in List::ALL.into_iter().zip(&numbers) {
            let (name, found) = (list.name(), op.types(list.name()).len());
            let expected = numbers.iter().filter(|&&number| number == DYNAMIC).count();
            if found != expected {
                return fail(format!(
                    "expected the number of '{name}' to match the number of dynamic entries in \
                     'static_{name}' ({found} vs {expected})"
                ));
            }
        }
        let [offsets, sizes, strides] = numbers.each_ref().map(|it| it.len());
        let differ = |[first, second]: [&str; 2], a, b| {
            fail(format!(
                "expected mixed {first} rank to match mixed {second} rank ({a} vs {b}) so the rank \
                 of the result type is well-formed"
            ))
        };
        if offsets != sizes && !(offsets == 1 && offset_count == 1) {
            return differ(["offsets", "sizes"], offsets, sizes);
        }
        if sizes != strides {
            return differ(["sizes", "strides"], sizes, strides);
        }
        for (noun, found, expected) in [("offset", offsets, offset_count), ("size", sizes, rank)] {
            if found != expected {
                return fail(format!("expected {expected} {noun} values, got {found}"));
            }
        }
        for (list, numbers) in [List::Offsets, List::Sizes].into_iter().zip(&numbers) {
            if let Some(number) = numbers.iter().find(|&&it| it < 0 && it != DYNAMIC) {
                let name = list.name();
                return fail(format!("expected {name} to be non-negative, but got {number}"));
            }
        }
        Ok(())
    }

    /// Checks that the offsets, sizes and strides stay within `shape`, as far as all are known.
    pub fn check_bounds(shape: &[i64], lists: &[Shape; 3]) -> Result<(), String> {
        for (dim, &limit) in shape.iter().enumerate() {
            let [offset, size, stride] = lists.each_ref().map(|list| list[dim]);
            if limit == DYNAMIC || offset == DYNAMIC {
                continue;
            }
            if offset >= limit {
                return Err(format!("offset {dim} is out-of-bounds: {offset} >= {limit}"));
            }
            let last = i128::from(offset) + (i128::from(size) - 1) * i128::from(stride);
            if size != DYNAMIC && stride != DYNAMIC && last >= limit.into() {
                return Err(format!(
                    "slice along dimension {dim} runs out-of-bounds: {last} >= {limit}"
                ));
            }
        }
        Ok(())
    }

    /// The attribute and the operands that keep each list.
    pub fn split(&self, cx: &Context) -> [(Attr, Values); 3] {
        [&self.offsets, &self.sizes, &self.strides].map(|it| mixed::split(cx, it.iter().copied()))
    }
}

/// Which dimensions of the shape `full` are those of `reduced`, if that only lacks some of size 1.
/// `agree` can refuse to pair two dimensions of one size. Where there is a choice, later ones stay.
///
/// ```
/// use tessir_dialect_kernel::views::kept_dims;
///
/// assert_eq!(kept_dims(&[1, 1, 8, 1], &[1, 8], |_, _| true).unwrap()[..], [1, 2]);
/// assert_eq!(kept_dims(&[2, 8], &[8], |_, _| true), None);
/// ```
pub fn kept_dims(
    full: &[i64],
    reduced: &[i64],
    agree: impl Fn(usize, usize) -> bool,
) -> Option<Dims> {
    let mut kept = Dims::new();
    for (dim, &size) in full.iter().enumerate().rev() {
        let next = (reduced.len() - kept.len()).checked_sub(1);
        if next.is_some_and(|next| reduced[next] == size && agree(dim, next)) {
            kept.push(dim);
        } else if size != 1 {
            return None;
        }
    }
    kept.reverse();
    (kept.len() == reduced.len()).then_some(kept)
}
