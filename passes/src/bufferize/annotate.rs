//! `test-analysis-only`: writing a [`Plan`] into attributes.

use tessir_dialect::bufferization::ACCESS;
use tessir_engine::interfaces::FunctionLike;
use tessir_engine::{Attr, Ir};

use super::Relation;
use super::analysis::{Action, Plan};
use super::functions::Summary;
use super::program::{Kind, OperandId, Program, Step};

/// Says on each op which operands it uses in place, and on each return which arguments it has.
pub(super) fn annotate_ops(ir: &mut Ir, program: &Program, plan: &Plan) {
    let [yes, no, none] = ["true", "false", "none"].map(|it| Attr::string(ir, it));
    for step in &program.steps {
        let Step::Op { op, kind, operands, .. } = *step else { continue };
        if operands.is_empty() {
            continue;
        }
        let mut marks = vec![none; op.operands(ir).len()];
        for id in operands.ids::<OperandId>() {
            let is_in_place = matches!(plan.actions[id], Action::InPlace | Action::Skip);
            marks[program.operands[id].position as usize] = if is_in_place { yes } else { no };
        }
        ir.set_attr(op, "__inplace_operands_attr__", Attr::array(ir, &marks));
        if let Kind::Return = kind {
            let number = |it: i64| Attr::int(ir, tessir_engine::Type::I64, it);
            marks.fill(number(-1));
            for (parameter, position) in plan.summary.parameters.iter().zip(0..) {
                for &(result, _) in
                    parameter.returned_as.iter().filter(|it| it.1 == Relation::Reshaped)
                {
                    marks[result] = number(position);
                }
            }
            ir.set_attr(op, "__equivalent_func_args__", Attr::array(ir, &marks));
        }
    }
}

/// Says on each tensor argument whether `function` reads it and writes it.
pub(super) fn annotate_arguments(ir: &mut Ir, function: FunctionLike, summary: &Summary) {
    for (position, parameter) in summary.parameters.iter().enumerate() {
        let access = match (parameter.is_read, parameter.is_written) {
            (false, false) => "none",
            (true, false) => "read",
            (false, true) => "write",
            (true, true) => "read-write",
        };
        if function.argument_types(ir)[position].is_tensor(ir) {
            function.set_argument_attr(ir, position, ACCESS, Some(Attr::string(ir, access)));
        }
    }
}
