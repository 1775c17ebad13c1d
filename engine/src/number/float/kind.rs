//! The float formats, as one table.

/// Which special values a format has, and where it keeps them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Specials {
    /// The highest exponent is for the infinities and the NaNs.
    Ieee,
    /// No infinities. The magnitude with every bit set is NaN.
    NanAllOnes,
    /// No infinities and only one zero. What would be negative zero is NaN.
    NanNegativeZero,
    /// Every bit pattern is a number.
    None,
}

#[derive(Clone, Copy)]
struct Format {
    name: &'static str,
    width: u8,
    precision: u8,
    bias: i16,
    specials: Specials,
}

macro_rules! float_kinds {
    ($($kind:ident $name:literal $width:literal $precision:literal $bias:literal $specials:ident)*) => {
        /// A floating-point format: one for each builtin float type.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum FloatKind {
            $(
                #[doc = concat!("`", $name, "`: ", $width, " bits, with a precision of ", $precision, ".")]
                $kind,
            )*
        }

        impl FloatKind {
            /// Every format, in the order of declaration.
            pub const ALL: [Self; 18] = [$(Self::$kind),*];

            const fn format(self) -> Format {
                match self {
                    $(Self::$kind => Format {
                        name: $name,
                        width: $width,
                        precision: $precision,
                        bias: $bias,
                        specials: Specials::$specials,
                    },)*
                }
            }

            /// The format whose type is spelled `name`.
            pub fn from_name(name: &[u8]) -> Option<Self> {
                $(if name == $name.as_bytes() {
                    return Some(Self::$kind);
                })*
                None
            }
        }
    };
}

float_kinds! {
    //                         width  precision  bias  specials
    F4E2M1FN      "f4E2M1FN"       4      2         1  None
    F6E2M3FN      "f6E2M3FN"       6      4         1  None
    F6E3M2FN      "f6E3M2FN"       6      3         3  None
    F8E5M2        "f8E5M2"         8      3        15  Ieee
    F8E4M3        "f8E4M3"         8      4         7  Ieee
    F8E4M3FN      "f8E4M3FN"       8      4         7  NanAllOnes
    F8E5M2FNUZ    "f8E5M2FNUZ"     8      3        16  NanNegativeZero
    F8E4M3FNUZ    "f8E4M3FNUZ"     8      4         8  NanNegativeZero
    F8E4M3B11FNUZ "f8E4M3B11FNUZ"  8      4        11  NanNegativeZero
    F8E3M4        "f8E3M4"         8      5         3  Ieee
    F8E8M0FNU     "f8E8M0FNU"      8      1       127  NanAllOnes
    BF16          "bf16"          16      8       127  Ieee
    F16           "f16"           16     11        15  Ieee
    TF32          "tf32"          19     11       127  Ieee
    F32           "f32"           32     24       127  Ieee
    F64           "f64"           64     53      1023  Ieee
    F80           "f80"           80     64     16383  Ieee
    F128          "f128"         128    113     16383  Ieee
}

impl FloatKind {
    /// How the type is spelled.
    pub const fn name(self) -> &'static str {
        self.format().name
    }

    /// The number of bits in a value.
    pub const fn width(self) -> u32 {
        self.format().width as u32
    }

    /// The number of bits in the significand, counting the leading one.
    pub const fn precision(self) -> u32 {
        self.format().precision as u32
    }

    /// The exponent of the smallest normal value.
    pub const fn min_exponent(self) -> i32 {
        self.has_zero() as i32 - self.bias()
    }

    /// The exponent of the largest finite value.
    pub const fn max_exponent(self) -> i32 {
        (self.largest_magnitude() >> self.fraction_bits()) as i32 - self.bias()
    }

    /// Whether the format has infinities.
    pub const fn has_infinity(self) -> bool {
        matches!(self.specials(), Specials::Ieee)
    }

    /// Whether the format has a NaN.
    pub const fn has_nan(self) -> bool {
        !matches!(self.specials(), Specials::None)
    }

    /// Whether the format has a zero. Only `f8E8M0FNU`, which is a bare exponent, does not.
    pub const fn has_zero(self) -> bool {
        !matches!(self, Self::F8E8M0FNU)
    }

    /// Whether the format has negative values. Only `f8E8M0FNU` does not.
    pub const fn has_sign(self) -> bool {
        !matches!(self, Self::F8E8M0FNU)
    }

    pub(super) const fn specials(self) -> Specials {
        self.format().specials
    }

    pub(super) const fn bias(self) -> i32 {
        self.format().bias as i32
    }

    pub(super) const fn fraction_bits(self) -> u32 {
        self.precision() - 1
    }

    /// The sign bit, or zero if there is none.
    pub(super) const fn sign_mask(self) -> u128 {
        (self.has_sign() as u128) << (self.width() - 1)
    }

    /// The [magnitude](super::encoding) with every bit set.
    pub(super) const fn magnitude_mask(self) -> u128 {
        let bits = self.width() - self.has_sign() as u32 - matches!(self, Self::F80) as u32;
        (1 << bits) - 1
    }

    /// The [magnitude](super::encoding) of the largest finite value. Those above it are special.
    pub(super) const fn largest_magnitude(self) -> u128 {
        self.magnitude_mask()
            - match self.specials() {
                Specials::Ieee => 1 << self.fraction_bits(),
                Specials::NanAllOnes => 1,
                Specials::NanNegativeZero | Specials::None => 0,
            }
    }
}
