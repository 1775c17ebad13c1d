//! Viewing a buffer's memory with another offset, sizes and strides.

use smallvec::SmallVec;
use tessir_engine::constraints::*;
use tessir_engine::text::{Fields, Namer, OpParser, OpPrinter};
use tessir_engine::{
    Attr, AttrKind, DYNAMIC, Directive, Folded, Folder, Ir, Op, OpView, Result, Rewriter, Shape,
    Type, define_ops,
};

use super::cast::can_cast;
use super::{ANY_MEMREF, Cast, MemRefType, RANKED, Strides, memory_space};
use tessir_dialect_core::mixed::{self, Mixed};

const STRIDED: TypeConstraint =
    TypeConstraint::new("strided memref of any type values", |ty, cx| {
        MemRefType::of(cx, ty).is_some_and(|it| it.strides(cx).is_some())
    })
    .of_class(&RANKED);

define_ops! {
    pub(super) const OPS;

    /// The memory of `source` with a new layout. The offset counts from the start of the memory,
    /// whatever the offset of `source` is.
    pub struct ReinterpretCast = "memref.reinterpret_cast" {
        operands: {
            source: ANY_MEMREF,
            offsets: Variadic<INDEX>,
            sizes: Variadic<INDEX>,
            strides: Variadic<INDEX>,
        },
        results: { result: STRIDED },
        attributes: {
            static_offsets: DenseI64ArrayAttr,
            static_sizes: DenseI64ArrayAttr,
            static_strides: DenseI64ArrayAttr,
        },
        format: "$source `to` \
                 custom<Lists>($offsets, $static_offsets, $sizes, $static_sizes, $strides, $static_strides) \
                 attr-dict `:` type($source) `to` type($result)",
        traits: [Pure, SizedOperandGroups],
        directives: [Directive { name: "Lists", parse: parse_lists, print: print_lists }],
        result_names: name,
        verify: verify,
        fold: fold,
        patterns: [bypass_view, embed_constants],
    }
}

/// One of the op's three lists.
#[derive(Clone, Copy)]
struct List {
    /// The slot of its numbers. Its operands are the group after that many and the source.
    slot: usize,
    keyword: &'static str,
    noun: &'static str,
    group: &'static str,
}

const OFFSETS: List = List { slot: 0, keyword: "offset", noun: "offset", group: "offsets" };
const SIZES: List = List { slot: 1, keyword: "sizes", noun: "size", group: "sizes" };
const STRIDES: List = List { slot: 2, keyword: "strides", noun: "stride", group: "strides" };
const LISTS: [List; 3] = [OFFSETS, SIZES, STRIDES];

impl ReinterpretCast {
    /// Where the first element is, in elements.
    pub fn offset(self, ir: &Ir) -> Mixed {
        self.items(ir, OFFSETS).next().expect("a view has one offset")
    }

    /// The size of each dimension.
    pub fn mixed_sizes(self, ir: &Ir) -> impl Iterator<Item = Mixed> {
        self.items(ir, SIZES)
    }

    /// The stride of each dimension, in elements.
    pub fn mixed_strides(self, ir: &Ir) -> impl Iterator<Item = Mixed> {
        self.items(ir, STRIDES)
    }

    /// The type of the view.
    pub fn result_type(self, ir: &Ir) -> MemRefType<'_> {
        MemRefType::of(ir, self.result(ir).ty(ir)).expect("the result is a ranked memref")
    }

    fn result_strides(self, ir: &Ir) -> Strides {
        self.result_type(ir).strides(ir).expect("the result is strided")
    }

    fn array(self, ir: &Ir, list: List) -> Attr {
        self.declared_attr(ir, list.slot).expect("each list has its numbers")
    }

    fn numbers(self, ir: &Ir, list: List) -> impl ExactSizeIterator<Item = i64> + Clone {
        mixed::numbers(ir, self.array(ir, list))
    }

    fn items(self, ir: &Ir, list: List) -> impl Iterator<Item = Mixed> {
        mixed::join(ir, self.array(ir, list), self.operand_group(ir, list.slot + 1))
    }
}

fn parse_lists(p: &mut OpParser<'_>, fields: &mut Fields) -> Result {
    for list in LISTS {
        if list.slot > 0 {
            p.expect(",")?;
        }
        p.expect_keyword(list.keyword)?;
        p.expect(":")?;
        let (numbers, names) = mixed::parse(p, "[]")?;
        fields.state.set_declared_attr(p.context(), list.slot, Some(numbers));
        fields.set_operands(list.group, &names);
    }
    Ok(())
}

fn print_lists(op: Op, p: &mut OpPrinter<'_>) {
    let (op, ir) = (ReinterpretCast::wrap(op), p.ir());
    p.each_item(LISTS, |p, list| {
        p.write(list.keyword);
        p.write(": [");
        mixed::print(p, op.items(ir, list));
        p.write("]");
    });
}

fn name(op: ReinterpretCast, namer: &mut Namer<'_>) {
    namer.name(op.result(namer.ir()), "reinterpret_cast");
}

