//! Symbols: ops that other ops refer to by name.

use std::hash::{BuildHasherDefault, Hasher};
use std::sync::{Arc, Mutex};

use hashbrown::{HashMap, HashSet};

use super::Flags;
use super::function::Header;
use crate::attributes::{Attr, AttrKind, Element, IntoName};
use crate::context::{Contents, Context, Id};
use crate::ir::{Ir, Op};

/// Who can refer to a symbol.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Visibility {
    /// Anything, even outside the IR.
    Public,
    /// Only ops in its own table.
    Private,
    /// Ops in its own table and in the tables around it.
    Nested,
}

impl Visibility {
    /// The name of the attribute that holds a symbol's visibility, unless that is public.
    pub const ATTRIBUTE: &str = "sym_visibility";

    /// The visibility with this keyword.
    pub fn from_keyword(keyword: &[u8]) -> Option<Self> {
        [Self::Public, Self::Private, Self::Nested]
            .into_iter()
            .find(|it| it.keyword().as_bytes() == keyword)
    }

    /// How text spells it.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Public => "public",
            Self::Private => "private",
            Self::Nested => "nested",
        }
    }
}

impl Op {
    /// The name of the symbol that the op defines, as a string attribute.
    #[track_caller]
    pub fn symbol_name(self, ir: &Ir) -> Option<Attr> {
        self.header_attr(ir, Header::Name).filter(|name| name.as_bytes(ir).is_some())
    }

    /// The visibility of the symbol that the op defines.
    #[track_caller]
    pub fn visibility(self, ir: &Ir) -> Visibility {
        let keyword = self.header_attr(ir, Header::Visibility).and_then(|attr| attr.as_bytes(ir));
        keyword.and_then(Visibility::from_keyword).unwrap_or(Visibility::Public)
    }

    /// Visits the symbol references in the op's own attributes, at any depth.
    #[track_caller]
    pub fn for_each_symbol_ref(self, ir: &Ir, mut visit: impl FnMut(Attr)) {
        let declared = (0..self.def(ir).slot_count()).map(|slot| self.stored_attr(ir, slot));
        for attr in declared.chain([self.dictionary(ir)]).flatten() {
            match attr.kind(ir) {
                AttrKind::SymbolRef { .. } => visit(attr),
                _ if has_symbol_ref(ir, attr.into()) => visit_nested_refs(ir, attr, &mut visit),
                _ => {}
            }
        }
    }

    /// The op whose table the symbols that this op uses are in. There is none if an unregistered op
    /// that could be a table is closer.
    #[track_caller]
    pub fn enclosing_symbol_table(self, ir: &Ir) -> Option<Op> {
        let could_be_table = |op: &Op| {
            op.has(ir, Flags::SYMBOL_TABLE)
                || op.has(ir, Flags::UNREGISTERED) && op.region_count(ir) == 1
        };
        self.ancestors(ir).find(could_be_table).filter(|op| op.has(ir, Flags::SYMBOL_TABLE))
    }
}

fn has_symbol_ref(cx: &Context, element: Element) -> bool {
    cx.storage.contents_of(element).has(Contents::SYMBOL_REF)
}

fn visit_nested_refs(cx: &Context, attr: Attr, visit: &mut dyn FnMut(Attr)) {
    // Aliases let a short text share one attribute exponentially often.
    let (mut pending, mut seen) = (vec![Element::Attr(attr)], HashSet::new());
    while let Some(element) = pending.pop() {
        let enter = |child| {
            if has_symbol_ref(cx, child) && seen.insert(child) {
                pending.push(child);
            }
        };
        match element {
            Element::Attr(attr) if matches!(attr.kind(cx), AttrKind::SymbolRef { .. }) => {
                visit(attr)
            }
            Element::Attr(attr) => attr.kind(cx).for_each_child(enter),
            Element::Type(ty) => ty.kind(cx).for_each_child(enter),
            Element::Location(location) => {
                AttrKind::Location(location.kind(cx)).for_each_child(enter)
            }
        }
    }
}

