//! The dialect's attributes, other than enums.
//!
//! Each is read into a plain struct by `of`, and made from one by `to_attr`.

mod abi;
mod checks;
mod decorations;
mod record;
mod target;

use tessir_engine::AttrDef;

pub use abi::{EntryPointAbi, InterfaceVarAbi};
pub(super) use checks::DECORATION;
pub(super) use checks::{verify_argument_attr, verify_op_attr, verify_result_attr};
pub use decorations::{CacheControlLoad, CacheControlStore, Linkage};
pub use target::{
    CooperativeMatrixPropertiesKHR, CooperativeMatrixPropertiesNV, ResourceLimits, TargetEnvAttr,
    VerCapExt,
};

pub(super) const ALL: &[&AttrDef] = &[
    VerCapExt::DEF,
    TargetEnvAttr::DEF,
    ResourceLimits::DEF,
    CooperativeMatrixPropertiesKHR::DEF,
    CooperativeMatrixPropertiesNV::DEF,
    EntryPointAbi::DEF,
    InterfaceVarAbi::DEF,
    Linkage::DEF,
    CacheControlLoad::DEF,
    CacheControlStore::DEF,
];