fn verify(op: ReinterpretCast, ir: &Ir) -> Result {
    check_lists(op, ir)?;
    let (source, result) = (op.source(ir).ty(ir), op.result(ir).ty(ir));
    let differ = |what| {
        let (source, result) = (source.display(ir), result.display(ir));
        let message = format!(
            "different {what} specified for source type '{source}' and result memref type '{result}'"
        );
        Err(op.bare_error(ir, message))
    };
    if memory_space(ir, source) != memory_space(ir, result) {
        return differ("memory spaces");
    }
    if source.element_or_self(ir) != result.element_or_self(ir) {
        return differ("element types");
    }
    let Strides { offset, strides } = op.result_strides(ir);
    check_type_agrees(op, ir, SIZES, op.result_type(ir).shape)?;
    check_type_agrees(op, ir, OFFSETS, &[offset])?;
    check_type_agrees(op, ir, STRIDES, &strides)
}

fn check_lists(op: ReinterpretCast, ir: &Ir) -> Result {
    let fail = |message: String| Err(op.bare_error(ir, message));
    for list @ List { group, .. } in LISTS {
        let found = op.operand_group(ir, list.slot + 1).len();
        let expected = op.numbers(ir, list).filter(|&number| number == DYNAMIC).count();
        if found != expected {
            return fail(format!(
                "expected the number of '{group}' to match the number of dynamic entries in \
                 'static_{group}' ({found} vs {expected})"
            ));
        }
    }
    let [offsets, sizes, strides] = LISTS.map(|list| op.numbers(ir, list).len());
    let differ = |[first, second]: [&str; 2], a, b| {
        fail(format!(
            "expected mixed {first} rank to match mixed {second} rank ({a} vs {b}) so the rank of \
             the result type is well-formed"
        ))
    };
    if offsets != 1 && offsets != sizes {
        return differ(["offsets", "sizes"], offsets, sizes);
    }
    if sizes != strides {
        return differ(["sizes", "strides"], sizes, strides);
    }
    let rank = op.result_type(ir).shape.len();
    for (list, found, expected) in [(OFFSETS, offsets, 1), (SIZES, sizes, rank)] {
        if found != expected {
            return fail(format!("expected {expected} {} values, got {found}", list.noun));
        }
    }
    for list in [OFFSETS, SIZES] {
        if let Some(number) = op.numbers(ir, list).find(|&it| it < 0 && it != DYNAMIC) {
            return fail(format!("expected {} to be non-negative, but got {number}", list.group));
        }
    }
    Ok(())
}

/// Checks that each number that the result's type has is in the list too.
fn check_type_agrees(op: ReinterpretCast, ir: &Ir, list: List, in_type: &[i64]) -> Result {
    let mut pairs = op.numbers(ir, list).zip(in_type).enumerate();
    let Some((dim, (own, typed))) = pairs.find(|&(_, (own, &it))| it != DYNAMIC && it != own)
    else {
        return Ok(());
    };
    let own = if own == DYNAMIC { "dynamic".into() } else { own.to_string() };
    let place = if list.slot == OFFSETS.slot { String::new() } else { format!(" in dim = {dim}") };
    let message =
        format!("expected result type with {} = {own} instead of {typed}{place}", list.noun);
    Err(op.bare_error(ir, message))
}

/// `reinterpret_cast(x) = x` if both have one type, which says all about the layout
fn fold(op: ReinterpretCast, ir: &Folder<'_>) -> Option<Folded> {
    if op.source(ir).ty(ir) != op.result(ir).ty(ir) {
        return None;
    }
    let Strides { offset, strides } = op.result_strides(ir);
    let mut numbers = op.result_type(ir).shape.iter().chain(&strides).chain([&offset]);
    numbers.all(|&it| it != DYNAMIC).then(|| op.source(ir).into())
}

/// `reinterpret_cast(cast(x)) = reinterpret_cast(reinterpret_cast(x)) = reinterpret_cast(x)`
fn bypass_view(op: ReinterpretCast, rw: &mut Rewriter<'_>) -> Option<()> {
    let inner = op.source(rw).defining_op(rw)?;
    if !inner.is::<Cast>(rw) && !inner.is::<ReinterpretCast>(rw) {
        return None;
    }
    let source = inner.operand(rw, 0);
    (source != op.source(rw)).then(|| rw.set_operand_group(op, "source", &[source]))
}

/// An operand that is constant is a number in the op, and in its type.
fn embed_constants(op: ReinterpretCast, rw: &mut Rewriter<'_>) -> Option<()> {
    let embedded = |list: List| -> SmallVec<[Mixed; 4]> {
        let least = if list.slot == STRIDES.slot { DYNAMIC + 1 } else { 0 };
        let embed = |it: Mixed| it.constant(rw).filter(|&n| n >= least).map_or(it, Mixed::Static);
        op.items(rw, list).map(embed).collect()
    };
    if !LISTS.into_iter().any(|list| !op.items(rw, list).eq(embedded(list))) {
        return None;
    }
    let [offsets, sizes, strides] = LISTS.map(|list| mixed::split(rw, embedded(list)));

    let numbers = |array| mixed::numbers(rw, array).collect::<Shape>();
    let layout = AttrKind::Strided { offset: numbers(offsets.0)[0], strides: &numbers(strides.0) };
    let (layout, old, old_type) = (Attr::new(rw, layout), op.result_type(rw), op.result(rw).ty(rw));
    let ty =
        Type::memref(rw, &numbers(sizes.0), old.element, Some(layout), old.memory_space).ok()?;
    if !can_cast(rw, ty, old_type) {
        return None;
    }

    let source = op.source(rw);
    let view = ReinterpretCast::build(
        rw, ty, source, &offsets.1, &sizes.1, &strides.1, offsets.0, sizes.0, strides.0,
    );
    let view = view.result(rw);
    let cast = Cast::build(rw, old_type, view);
    rw.replace_with(op, cast);
    Some(())
}
