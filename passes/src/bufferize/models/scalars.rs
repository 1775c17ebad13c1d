//! Constants, selections, and the ops that give or change one number.

use tessir_dialect::{arith, memref, tensor};
use tessir_engine::{OpKind, OpView, Type};

use super::{operands, replace, unread};
use crate::bufferize::{Bufferizable, Contents, Relation, Role, types};

pub(super) const CONSTANT: Bufferizable = Bufferizable {
    contents: |_, _| Ok(Contents::Borrowed { is_writable: false }),
    ..Bufferizable::new(|op, b| {
        let constant = arith::Constant::wrap(op);
        let (ty, value) = (constant.result(b).ty(b), constant.value(b));
        let buffer = b.constant(ty, value)?;
        replace(b, op, buffer)
    })
};

pub(super) const SELECT: Bufferizable = Bufferizable {
    role: |_, _, _| Role::View { result: 0, relation: Relation::Same },
    ..Bufferizable::new(|op, b| {
        let select = arith::Select::wrap(op);
        op.require(
            b,
            select.condition(b).ty(b) == Type::I1,
            "only i1 condition values are supported",
        )?;
        let (yes, no) = (select.true_value(b), select.false_value(b));
        let ty = types::common(b, yes.ty(b), no.ty(b));
        let ty =
            ty.ok_or_else(|| op.bare_error(b, "inconsistent memory space on true/false operands"))?;
        let all = [select.condition(b), b.convert(yes, ty)?, b.convert(no, ty)?];
        let result = select.result(b);
        b.set_operands(op, &all);
        b.set_type(result, ty);
        Ok(())
    })
};

pub(super) const DIM: Bufferizable = Bufferizable {
    role: unread,
    ..Bufferizable::new(|op, b| {
        b.set_kind(op, memref::Dim::def());
        Ok(())
    })
};

pub(super) const RANK: Bufferizable = Bufferizable {
    role: unread,
    ..Bufferizable::new(|op, b| {
        b.set_kind(op, memref::Rank::def());
        Ok(())
    })
};

pub(super) const EXTRACT: Bufferizable = Bufferizable::new(|op, b| {
    b.set_kind(op, memref::Load::def());
    Ok(())
});

pub(super) const INSERT: Bufferizable = Bufferizable {
    role: |_, _, _| Role::Write { result: 0, reads: true },
    ..Bufferizable::new(|op, b| {
        let (all, buffer) = (operands(op, b), tensor::Insert::wrap(op).dest(b));
        b.create_plain(memref::Store::def(), &all, None);
        replace(b, op, buffer)
    })
};
