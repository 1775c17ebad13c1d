//! Passes that take buffers out of the results of functions.

use hashbrown::HashMap;
use tessir_dialect::func::{Call, Func, Return};
use tessir_dialect::memref::{self, Alloc, MemRefType};
use tessir_engine::analysis::Visibility;
use tessir_engine::interfaces::FunctionLike;
use tessir_engine::{
    Attr, Builder, Definition, Flags, InsertPoint, Ir, Op, PassContext, PassDef, Result, Type,
    Types, Value, Values,
};

use super::options::flag;
use super::{Layout, types};

/// Removes each result of a private function that is always one of its arguments.
pub static DROP_EQUIVALENT_BUFFER_RESULTS: PassDef = PassDef {
    title: "DropEquivalentBufferResultsPass",
    anchor: Some("builtin.module"),
    ..PassDef::new(
        "drop-equivalent-buffer-results",
        "Stop returning buffers that are arguments",
        |_| {
            Ok(Box::new(|module, ir: &mut Ir, _: &mut PassContext<'_>| {
                callees(ir, module, false).iter().for_each(|it| drop_arguments(ir, it));
                Ok(())
            }))
        },
    )
};

/// Makes functions write the buffers that they return into new last arguments.
pub static BUFFER_RESULTS_TO_OUT_PARAMS: PassDef = PassDef {
    title: "BufferResultsToOutParamsPass",
    anchor: Some("builtin.module"),
    options: &[
        flag("add-result-attr", "Mark each new argument with bufferize.result"),
        flag("hoist-dynamic-allocs", "Let callers allocate results whose sizes are arguments"),
        flag("hoist-static-allocs", "Use the new argument in place of a static allocation"),
        flag("modify-public-functions", "Change public functions too"),
    ],
    ..PassDef::new(
        "buffer-results-to-out-params",
        "Turn returned buffers into arguments",
        |given| {
            let changes_public = given.flag("modify-public-functions")?;
            let options = OutParams {
                marks: given.flag("add-result-attr")?,
                hoists_dynamic: given.flag("hoist-dynamic-allocs")?,
                hoists_static: given.flag("hoist-static-allocs")?,
            };
            Ok(Box::new(move |module, ir: &mut Ir, _: &mut PassContext<'_>| {
                callees(ir, module, changes_public)
                    .iter()
                    .try_for_each(|it| options.convert(ir, it))
            }))
        },
    )
};

/// A function with a body, and with no other use than these calls.
struct Callee {
    function: FunctionLike,
    returns: Vec<Op>,
    calls: Vec<Op>,
}

fn callees(ir: &Ir, module: Op, with_public: bool) -> Vec<Callee> {
    let (mut users, mut walk) = (HashMap::<Attr, Vec<Op>>::new(), module.walk(ir));
    while let Some(op) = walk.next() {
        op.for_each_symbol_ref(ir, |reference| users.entry(reference).or_default().push(op));
        if op.has(ir, Flags::SYMBOL_TABLE) {
            walk.skip_regions();
        }
    }
    let callee = |op: Op| {
        let function = op.cast::<FunctionLike>(ir).filter(|it| !it.is_declaration(ir))?;
        let calls = users.remove(&Attr::symbol_ref(ir, op.symbol_name(ir)?)).unwrap_or_default();
        let exits = function.body(ir).blocks(ir).filter_map(|it| it.last_op(ir));
        let returns = exits.filter(|it| it.is::<Return>(ir)).collect();
        let can_change = with_public || op.visibility(ir) != Visibility::Public;
        (can_change && calls.iter().all(|it| it.is::<Call>(ir))).then_some(Callee {
            function,
            returns,
            calls,
        })
    };
    module.region(ir, 0).ops(ir).filter(|it| it.is::<Func>(ir)).filter_map(callee).collect()
}

impl Callee {
    /// The position of `value` among the function's arguments.
    fn argument(&self, ir: &Ir, value: Value) -> Option<usize> {
        let Definition::Argument(block, position) = value.definition(ir) else { return None };
        (self.function.body(ir).entry(ir) == Some(block)).then_some(position)
    }

