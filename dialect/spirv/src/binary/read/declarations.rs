//! What the ids outside functions stand for.

use std::sync::atomic::{AtomicBool, Ordering};

use hashbrown::HashSet;
use smallvec::SmallVec;
use tessir_engine::{Attr, Context, Enum, Location, LocationKind, NamedAttr, NamedAttrs, Type};

use super::index::{Index, Note, Place, Read};
use super::sizes::Size;
use crate::binary::annotations::{self, NAME, Parameters};
use crate::binary::words::{Fault, Instruction};
use crate::grammar::ExtendedSet;
use crate::instructions::{GrammarType, Slot, Slots, is_extended};
use crate::{Decoration, StorageClass, opcode};

pub(super) type Arguments = SmallVec<[Attr; 8]>;

/// What an instruction outside functions has declared.
#[derive(Clone, Copy)]
pub(super) enum Declared {
    /// Nothing that can be referred to, or nothing yet.
    Nothing,
    Type(Type),
    String(Attr),
    Set(Attr, Option<ExtendedSet>),
    Function,
    Value(Type, Form),
}

/// The op that stands for a value from outside functions.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    // These are made anew at each use.
    Constant(Attr),
    Replicate(Attr),
    Undef,
    GraphConstant(u32),
    SpecOperation,
    // These are symbols.
    Variable,
    SpecConstant(Attr),
    SpecComposite,
    SpecReplicate,
    /// A `spirv.mlir.global`. Any value becomes one if something needs it as a symbol.
    Grammar,
}

pub(super) struct Declaration<'b> {
    pub instruction: Instruction<'b>,
    pub declared: Declared,
    pub size: Size,
    pub location: Location,
    /// The name of its symbol, unless that is made up when it is wanted.
    pub name: Option<Attr>,
    pub is_volatile: bool,
    is_wanted: AtomicBool,
}

impl Declaration<'_> {
    /// Whether anything has asked for its symbol.
    pub fn is_wanted(&self) -> bool {
        self.is_wanted.load(Ordering::Relaxed)
    }
}

pub(super) struct Declarations<'b> {
    pub cx: &'b Context,
    pub index: &'b Index<'b>,
    /// One for each of the index's globals.
    pub all: Vec<Declaration<'b>>,
    /// The entries of the module's table of struct names.
    pub struct_names: Vec<NamedAttr>,
    /// The structs that an id has taken, so that another id gets another type.
    pub structs: HashSet<Type>,
    /// The ids of the types of buffers.
    pub buffers: HashSet<u32>,
    /// The ids of the types that variables or other types are made of.
    pub parts: HashSet<u32>,
}

/// The id of the type that `variable` holds, if it is a buffer.
fn buffer_type(index: &Index<'_>, variable: &Instruction<'_>) -> Option<u32> {
    let (opcode::Variable, &[pointer, _, class, ..]) = (variable.opcode.into(), variable.operands)
    else {
        return None;
    };
    StorageClass::from_bits(class).filter(|&it| annotations::is_buffer(it))?;
    index.instruction(pointer)?.operands.get(2).copied()
}

/// The ids of the types that the layout of what `instruction` declares depends on.
fn types_in<'b>(instruction: &Instruction<'b>) -> &'b [u32] {
    let words = instruction.operands;
    let types = match instruction.opcode.into() {
        opcode::Variable => words.get(..1),
        opcode::TypeArray | opcode::TypeRuntimeArray => words.get(1..2),
        opcode::TypeStruct => words.get(1..),
        opcode::TypePointer => words.get(2..),
        _ => None,
    };
    types.unwrap_or_default()
}

