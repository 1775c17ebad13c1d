//! How names and decorations are kept in attributes.
//!
//! A decoration is an attribute with its name in snake case. The value is `unit`, its one
//! parameter, or an array of its parameters. One that is used several times is an array of arrays.

use std::sync::{LazyLock, OnceLock};

use hashbrown::HashMap;
use smallvec::{SmallVec, smallvec};
use tessir_engine::{Attr, Context, Enum, Ir, NamedAttr, Op, Type};

use crate::attributes::{CacheControlLoad, CacheControlStore, Linkage};
use crate::instructions::{Slot, Slots};
use crate::types::{CompositeType, PointerType, StructType};
use crate::{BuiltIn, Decoration, FPFastMathMode, FPRoundingMode, StorageClass, opcode};

/// The attribute for a name that is not that of a symbol.
pub const NAME: &str = "tessir.name";
/// The attribute of a module that has the [`StructNames`] of each identified struct.
pub(crate) const STRUCT_NAMES: &str = "tessir.struct_names";
/// The attribute of a module whose structs with members get no `Block` that they do not state.
pub(super) const EXPLICIT_BLOCKS: &str = "tessir.explicit_blocks";
/// The attribute of a module whose binary has no names.
pub(crate) const NAMELESS: &str = "tessir.nameless";
/// The attribute of a module that has its `OpString`s. A location in such a file is an `OpLine`.
pub(crate) const STRINGS: &str = "tessir.strings";
/// The attribute of a module that has the instructions which say how it was made. Each is an array
/// of its name and its arguments.
pub(crate) const SOURCES: &str = "tessir.sources";
/// The attribute for one decoration of a parameter, of the few that MLIR allows.
pub(super) const PARAMETER_DECORATION: &str = crate::attributes::DECORATION;
/// The attribute for a dictionary of a parameter's other decorations.
pub(crate) const PARAMETER_DECORATIONS: &str = "tessir.decorations";

/// The parameters of one use of a decoration, in the regular form.
pub(super) type Parameters = SmallVec<[Attr; 2]>;

/// Whether an instruction with this opcode is kept in [`SOURCES`].
pub(super) fn is_source(opcode: u32) -> bool {
    matches!(opcode, opcode::SourceContinued..=opcode::SourceExtension | opcode::ModuleProcessed)
}

/// The struct in the buffer that a variable of type `ty` is, or is an array of. As in MLIR, it
/// is a `Block` unless it says that it is a `BufferBlock`.
pub(super) fn buffer_struct(cx: &Context, ty: Type) -> Option<StructType<'_>> {
    let pointer = PointerType::of(cx, ty).filter(|it| is_buffer(it.storage_class()))?;
    let element = CompositeType::of(cx, pointer.pointee())?.uniform_element();
    StructType::of(cx, element.unwrap_or(pointer.pointee()))
}

/// Whether a struct says which kind of buffer it is.
pub(super) fn is_block(it: StructType<'_>) -> bool {
    it.has_decoration(Decoration::Block) || it.has_decoration(Decoration::BufferBlock)
}

/// Whether a variable in this storage class is a buffer.
pub(super) fn is_buffer(class: StorageClass) -> bool {
    matches!(
        class,
        StorageClass::PushConstant | StorageClass::StorageBuffer | StorageClass::Uniform
    )
}

/// The name for something that has none in the binary.
pub(super) fn made_up(kind: &str, id: u32) -> String {
    ["spirv_", kind, "_", &id.to_string()].concat()
}

/// Whether `name` is like those that [`made_up`] gives.
pub(crate) fn is_made_up(name: &[u8]) -> bool {
    let Some(split) = name.iter().rposition(|&byte| byte == b'_') else { return false };
    let (kind, id) = (name[..split].strip_prefix(b"spirv_"), &name[split + 1..]);
    matches!(kind, Some(b"var" | b"fn" | b"spec_const" | b"graph" | b"struct" | b"id"))
        && !id.is_empty()
        && id.iter().all(u8::is_ascii_digit)
}

/// The names of a struct and of its members. An empty name is none.
pub(super) struct StructNames<'a> {
    pub name: &'a [u8],
    pub members: Vec<&'a [u8]>,
}

