//! What is known of an id, in eight bytes.

/// An offset, then the flags, then the position of a shape. For an id that is not defined, all is
/// zero, so a table of these as numbers costs nothing until it is filled.
#[derive(Clone, Copy, Default)]
pub(super) struct Definition(pub u64);

/// Something that can be true of an id.
#[derive(Clone, Copy)]
pub(super) enum Flag {
    Value = 32,
    /// A value of which the rules ask more than its type, so that they are not memoized.
    Particular,
    /// A value that is a constant, or a specialization constant.
    Constant,
    GlobalVariable,
    Type,
    /// A pointer type that has an `OpTypeForwardPointer`.
    Forward,
    Label,
}

const SHAPE: u32 = Flag::Label as u32 + 1;

impl Definition {
    pub fn new(offset: usize, shape: usize) -> Self {
        Self(u64::from(offset as u32) | (shape as u64) << SHAPE)
    }

    /// Where its instruction is.
    pub fn offset(self) -> usize {
        self.0 as u32 as usize
    }

    /// The position among the shapes of the value's type, or of the type itself.
    pub fn shape(self) -> usize {
        (self.0 >> SHAPE) as usize
    }

    pub fn is(self, flag: Flag) -> bool {
        self.0 >> flag as u32 & 1 != 0
    }

    /// The same, with `flag` added if it `holds`.
    pub fn with(self, flag: Flag, holds: bool) -> Self {
        Self(self.0 | u64::from(holds) << flag as u32)
    }
}