impl<'b> Declarations<'b> {
    pub fn read(cx: &'b Context, index: &'b Index<'b>) -> Read<Self> {
        let blank = |&instruction: &Instruction<'b>| Declaration {
            instruction,
            declared: match u32::from(instruction.opcode) {
                opcode::Function | opcode::GraphARM => Declared::Function,
                _ => Declared::Nothing,
            },
            size: Size::default(),
            location: Location::UNKNOWN,
            name: None,
            is_volatile: instruction.result().and_then(|id| index.notes(id)).is_some_and(|notes| {
                let kinds = [Decoration::Volatile, Decoration::Coherent].map(Decoration::bits);
                notes.decorations.iter().any(|it| kinds.contains(&it.decoration))
            }),
            is_wanted: AtomicBool::new(false),
        };
        let all = index.globals.iter().map(blank).collect();
        let buffers = index.globals.iter().filter_map(|it| buffer_type(index, it)).collect();
        let mut parts = HashSet::with_capacity(index.globals.len() / 4);
        parts.extend(index.globals.iter().flat_map(types_in));
        let mut it = Self {
            cx,
            index,
            all,
            struct_names: Vec::new(),
            structs: HashSet::new(),
            buffers,
            parts,
        };
        it.name_symbols()?;
        let mut location = Location::UNKNOWN;
        for (position, &instruction) in index.globals.iter().enumerate() {
            match u32::from(instruction.opcode) {
                opcode::Line | opcode::NoLine => location = it.location(instruction)?,
                opcode::Function | opcode::GraphARM | opcode::DecorationGroup => {}
                opcode::TypeForwardPointer => it.declare_forward_pointer(instruction)?,
                _ => {
                    let size = it.size_of(instruction);
                    let declared = it.declare(position, size)?;
                    let declaration = &mut it.all[position];
                    (declaration.declared, declaration.size, declaration.location) =
                        (declared, size, location);
                }
            }
        }
        it.check_forward_pointers()?;
        Ok(it)
    }

    fn declare(&mut self, position: usize, size: Size) -> Read<Declared> {
        let instruction = self.all[position].instruction;
        let grammar = instruction.grammar()?;
        let text = || Ok(Attr::string(self.cx, instruction.split::<1>()?.1.string()?.0));
        match grammar.opcode {
            opcode::String => text().map(Declared::String),
            opcode::ExtInstImport => text().map(|name| {
                Declared::Set(name, name.as_bytes(self.cx).and_then(ExtendedSet::named))
            }),
            _ if GrammarType::is_declared_by(grammar) => {
                self.declare_type(position, size).map(Declared::Type)
            }
            _ if grammar.has_result => self.declare_value(instruction, size),
            _ => Ok(Declared::Nothing),
        }
    }

    #[inline(always)]
    pub fn position(&self, id: u32) -> Option<usize> {
        if let Place::Global(position) = self.index.find(id)?.place() {
            Some(position)
        } else {
            None
        }
    }

    #[inline(always)]
    pub fn find(&self, id: u32) -> Option<&Declaration<'b>> {
        Some(&self.all[self.position(id)?])
    }

    #[inline(always)]
    pub fn declared(&self, id: u32) -> Declared {
        self.find(id).map_or(Declared::Nothing, |it| it.declared)
    }

    pub fn form(&self, id: u32) -> Option<Form> {
        if let Declared::Value(_, form) = self.declared(id) { Some(form) } else { None }
    }

    /// The type `id`, which `user` refers to. It is `none` for `OpTypeVoid`.
    pub fn ty(&self, user: Instruction<'_>, id: u32) -> Read<Type> {
        if let Declared::Type(ty) = self.declared(id) {
            Ok(ty)
        } else {
            Err(unknown(user, "type", id))
        }
    }

    /// The type that a value of type `ty` has in the IR.
    pub fn value_type(&self, ty: Type) -> Type {
        if ty == Type::NONE { GrammarType::void(self.cx).ty() } else { ty }
    }

    /// The value of `id`, if it is a plain integer constant that fits a word.
    pub fn word(&self, id: u32) -> Option<u32> {
        let Form::Constant(value) = self.form(id)? else { return None };
        value.as_integer(self.cx).filter(|it| it.width() > 1)?.to_u64()?.try_into().ok()
    }

    /// The location that an `OpLine` or an `OpNoLine` gives.
    pub fn location(&self, instruction: Instruction<'_>) -> Read<Location> {
        if u32::from(instruction.opcode) == opcode::NoLine {
            return Ok(Location::UNKNOWN);
        }
        let ([file, line, column], _) = instruction.split()?;
        let Declared::String(file) = self.declared(file) else {
            return Err(unknown(instruction, "string", file));
        };
        Ok(Location::new(self.cx, LocationKind::File { file, line, column }))
    }

    /// The name of the symbol for `declaration`, which from now on must have one.
    pub fn symbol(&self, declaration: &Declaration<'_>) -> Attr {
        // Workers share this flag, so it is written only once.
        if !declaration.is_wanted() {
            declaration.is_wanted.store(true, Ordering::Relaxed);
        }
        let id = || declaration.instruction.result().unwrap_or_default();
        declaration.name.unwrap_or_else(|| Attr::string(self.cx, annotations::made_up("id", id())))
    }

    /// The argument that stands for `id` where there are no SSA values.
    pub fn argument(&self, user: Instruction<'_>, id: u32) -> Read<Attr> {
        let declaration = self.find(id).ok_or_else(|| unknown(user, "value", id))?;
        // Debug information can refer to later debug information.
        let looks_ahead =
            [user, declaration.instruction].iter().all(|it| is_extended(it.opcode.into()));
        match declaration.declared {
            Declared::Type(ty) => Ok(Attr::from_type(self.cx, ty)),
            Declared::String(text) => Ok(text),
            Declared::Value(ty, Form::Constant(value)) if value.ty(self.cx) == Some(ty) => {
                Ok(value)
            }
            Declared::Nothing | Declared::Set(..) if !looks_ahead => {
                Err(unknown(user, "value", id))
            }
            _ => Ok(Attr::symbol_ref(self.cx, self.symbol(declaration))),
        }
    }

    /// The operands of `instruction` in the regular form. `argument` gives that of each id.
    pub fn arguments_with(
        &self,
        instruction: Instruction<'_>,
        mut slots: Slots,
        mut argument: impl FnMut(u32) -> Read<Attr>,
    ) -> Read<Arguments> {
        let (mut rest, mut arguments) = (instruction, Arguments::new());
        while let [word, after @ ..] = rest.operands {
            let slot = slots
                .next()
                .ok_or_else(|| instruction.fault("instruction has too many operands"))?;
            let whole =
                std::mem::replace(&mut rest, Instruction { operands: after, ..instruction });
            let argument = match (slot, self.declared(*word)) {
                (Slot::Id(_), _) => argument(*word)?,
                (Slot::Set, Declared::Set(name, _)) => name,
                (Slot::Set, _) => return Err(unknown(instruction, "set", *word)),
                (Slot::String, _) => {
                    let text;
                    (text, rest) = whole.string()?;
                    Attr::string(self.cx, text)
                }
                (Slot::Word(_), _) => Attr::int(self.cx, Type::I32, (*word).into()),
            };
            slots.fill(self.cx, slot, argument);
            arguments.push(argument);
        }
        if slots.is_complete() { Ok(arguments) } else { Err(instruction.too_short()) }
    }

    /// The operands of `instruction`, which is outside functions, in the regular form.
    pub fn arguments(&self, instruction: Instruction<'_>, slots: Slots) -> Read<Arguments> {
        self.arguments_with(instruction, slots, |id| self.argument(instruction, id))
    }

    /// The decorations of `id` and of its members, each with the value of its attribute.
    pub fn decorations(&self, id: u32) -> Read<Vec<(Option<u32>, Decoration, Attr)>> {
        let notes = self.index.notes(id).filter(|it| !it.decorations.is_empty());
        let Some(mut notes) = notes.map(|it| it.decorations.clone()) else { return Ok(Vec::new()) };
        notes.sort_by_key(|it| (it.member, it.decoration, it.parameters.operands));
        notes.dedup_by_key(|it| (it.member, it.decoration, it.parameters.operands));
        let read = |uses: &[Note<'_>]| {
            let Note { member, decoration, parameters } = uses[0];
            let unhandled = || parameters.fault(format!("unhandled decoration {decoration}"));
            let decoration = Decoration::from_bits(decoration).ok_or_else(unhandled)?;
            let arguments = |it: &Note<'_>| {
                Ok(self.arguments(it.parameters, Slots::of_decoration(decoration))?[..].into())
            };
            let uses: SmallVec<[Parameters; 1]> =
                uses.iter().map(arguments).collect::<Read<_>>()?;
            Ok((member, decoration, annotations::value_of(self.cx, decoration, &uses)))
        };
        notes
            .chunk_by(|a, b| (a.member, a.decoration) == (b.member, b.decoration))
            .map(read)
            .collect()
    }

    /// The decorations of `id` as attributes.
    pub fn decoration_attrs(&self, id: u32) -> Read<NamedAttrs> {
        let attr = |(_, decoration, value)| {
            NamedAttr::new(self.cx, annotations::attr_name(decoration), value)
        };
        Ok(self.decorations(id)?.into_iter().filter(|it| it.0.is_none()).map(attr).collect())
    }

    /// Whether `id` has a decoration that matters. Full precision is always good enough.
    pub fn needs_decorations(&self, id: u32) -> bool {
        let matters = |note: &Note<'_>| note.decoration != Decoration::RelaxedPrecision.bits();
        self.index.notes(id).is_some_and(|notes| notes.decorations.iter().any(matters))
    }

    /// The name that the binary gives `id`.
    pub fn name(&self, id: u32) -> Option<&'b [u8]> {
        self.index.notes(id).map(|notes| &notes.name[..]).filter(|name| !name.is_empty())
    }

    /// The attribute that keeps the name of `id`, unless that is the name of its `symbol`. It is
    /// empty for a function that has only the name of its entry point.
    pub fn name_attr(&self, id: u32, symbol: Option<Attr>) -> Option<NamedAttr> {
        let implied = symbol.and_then(|it| it.as_bytes(self.cx));
        let (name, implied) = (self.name(id), implied.filter(|it| !annotations::is_made_up(it)));
        let attr =
            || NamedAttr::new(self.cx, NAME, Attr::string(self.cx, name.unwrap_or_default()));
        (name != implied).then(attr)
    }
}

#[cold]
pub(super) fn unknown(user: Instruction<'_>, what: &str, id: u32) -> Fault {
    user.fault(format!("unknown {what} <id> {id}"))
}
