//! The values of decorations that have several operands.

use tessir_engine::constraints::{AttrConstraint, AttrSyntax};
use tessir_engine::{Attr, Context};

use super::record::{STRING, Spelling, UNSIGNED, records};
use crate::{LinkageType, LoadCacheControl, StoreCacheControl};

const LINKAGE_TYPE: Spelling = Spelling::bracketed::<LinkageType>("mlir::spirv::LinkageTypeAttr");
const LOAD: Spelling = Spelling::keyword::<LoadCacheControl>("mlir::spirv::LoadCacheControl");
const STORE: Spelling = Spelling::keyword::<StoreCacheControl>("mlir::spirv::StoreCacheControl");

records! {
    /// `#spirv.linkage_attributes<linkage_name = "f", linkage_type = <Import>>`
    pub struct Linkage = "spirv.linkage_attributes" as "SPIRV_LinkageAttributesAttr" {
        /// The name that other modules know the symbol by, as a string attribute.
        linkage_name: Attr as STRING,
        /// Whether the symbol is defined here or elsewhere.
        linkage_type: LinkageType as LINKAGE_TYPE,
    }

    /// `#spirv.cache_control_load_intel<cache_level = 0, load_cache_control = Cached>`
    pub struct CacheControlLoad = "spirv.cache_control_load_intel" as "SPIRV_CacheControlLoadINTELAttr" {
        /// The cache, where 0 is the nearest.
        cache_level: u32 as UNSIGNED,
        /// How loads use it.
        load_cache_control: LoadCacheControl as LOAD,
    }

    /// `#spirv.cache_control_store_intel<cache_level = 0, store_cache_control = WriteBack>`
    pub struct CacheControlStore = "spirv.cache_control_store_intel" as "SPIRV_CacheControlStoreINTELAttr" {
        /// The cache, where 0 is the nearest.
        cache_level: u32 as UNSIGNED,
        /// How stores use it.
        store_cache_control: StoreCacheControl as STORE,
    }
}

impl AttrConstraint for Linkage {
    type Value<'c> = Self;
    const SUMMARY: &'static str = "";
    const SYNTAX: AttrSyntax = AttrSyntax::Dialect(Self::DEF);

    fn read(cx: &Context, attr: Attr) -> Option<Self> {
        Self::of(cx, attr)
    }

    fn make(cx: &Context, value: Self) -> Option<Attr> {
        Some(value.to_attr(cx))
    }
}