/// The symbols directly in one op, by name. It is a snapshot: keep it up to date with
/// [`insert`](Self::insert) and [`remove`](Self::remove).
///
/// ```
/// use tessir_engine::analysis::SymbolTable;
/// use tessir_engine::{Attr, Context, Module};
///
/// let cx = Context::new();
/// let module = Module::parse(&cx, b"module @a { module @b {} }  module @c {}", &Default::default())?;
/// let table = SymbolTable::new(&module, module.root());
/// let found = table.resolve(&module, Attr::parse(&cx, "@a::@b")?).unwrap();
/// assert_eq!(found.symbol_name(&module), Some(Attr::string(&cx, "b")));
/// assert_eq!(table.lookup(&cx, "a"), found.parent(&module));
/// # Ok::<(), tessir_engine::Error>(())
/// ```
#[derive(Default)]
pub struct SymbolTable {
    symbols: HashMap<Attr, Op, BuildHasherDefault<ByIndex>>,
    /// The first symbol whose name was taken, and the symbol that had it.
    clash: Option<(Op, Op)>,
    /// The tables of the symbols that nested references have gone through.
    nested: Mutex<HashMap<Op, Arc<SymbolTable>>>,
    /// The last suffix that made a name unique.
    suffix: u32,
}

/// Hashes an attribute so that names that were made one after another get neighbouring buckets,
/// which lets a large table be filled in order.
#[derive(Default)]
struct ByIndex(u64);

impl Hasher for ByIndex {
    fn write_u32(&mut self, bits: u32) {
        let index = Id::from_bits(bits).map_or(0, Id::index) as u64;
        let scattered = |part: u64| part.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        self.0 = (scattered(index) >> 57 << 57) | ((scattered(index >> 4) >> 32) + index % 16);
    }

    fn write(&mut self, _: &[u8]) {
        unreachable!("an attribute is hashed as its 32 bits")
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

impl SymbolTable {
    /// The name of the attribute that holds a symbol's name.
    pub const NAME: &str = "sym_name";

    /// The table of `op`.
    #[track_caller]
    pub fn new(ir: &Ir, op: Op) -> Self {
        let ops: Vec<Op> = op.regions(ir).take(1).flat_map(|region| region.ops(ir)).collect();
        let named = ir.par_map(ops.chunks(1024).collect(), |ops| {
            ops.iter()
                .filter_map(|&op| Some((op.header_attr(ir, Header::Name)?, op)))
                .collect::<Vec<_>>()
        });
        let mut table = Self {
            symbols: HashMap::with_capacity_and_hasher(ops.len(), Default::default()),
            ..Self::default()
        };
        for (name, op) in named.into_iter().flatten() {
            // Nothing refers to a name that is no string, and looking at each would miss the cache.
            if let Err(taken) = table.symbols.try_insert(name, op)
                && name.as_bytes(ir).is_some()
            {
                table.clash.get_or_insert((op, *taken.entry.get()));
            }
        }
        table
    }

    /// The symbol whose name is the string attribute `name`.
    pub fn get(&self, name: Attr) -> Option<Op> {
        self.symbols.get(&name).copied()
    }

    /// The symbol with this name.
    pub fn lookup(&self, cx: &Context, name: impl IntoName) -> Option<Op> {
        self.get(name.into_name(cx))
    }

    /// The symbol that `@name` or `@outer::@inner` refers to.
    pub fn resolve(&self, ir: &Ir, reference: Attr) -> Option<Op> {
        let AttrKind::SymbolRef { root, nested } = *reference.kind(ir) else { return None };
        nested.iter().try_fold(self.get(root)?, |outer, &name| {
            outer.has(ir, Flags::SYMBOL_TABLE).then(|| self.nested_table(ir, outer).get(name))?
        })
    }

    fn nested_table(&self, ir: &Ir, op: Op) -> Arc<SymbolTable> {
        let tables = || self.nested.lock().expect("no panic leaves a table half-made");
        // The lock is not held while a table is made, since that may run other tasks.
        let known = tables().get(&op).cloned();
        known.unwrap_or_else(|| {
            let table = Arc::new(Self::new(ir, op));
            tables().entry(op).or_insert(table).clone()
        })
    }

    /// Adds a symbol that has been put in the table's op, with a suffix if its name is taken, and
    /// returns its name.
    ///
    /// # Panics
    ///
    /// If the op has no name.
    pub fn insert(&mut self, ir: &mut Ir, symbol: Op) -> Attr {
        let wanted = symbol.symbol_name(ir).expect("a symbol has a name");
        let mut name = wanted;
        while self.get(name).is_some_and(|other| other != symbol) {
            let stem = wanted.as_bytes(ir).unwrap_or_default();
            name = Attr::string(ir, [stem, format!("_{}", self.suffix).as_bytes()].concat());
            self.suffix += 1;
        }
        if name != wanted {
            ir.set_attr(symbol, Self::NAME, name);
        }
        self.symbols.insert(name, symbol);
        name
    }

    /// Forgets the symbol with this name, and returns it.
    pub fn remove(&mut self, name: Attr) -> Option<Op> {
        self.symbols.remove(&name)
    }

    pub(crate) fn clash(&self) -> Option<(Op, Op)> {
        self.clash
    }
}