impl<'a> StructNames<'a> {
    /// The names that `table`, a module's [`STRUCT_NAMES`], has for the struct `identifier`.
    pub fn read(cx: &'a Context, table: Option<Attr>, identifier: Attr) -> Self {
        let identifier = identifier.as_bytes(cx).unwrap_or_default();
        let field = |name| table?.entry(cx, identifier)?.entry(cx, name);
        let name = field("name").and_then(|name| name.as_bytes(cx));
        let members = field("members").and_then(|names| names.as_array(cx)).unwrap_or_default();
        Self {
            name: name.unwrap_or(if is_made_up(identifier) { b"" } else { identifier }),
            members: members.iter().map(|name| name.as_bytes(cx).unwrap_or_default()).collect(),
        }
    }

    /// The table's entry for the struct `identifier`, unless the identifier says it all.
    pub fn entry(&self, cx: &Context, identifier: &[u8]) -> Option<NamedAttr> {
        let mut fields = Vec::new();
        if self.name != if is_made_up(identifier) { b"" } else { identifier } {
            fields.push(NamedAttr::new(cx, "name", Attr::string(cx, self.name)));
        }
        if !self.members.is_empty() {
            let names: Vec<_> = self.members.iter().map(|name| Attr::string(cx, name)).collect();
            fields.push(NamedAttr::new(cx, "members", Attr::array(cx, &names)));
        }
        (!fields.is_empty()).then(|| NamedAttr::new(cx, identifier, Attr::dictionary(cx, &fields)))
    }
}

/// The name of the attribute for `decoration`: `fp_fast_math_mode` for `FPFastMathMode`.
pub(super) fn attr_name(decoration: Decoration) -> &'static str {
    static NAMES: LazyLock<HashMap<u32, String>> = LazyLock::new(|| {
        // The first spelling of a value is the one that stays.
        let name = |keyword: &str| String::from_utf8_lossy(&snake_case(keyword.as_bytes())).into();
        Decoration::DEF.cases.iter().rev().map(|&(keyword, bits)| (bits, name(keyword))).collect()
    });
    NAMES.get(&decoration.bits()).map_or("", String::as_str)
}

impl Decoration {
    /// The value of this decoration on `op`, which is `unit` if it takes none.
    pub fn get(self, ir: &Ir, op: impl Into<Op>) -> Option<Attr> {
        op.into().attr(ir, attr_name(self))
    }

    /// Puts this decoration on `op`, or with `None` takes it off. One that takes no value has
    /// [`Attr::UNIT`].
    pub fn set(self, ir: &mut Ir, op: impl Into<Op>, value: impl Into<Option<Attr>>) {
        ir.set_attr(op, attr_name(self), value);
    }
}