    /// Removes each result that has an entry in `removed`. Just before each call, `replace` gives
    /// what stands for such a result, from its entry.
    fn remove_results<T>(
        &self,
        ir: &mut Ir,
        removed: &[Option<T>],
        mut replace: impl FnMut(&mut Builder<'_>, Op, &T, Type) -> Result<Value>,
    ) -> Result {
        if removed.iter().all(Option::is_none) {
            return Ok(());
        }
        self.function.erase_results(ir, |position| removed[position].is_some());
        for &exit in &self.returns {
            let kept = exit.operands(ir).zip(removed).filter(|it| it.1.is_none());
            ir.set_operands(exit, &kept.map(|it| it.0).collect::<Values>());
        }
        let types = Types::from(self.function.result_types(ir));
        for &call in &self.calls {
            let (b, mut values) = (&mut Builder::before(ir, call), Vec::new());
            for (position, entry) in removed.iter().enumerate() {
                let ty = call.result(b, position).ty(b);
                values.push(entry.as_ref().map(|it| replace(b, call, it, ty)).transpose()?);
            }
            let mut kept = b.rebuild(call, &types).results(b);
            let values: Values =
                values.into_iter().filter_map(|it| it.or_else(|| kept.next())).collect();
            b.replace(call, &values);
        }
        Ok(())
    }
}

fn cast(b: &mut Builder<'_>, buffer: Value, ty: Type) -> Value {
    if buffer.ty(b) == ty { buffer } else { memref::Cast::build(b, ty, buffer).dest(b) }
}

fn drop_arguments(ir: &mut Ir, callee: &Callee) {
    let argument = |(position, &ty): (usize, &Type)| {
        let mut sources = callee.returns.iter().map(|exit| {
            let uncast = |it: &Value| Some(it.defined_by::<memref::Cast>(ir)?.source(ir));
            std::iter::successors(Some(exit.operand(ir, position)), uncast).last()
        });
        let first = sources.next()??;
        let fits =
            ty.is_memref(ir) && (first.ty(ir) == ty || memref::can_cast(ir, first.ty(ir), ty));
        callee.argument(ir, first).filter(|_| fits && sources.all(|it| it == Some(first)))
    };
    let removed: Vec<_> =
        callee.function.result_types(ir).iter().enumerate().map(argument).collect();
    let pass_on = |b: &mut Builder<'_>, call: Op, &position: &usize, ty| {
        let buffer = call.operand(b, position);
        Ok(cast(&mut b.at(InsertPoint::After(call)), buffer, ty))
    };
    callee.remove_results(ir, &removed, pass_on).expect("a cast cannot fail");
}

#[derive(Clone, Copy)]
struct OutParams {
    marks: bool,
    hoists_dynamic: bool,
    hoists_static: bool,
}

impl OutParams {
    fn convert(self, ir: &mut Ir, callee: &Callee) -> Result {
        let mut removed = Vec::new();
        for (position, ty) in Types::from(callee.function.result_types(ir)).into_iter().enumerate()
        {
            let is_buffer = MemRefType::of(ir, ty).is_some();
            removed
                .push(is_buffer.then(|| self.add_parameter(ir, callee, position, ty)).transpose()?);
        }
        callee.remove_results(ir, &removed, |b, call, sizes, ty| {
            let sizes: Values = sizes.iter().map(|&position| call.operand(b, position)).collect();
            if sizes.is_empty() && ty.element_count(b).is_none() {
                return Err(
                    call.bare_error(b, "cannot create out param for dynamically shaped result")
                );
            }
            let packed = types::with_layout(b, ty, Layout::Identity);
            let buffer = Alloc::build(b, packed, &sizes, &[]).memref(b);
            let (buffer, mut operands) = (cast(b, buffer, ty), call.operands(b).to_vec());
            operands.push(buffer);
            b.set_operands(call, &operands);
            Ok(buffer)
        })
    }

    /// Adds the argument for the result at `position`. Gives the positions of the arguments that
    /// are its dynamic sizes, if those are known.
    fn add_parameter(
        self,
        ir: &mut Ir,
        callee: &Callee,
        position: usize,
        ty: Type,
    ) -> Result<Vec<usize>> {
        let function = callee.function;
        if [Layout::Identity, Layout::FullyDynamic]
            .iter()
            .all(|&it| types::with_layout(ir, ty, it) != ty)
        {
            return Err(function
                .bare_error(ir, "cannot create out param for result with unsupported layout"));
        }
        let (last, location) = (function.argument_types(ir).len(), function.location(ir));
        let out =
            function.insert_argument(ir, last, ty, location).expect("the function has a body");
        for attr in function.result_attrs(ir, position).to_vec() {
            let name = String::from_utf8_lossy(attr.name_bytes(ir)).into_owned();
            function.set_argument_attr(ir, last, &name, Some(attr.value));
        }
        if self.marks {
            function.set_argument_attr(ir, last, "bufferize.result", Some(Attr::UNIT));
        }
        if let Some((alloc, sizes)) = self.hoisted(ir, callee, position) {
            ir.replace_op(alloc, &[out]);
            return Ok(sizes);
        }
        for &exit in &callee.returns {
            let buffer = exit.operand(ir, position);
            memref::CopyOp::build(&mut Builder::before(ir, exit), buffer, out);
        }
        Ok(Vec::new())
    }

    /// The allocation that callers are to make for the result at `position`, and its sizes. It must
    /// run once, and be what every return has.
    fn hoisted(self, ir: &Ir, callee: &Callee, position: usize) -> Option<(Alloc, Vec<usize>)> {
        let buffer = callee.returns.first()?.operand(ir, position);
        let alloc = buffer.defined_by::<Alloc>(ir).filter(|it| it.symbols(ir).is_empty())?;
        let sizes = alloc
            .dynamic_sizes(ir)
            .map(|it| callee.argument(ir, it))
            .collect::<Option<Vec<_>>>()?;
        let is_wanted = if sizes.is_empty() { self.hoists_static } else { self.hoists_dynamic };
        let is_only = callee.returns.iter().all(|it| it.operand(ir, position) == buffer)
            && alloc.block(ir) == callee.function.body(ir).entry(ir);
        (is_wanted && is_only).then_some((alloc, sizes))
    }
}
