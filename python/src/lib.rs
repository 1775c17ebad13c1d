//! `tessir._native`: the part of the Python package that touches IR.
//!
//! The package in `python/tessir` builds MLIR's API on it. What scripts call once for each op is
//! here whole; types, attributes and affine maps are only taken apart and put together.
//!
//! No script may crash the interpreter, so a Python object never points into IR. It has a checked
//! `Handle` into a `Store`, and **no Python code runs while a store is
//! locked**: what is read under the lock is an `Item`, which becomes an object later.

#![cfg(feature = "extension")]
#![expect(clippy::unit_arg, reason = "an edit that cannot fail reads well as `Ok(ir.set(..))`")]

mod affine;
mod attributes;
mod block;
mod classes;
mod context;
mod create;
mod declared;
mod dynamic;
mod fields;
mod hooks;
mod insertion;
mod item;
mod linalg;
mod lists;
mod location;
mod merge;
mod op_attributes;
mod operation;
mod passes;
mod run;
mod scope;
mod store;
mod text;
mod tools;
mod types;
mod value;
mod view;
mod walk;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The native part of Tessir.
#[pymodule(gil_used = true)]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        affine::{
            affine_binary, affine_leaf, affine_map, affine_parts, affine_simplify, affine_text,
            affine_unpack,
        },
        attributes::{PyAttribute, make_attribute},
        block::{PyBlock, PyRegion},
        classes::forget_op_classes,
        context::{PyContext, forbid_threads},
        declared::{Accessor, Constructor, Declaration, DeclaredOp, enum_attribute},
        dynamic::PyDialect,
        insertion::InsertionPoint,
        linalg::{fill_body, indexing_maps},
        lists::{
            BlockArgumentList, BlockList, BlockPredecessors, BlockSuccessors, List, OpOperandList,
            OpOperands, OpResultList, OpSuccessors, OperationList, RegionSequence,
        },
        location::{PyLocation, make_location},
        op_attributes::OpAttributeMap,
        operation::{Operation, OperationBase},
        passes::{apply_patterns, check_pipeline, run_pipeline},
        run::{PyProgram, devices},
        scope::trace_locations,
        text::{AsmState, parse_op},
        tools::{capture_spirv_tool, deserialize_spirv, run_tool, serialize_spirv},
        types::{PyType, make_type},
        value::{BlockArgument, OpOperand, OpResult, PyValue},
        view::OpView,
        walk::{WalkOrder, WalkResult},
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        crate::store::silence_caught_panics();
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        crate::classes::export(module)
    }
}

/// What most functions here return.
type Object<'py> = PyResult<Bound<'py, PyAny>>;
