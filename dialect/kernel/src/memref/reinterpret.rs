//! Viewing a buffer's memory with another offset, sizes and strides.

use tessir_dialect_core::mixed::Mixed;
use tessir_engine::constraints::*;
use tessir_engine::text::{Fields, Namer, OpParser, OpPrinter};
use tessir_engine::{
    Builder, DYNAMIC, Directive, Folded, Folder, Ir, Op, Outline, Result, Rewriter, Type, Value,
    define_ops,
};

use super::cast::can_cast;
use super::rules::metadata::reassemble;
use super::{ANY_MEMREF, Cast, MemRefType, STRIDED, Strides, SubView, memory_space};
use crate::views::{List, Slice, static_numbers};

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
        verify_outline: verify,
        fold: fold,
        patterns: [bypass_view, reassemble, embed_constants],
    }
}

impl ReinterpretCast {
    /// Makes the op from its one offset, its sizes and its strides.
    pub fn with_layout(b: &mut Builder<'_>, ty: Type, source: Value, layout: &Slice) -> Self {
        let [offsets, sizes, strides] = layout.split(b);
        Self::build(b, ty, source, &offsets.1, &sizes.1, &strides.1, offsets.0, sizes.0, strides.0)
    }

    /// The one offset, the sizes and the strides.
    pub fn layout(self, ir: &Ir) -> Slice {
        Slice::of(*self, ir)
    }

    /// Where the first element is, in elements.
    pub fn offset(self, ir: &Ir) -> Mixed {
        List::Offsets.items(*self, ir).next().expect("a view has one offset")
    }

    /// The size of each dimension.
    pub fn mixed_sizes(self, ir: &Ir) -> impl Iterator<Item = Mixed> {
        List::Sizes.items(*self, ir)
    }

    /// The stride of each dimension, in elements.
    pub fn mixed_strides(self, ir: &Ir) -> impl Iterator<Item = Mixed> {
        List::Strides.items(*self, ir)
    }

    /// The type of the view.
    pub fn result_type(self, ir: &Ir) -> MemRefType<'_> {
        MemRefType::expect(ir, self.result(ir).ty(ir))
    }
}

fn keyword(list: List) -> &'static str {
    if list == List::Offsets { list.noun() } else { list.name() }
}

fn parse_lists(p: &mut OpParser<'_>, fields: &mut Fields) -> Result {
    for list in List::ALL {
        if list != List::Offsets {
            p.expect(",")?;
        }
        p.expect_keyword(keyword(list))?;
        p.expect(":")?;
        list.parse(p, fields)?;
    }
    Ok(())
}

fn print_lists(op: Op, p: &mut OpPrinter<'_>) {
    p.each_item(List::ALL, |p, list| {
        p.write(keyword(list));
        p.write(": ");
        list.print(op, p);
    });
}

fn name(op: ReinterpretCast, namer: &mut Namer<'_>) {
    namer.name(op.result(namer.ir()), "reinterpret_cast");
}

fn verify(op: Outline<'_>) -> Result {
    let (cx, source, result) = (op.context(), op.ty("source"), op.ty("result"));
    let ty = MemRefType::expect(cx, result);
    Slice::verify(op, 1, ty.shape.len())?;
    let differ = |what| {
        let (source, result) = (source.display(cx), result.display(cx));
        Err(op.bare_error(format!(
            "different {what} specified for source type '{source}' and result memref type '{result}'"
        )))
    };
    if memory_space(cx, source) != ty.memory_space {
        return differ("memory spaces");
    }
    if source.element_or_self(cx) != ty.element {
        return differ("element types");
    }
    let Strides { offset, strides } = ty.strides(cx).expect("the result is strided");
    check_type_agrees(op, List::Sizes, ty.shape)?;
    check_type_agrees(op, List::Offsets, &[offset])?;
    check_type_agrees(op, List::Strides, &strides)
}

/// Checks that each number that the result's type has is in the list too.
fn check_type_agrees(op: Outline<'_>, list: List, in_type: &[i64]) -> Result {
    let mut pairs = list.numbers(op).into_iter().zip(in_type).enumerate();
    let Some((dim, (own, typed))) = pairs.find(|&(_, (own, &it))| it != DYNAMIC && it != own)
    else {
        return Ok(());
    };
    let own = if own == DYNAMIC { "dynamic".into() } else { own.to_string() };
    let place = if list == List::Offsets { String::new() } else { format!(" in dim = {dim}") };
    let noun = list.noun();
    Err(op
        .bare_error(format!("expected result type with {noun} = {own} instead of {typed}{place}")))
}

/// `reinterpret_cast(x) = x` if both have one type, which says all about the layout
fn fold(op: ReinterpretCast, ir: &Folder<'_>) -> Option<Folded> {
    let has_same_type = op.source(ir).ty(ir) == op.result(ir).ty(ir);
    (has_same_type && op.result_type(ir).is_static(ir)).then(|| op.source(ir).into())
}

/// `reinterpret_cast(view(x)) = reinterpret_cast(x)` for a cast, a reinterpretation or a subview at 0
pub(super) fn bypass_view(op: ReinterpretCast, rw: &mut Rewriter<'_>) -> Option<()> {
    let inner = op.source(rw).defining_op(rw)?;
    let starts_at_zero =
        |it: SubView| it.slice(rw).offsets.iter().all(|it| it.constant(rw) == Some(0));
    if !inner.is::<Cast>(rw)
        && !inner.is::<ReinterpretCast>(rw)
        && !inner.cast(rw).is_some_and(starts_at_zero)
    {
        return None;
    }
    let source = inner.operand(rw, 0);
    (source != op.source(rw)).then(|| rw.set_operand_group(op, "source", &[source]))
}

/// An operand that is constant is a number in the op, and in its type.
fn embed_constants(op: ReinterpretCast, rw: &mut Rewriter<'_>) -> Option<()> {
    let mut layout = op.layout(rw);
    if !layout.embed_constants(rw) {
        return None;
    }
    let (offset, strides) = (static_numbers(&layout.offsets)[0], static_numbers(&layout.strides));
    let shape = static_numbers(&layout.sizes);
    let ty = op.result_type(rw).with(rw, &shape, Some(&Strides { offset, strides }));
    let (source, old_type) = (op.source(rw), op.result(rw).ty(rw));
    if !can_cast(rw, ty, old_type) {
        return None;
    }
    let view = ReinterpretCast::with_layout(rw, ty, source, &layout).result(rw);
    let cast = Cast::build(rw, old_type, view);
    rw.replace_with(op, cast);
    Some(())
}
