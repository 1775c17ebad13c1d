//! The numbers that the format is made of.

pub const MAGIC: &[u8] = b"ML\xEFR";

/// The byte that pads data to its alignment.
pub const PADDING: u8 = 0xCB;

/// The bit of a section's code that says that an alignment follows its length.
pub const IS_ALIGNED: u8 = 0x80;

/// The first version that has each feature.
pub mod since {
    /// A dialect can have a version of its own.
    pub const DIALECT_VERSIONS: u32 = 1;
    /// The regions of an isolated op are a section, so a reader can step over them.
    pub const BODY_SECTIONS: u32 = 2;
    pub const USE_ORDERS: u32 = 3;
    /// A block argument leaves out a location that is unknown.
    pub const OPTIONAL_LOCATIONS: u32 = 4;
    /// The op names come after their number.
    pub const OP_NAME_COUNT: u32 = 4;
    /// Declared attributes are kept apart from an op's dictionary.
    pub const PROPERTIES: u32 = 5;
    /// The sizes of an op's groups are numbers, and not an attribute.
    pub const NATIVE_SIZES: u32 = 6;
}

/// The bits of the byte that says which parts an op has.
pub mod has {
    pub const DICTIONARY: u8 = 1;
    pub const RESULTS: u8 = 1 << 1;
    pub const OPERANDS: u8 = 1 << 2;
    pub const SUCCESSORS: u8 = 1 << 3;
    pub const REGIONS: u8 = 1 << 4;
    pub const USE_ORDERS: u8 = 1 << 5;
    pub const PROPERTIES: u8 = 1 << 6;
}

/// Declares enums whose cases are numbered from 0 in a file.
macro_rules! codes {
    ($($(#[$doc:meta])* $name:ident { $($case:ident),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum $name { $($case),* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$case),*];

            pub fn of(code: u64) -> Option<Self> {
                Self::ALL.get(usize::try_from(code).ok()?).copied()
            }
        }
    )*};
}

codes! {
    /// What a section holds.
    Section {
        Strings, Dialects, Entries, EntrySizes, Ops, Resources, ResourceSizes, DialectVersion,
        Properties,
    }

    /// The builtin attributes that have an encoding. Any other attribute is stored as text.
    AttrCode {
        Array, Dictionary, String, TypedString, FlatSymbolRef, SymbolRef, Type, Unit, Integer, Float,
        CallSite, Position, Fused, FusedWithMetadata, Name, UnknownLocation, DenseResource,
        DenseArray, Dense, DenseStrings, Sparse, Distinct, Range,
    }

    /// The builtin types that have an encoding. Any other type is stored as text.
    TypeCode {
        Integer, Index, Function, BF16, F16, F32, F64, F80, F128, Complex, MemRef, MemRefInSpace,
        None, Tensor, EncodedTensor, Tuple, UnrankedMemRef, UnrankedMemRefInSpace, UnrankedTensor,
        Vector, ScalableVector,
    }

    /// What a resource is.
    ResourceCode { Blob, Bool, String }
}