fn snake_case(name: &[u8]) -> Vec<u8> {
    let mut snake = Vec::with_capacity(name.len() + 4);
    for (at, letter) in name.iter().enumerate() {
        let starts_word = at > 0
            && letter.is_ascii_uppercase()
            && (!name[at - 1].is_ascii_uppercase()
                || name.get(at + 1).is_some_and(u8::is_ascii_lowercase));
        snake.extend(starts_word.then_some(b'_'));
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

/// The decoration whose attribute has this name.
pub(super) fn decoration_named(name: &[u8]) -> Option<Decoration> {
    static BY_NAME: OnceLock<HashMap<Vec<u8>, u32>> = OnceLock::new();
    let entry = |&(keyword, bits): &(&str, u32)| (snake_case(keyword.as_bytes()), bits);
    let by_name = BY_NAME.get_or_init(|| Decoration::DEF.cases.iter().map(entry).collect());
    Decoration::from_bits(*by_name.get(name)?)
}

/// The value of the attribute that holds these uses of `decoration`.
pub(super) fn value_of(cx: &Context, decoration: Decoration, uses: &[Parameters]) -> Attr {
    let list = |items: Option<Vec<Attr>>| items.map(|items| Attr::array(cx, &items));
    let special = match (decoration, uses) {
        (Decoration::CacheControlLoadINTEL | Decoration::CacheControlStoreINTEL, _) => {
            list(uses.iter().map(|it| special_value(cx, decoration, it)).collect())
        }
        (_, [only]) => special_value(cx, decoration, only),
        _ => None,
    };
    special.unwrap_or_else(|| match uses {
        [only] if only.is_empty() => Attr::UNIT,
        [only] if only.len() == 1 => only[0],
        [only] => Attr::array(cx, only),
        _ => Attr::array(cx, &uses.iter().map(|it| Attr::array(cx, it)).collect::<Vec<_>>()),
    })
}

/// The value that MLIR has for one use of `decoration`, where that is not its parameter.
fn special_value(cx: &Context, decoration: Decoration, parameters: &[Attr]) -> Option<Attr> {
    let word = |at: usize| Some(parameters.get(at)?.as_i64(cx)? as u32);
    Some(match decoration {
        Decoration::BuiltIn => Attr::string(cx, BuiltIn::DEF.keyword_of(word(0)?)?),
        Decoration::FPFastMathMode => FPFastMathMode::from_bits(word(0)?)?.to_attr(cx),
        Decoration::FPRoundingMode => FPRoundingMode::from_bits(word(0)?)?.to_attr(cx),
        Decoration::LinkageAttributes => {
            Linkage { linkage_name: *parameters.first()?, linkage_type: Enum::from_bits(word(1)?)? }
                .to_attr(cx)
        }
        Decoration::CacheControlLoadINTEL => CacheControlLoad {
            cache_level: word(0)?,
            load_cache_control: Enum::from_bits(word(1)?)?,
        }
        .to_attr(cx),
        Decoration::CacheControlStoreINTEL => CacheControlStore {
            cache_level: word(0)?,
            store_cache_control: Enum::from_bits(word(1)?)?,
        }
        .to_attr(cx),
        _ => return None,
    })
}

/// The uses of `decoration` that an attribute's `value` holds.
pub(super) fn uses_in(
    cx: &Context,
    decoration: Decoration,
    value: Attr,
) -> Result<SmallVec<[Parameters; 1]>, String> {
    let word = |word: u32| Attr::int(cx, Type::I64, word.into());
    if let Decoration::CacheControlLoadINTEL | Decoration::CacheControlStoreINTEL = decoration {
        let expecting =
            |what| format!("expecting {what} attribute of {0} for {0}", decoration.spelling());
        let level_and_control = |&it: &Attr| match decoration {
            Decoration::CacheControlLoadINTEL => CacheControlLoad::of(cx, it)
                .map(|it| [it.cache_level, it.load_cache_control.bits()]),
            _ => CacheControlStore::of(cx, it)
                .map(|it| [it.cache_level, it.store_cache_control.bits()]),
        };
        let parameters = |it| Some(level_and_control(it)?.map(word).into());
        return match value.as_array(cx) {
            Some([]) => Err(expecting("non-empty array")),
            uses => uses
                .and_then(|uses| uses.iter().map(parameters).collect())
                .ok_or_else(|| expecting("array")),
        };
    }
    let repeated =
        |uses: &[Attr]| uses.iter().map(|it| it.as_array(cx).map(Parameters::from_slice)).collect();
    Ok(match (value.as_array(cx), Linkage::of(cx, value)) {
        (Some(items), _) => Option::unwrap_or_else(repeated(items), || smallvec![items.into()]),
        (_, Some(it)) => smallvec![smallvec![it.linkage_name, word(it.linkage_type.bits())]],
        _ if value == Attr::UNIT => smallvec![Parameters::new()],
        _ => smallvec![smallvec![value]],
    })
}

/// What a decoration with these `slots` expects, if its first parameter is not that.
pub(super) fn misfit(cx: &Context, mut slots: Slots, parameters: &[Attr]) -> Option<&'static str> {
    match (slots.next(), parameters.first()) {
        (None, Some(_)) => Some("unit attribute or decoration attribute"),
        (Some(Slot::String), first) if first.is_none_or(|it| it.as_bytes(cx).is_none()) => {
            Some("string attribute")
        }
        (Some(Slot::Word(kind)), first)
            if first.is_none_or(|&it| Slot::word_in(cx, kind, it).is_none()) =>
        {
            Some("integer attribute")
        }
        _ => None,
    }
}
