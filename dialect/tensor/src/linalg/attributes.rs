//! The attributes of the dialect, and the constraints on those of its ops.

use tessir_engine::constraints::{AffineMapAttr, array_of};
use tessir_engine::{Attr, EnumStorage, Type, attr_constraints, define_enum};

define_enum! {
    /// Whether the iterations of a loop write different elements, or combine into one.
    pub enum IteratorType {
        Parallel = 0 as "parallel",
        Reduction = 1 as "reduction",
    }
    name: "::mlir::utils::IteratorType",
    summary: "Iterator type",
    storage: EnumStorage::Named("linalg.iterator_type"),
    attr_class: Some("IteratorTypeEnum"),
}

define_enum! {
    /// Whether a conversion takes integers for signed or for unsigned.
    pub enum TypeFn {
        CastSigned = 0 as "cast_signed",
        CastUnsigned = 1 as "cast_unsigned",
    }
    name: "::mlir::linalg::TypeFn",
    summary: "type function",
    storage: EnumStorage::Named("linalg.type_fn"),
    attr_class: Some("TypeFnAttr"),
}

define_enum! {
    /// A function of one, two or three scalars.
    pub enum ElementwiseKind {
        Exp = 0 as "exp",
        Log = 1 as "log",
        Abs = 2 as "abs",
        Ceil = 3 as "ceil",
        Floor = 4 as "floor",
        NegF = 5 as "negf",
        Reciprocal = 6 as "reciprocal",
        Round = 7 as "round",
        Sqrt = 8 as "sqrt",
        Rsqrt = 9 as "rsqrt",
        Square = 10 as "square",
        Tanh = 11 as "tanh",
        Erf = 12 as "erf",
        Add = 13 as "add",
        Sub = 14 as "sub",
        Mul = 15 as "mul",
        Div = 16 as "div",
        DivUnsigned = 17 as "div_unsigned",
        MaxSigned = 18 as "max_signed",
        MinSigned = 19 as "min_signed",
        MaxUnsigned = 20 as "max_unsigned",
        MinUnsigned = 21 as "min_unsigned",
        PowF = 22 as "powf",
        Select = 23 as "select",
    }
    name: "::mlir::linalg::ElementwiseKind",
    summary: "elementwise kind",
    storage: EnumStorage::Named("linalg.elementwise_kind"),
    attr_class: Some("ElementwiseKindAttr"),
}

define_enum! {
    /// A function of one scalar. No op here has this attribute, but those of other dialects do.
    pub enum UnaryFn {
        Exp = 0 as "exp",
        Log = 1 as "log",
        Abs = 2 as "abs",
        Ceil = 3 as "ceil",
        Floor = 4 as "floor",
        NegF = 5 as "negf",
        Reciprocal = 6 as "reciprocal",
        Round = 7 as "round",
        Sqrt = 8 as "sqrt",
        Rsqrt = 9 as "rsqrt",
        Square = 10 as "square",
        Tanh = 11 as "tanh",
        Erf = 12 as "erf",
    }
    name: "::mlir::linalg::UnaryFn",
    summary: "unary function",
    storage: EnumStorage::Named("linalg.unary_fn"),
    attr_class: Some("UnaryFnAttr"),
}

define_enum! {
    /// Likewise, a function of two.
    pub enum BinaryFn {
        Add = 0 as "add",
        Sub = 1 as "sub",
        Mul = 2 as "mul",
        Div = 3 as "div",
        DivUnsigned = 4 as "div_unsigned",
        MaxSigned = 5 as "max_signed",
        MinSigned = 6 as "min_signed",
        MaxUnsigned = 7 as "max_unsigned",
        MinUnsigned = 8 as "min_unsigned",
        PowF = 9 as "powf",
    }
    name: "::mlir::linalg::BinaryFn",
    summary: "binary function",
    storage: EnumStorage::Named("linalg.binary_fn"),
    attr_class: Some("BinaryFnAttr"),
}

define_enum! {
    /// Likewise, a function of three.
    pub enum TernaryFn {
        Select = 0 as "select",
    }
    name: "::mlir::linalg::TernaryFn",
    summary: "ternary function",
    storage: EnumStorage::Named("linalg.ternary_fn"),
    attr_class: Some("TernaryFnAttr"),
}

define_enum! {
    /// Winograd's algorithm F(m, r), which gives `m` outputs at a time for a filter of size `r`.
    pub enum WinogradSizes {
        F2x3 = 0 as "F_2_3",
        F4x3 = 1 as "F_4_3",
        F2x5 = 2 as "F_2_5",
    }
    name: "mlir::linalg::WinogradConv2DFmr",
    summary: "allowed 32-bit signless integer cases: 0, 1, 2",
    storage: EnumStorage::Integer(Type::I32),
}

impl ElementwiseKind {
    /// The number of operands.
    pub const fn arity(self) -> usize {
        match self {
            Self::Select => 3,
            _ if self as u32 >= Self::Add as u32 => 2,
            _ => 1,
        }
    }
}

impl WinogradSizes {
    /// `m` and `r`.
    pub fn outputs_and_filter(self) -> (i64, i64) {
        match self {
            Self::F2x3 => (2, 3),
            Self::F4x3 => (4, 3),
            Self::F2x5 => (2, 5),
        }
    }
}

attr_constraints! {
    /// An array of affine maps.
    pub struct MapsAttr(&'c [Attr]) {
        summary: "AffineMap array attribute",
        read: array_of::<AffineMapAttr>,
        make: Attr::array,
    }

    /// An array of [`IteratorType`]s.
    pub struct IteratorTypesAttr(&'c [Attr]) {
        summary: "Iterator type should be an enum.",
        read: array_of::<IteratorType>,
        make: Attr::array,
    }
}
