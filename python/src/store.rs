//! Where Python's IR lives, and the checked way to it.
//!
//! A *store* is one engine [`Module`] behind a lock. It holds any number of trees: a Python module,
//! and ops that are detached. Two stores are [merged](crate::merge) before anything links them. So
//! threads work on separate modules at once, and a module's memory goes with its last handle.

use std::hash::BuildHasher;
use std::ops::{Deref, DerefMut};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use tessir::{Block, Ir, Module, Op, Region, Value};

use crate::context::PyContext;
use crate::hooks;

/// Any entity.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    Op(Op),
    Block(Block),
    Region(Region),
    Value(Value),
}

/// An op, a block, a region or a value.
pub trait Entity: tessir::Entity + Send {
    const WHAT: &str;
    fn key(self) -> Key;
    fn from_key(key: Key) -> Option<Self>;
}

macro_rules! entities {
    ($($name:ident $what:literal),*) => {$(
        impl Entity for $name {
            const WHAT: &str = $what;

            fn key(self) -> Key {
                Key::$name(self)
            }

            fn from_key(key: Key) -> Option<Self> {
                if let Key::$name(entity) = key { Some(entity) } else { None }
            }
        }
    )*};
}
entities!(Op "operation", Block "block", Region "region", Value "value");

pub struct Store {
    pub context: Py<PyContext>,
    state: Mutex<State>,
    /// Once this store is merged: the store that took it, and what each entity is there.
    pub successor: OnceLock<(Arc<Store>, HashMap<Key, Key>)>,
    /// The hashes of the entities that have come from other stores, which keep them.
    pub hashes: Mutex<HashMap<Key, u64>>,
}

pub struct State {
    pub slot: Slot,
    /// The ops that are in no block, and some that were until a driver or a hook changed that.
    pub roots: HashSet<Op>,
}

pub enum Slot {
    Owned(Box<Module>),
    /// The engine has called a hook that may change its IR.
    Lent(Box<Module>),
    /// The engine has called a hook that may read the IR at this address.
    Shown(usize),
    Merged,
    /// There is no IR, for this reason.
    Closed(&'static str),
}

impl Store {
    pub fn new(context: Py<PyContext>, slot: Slot) -> Arc<Self> {
        let state = Mutex::new(State { slot, roots: HashSet::default() });
        Arc::new(Self { context, state, successor: OnceLock::new(), hashes: Mutex::default() })
    }

    /// A store with no tree.
    pub fn empty(context: Py<PyContext>) -> Arc<Self> {
        let module = Module::new(&context.get().engine());
        Self::new(context, Slot::Owned(Box::new(module)))
    }

    /// Puts a module in a store of its own, and returns its root.
    pub fn adopt(context: &Bound<'_, PyContext>, module: Module) -> Handle<Op> {
        let root = module.root();
        context.get().add_blobs(&module.resources);
        let store = Self::new(context.clone().unbind(), Slot::Owned(Box::new(module)));
        store.wait(context.py()).roots.insert(root);
        Handle { store, entity: root }
    }

    /// The store that has this one's IR now.
    pub fn current(self: &Arc<Self>) -> &Arc<Self> {
        let mut store = self;
        while let Some((successor, _)) = store.successor.get() {
            store = successor;
        }
        store
    }

    /// Takes the lock. A hook does not wait for it, since its own job may be the one that has it.
    pub fn lock(&self, py: Python<'_>) -> PyResult<MutexGuard<'_, State>> {
        match self.state.try_lock() {
            Ok(state) => Ok(state),
            Err(_) if hooks::is_running() => Err(PyRuntimeError::new_err(BUSY)),
            Err(_) => Ok(self.wait(py)),
        }
    }

    /// Takes the lock, and lets other threads run meanwhile.
    pub fn wait(&self, py: Python<'_>) -> MutexGuard<'_, State> {
        self.state.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `body` on the IR, wherever that is now.
    pub fn edit<R>(
        self: &Arc<Self>,
        py: Python<'_>,
        body: impl FnOnce(&mut Editor<'_>) -> PyResult<R>,
    ) -> PyResult<R> {
        let (store, mut state) = self.lock_current(py)?;
        let State { slot, roots } = &mut *state;
        let is_lent = matches!(slot, Slot::Lent(_));
        match slot {
            Slot::Owned(module) | Slot::Lent(module) => {
                catch(|| body(&mut Editor { py, store, module, roots, is_lent }))?
            }
            other => Err(other.refusal()),
        }
    }

    pub fn lock_current(
        self: &Arc<Self>,
        py: Python<'_>,
    ) -> PyResult<(&Arc<Self>, MutexGuard<'_, State>)> {
        loop {
            let store = self.current();
            let state = store.lock(py)?;
            // Another thread can have merged it while this one waited.
            if !matches!(state.slot, Slot::Merged) {
                return Ok((store, state));
            }
        }
    }
}

pub const BUSY: &str =
    "the IR is in use by a pass, and a hook can reach only the IR that it is given";

impl Slot {
    pub fn refusal(&self) -> PyErr {
        PyRuntimeError::new_err(match self {
            Self::Closed(reason) => reason,
            Self::Shown(_) => "a fold or a check can only read IR, and only on its own thread",
            _ => "this cannot be done to IR that a pattern is rewriting",
        })
    }
}

/// An entity, as a Python object has it.
#[derive(Clone)]
pub struct Handle<E> {
    pub store: Arc<Store>,
    pub entity: E,
}

impl<E: Entity> Handle<E> {
    /// Follows the entity through the merges that it has lived to see.
    pub fn current(&self) -> (&Arc<Store>, E) {
        let (mut store, mut entity) = (&self.store, self.entity);
        while let Some((successor, keys)) = store.successor.get()
            && let Some(moved) = keys.get(&entity.key()).copied().and_then(E::from_key)
        {
            (store, entity) = (successor, moved);
        }
        (store, entity)
    }

    pub fn context(&self, py: Python<'_>) -> Py<PyContext> {
        self.store.context.clone_ref(py)
    }

    pub fn hash(&self) -> u64 {
        hash_of(&lock(&self.store.hashes), self.entity.key())
    }

    /// Runs `body` on the entity, if it is alive.
    pub fn read<R>(&self, py: Python<'_>, body: impl FnOnce(&Reader<'_>, E) -> R) -> PyResult<R> {
        let (store, state) = self.store.lock_current(py)?;
        let read = |ir: &Ir| {
            let reader = Reader { py, store, ir };
            let entity = reader.resolve(self)?;
            catch(|| body(&reader, entity))
        };
        match &state.slot {
            Slot::Owned(module) | Slot::Lent(module) => read(module),
            Slot::Shown(address) if hooks::is_shown(*address) => hooks::SHOWN.with(read),
            other => Err(other.refusal()),
        }
    }

    /// The same, for a change.
    pub fn edit<R>(
        &self,
        py: Python<'_>,
        body: impl FnOnce(&mut Editor<'_>, E) -> PyResult<R>,
    ) -> PyResult<R> {
        self.store.edit(py, |ir| body(ir, ir.resolve(self)?))
    }

    /// The same, for a change that links the entity to `other`.
    pub fn edit_with<F: Entity, R>(
        &self,
        py: Python<'_>,
        other: &Handle<F>,
        body: impl FnOnce(&mut Editor<'_>, E, F) -> PyResult<R>,
    ) -> PyResult<R> {
        self.store.unite(py, &other.store)?;
        self.edit(py, |ir, entity| body(ir, entity, ir.resolve(other)?))
    }
}

impl<E: Entity> PartialEq for Handle<E> {
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (self.current(), other.current());
        Arc::ptr_eq(a.0, b.0) && a.1 == b.1
    }
}

pub fn hash_of(hashes: &HashMap<Key, u64>, key: Key) -> u64 {
    hashes.get(&key).copied().unwrap_or_else(|| FixedState::default().hash_one(key) >> 4)
}

/// The IR of a locked store.
pub struct Reader<'a> {
    pub py: Python<'a>,
    pub store: &'a Arc<Store>,
    pub ir: &'a Ir,
}

impl Reader<'_> {
    pub fn handle<E>(&self, entity: E) -> Handle<E> {
        Handle { store: self.store.clone(), entity }
    }

    /// The entity of a handle, if it is alive and in this store.
    pub fn resolve<E: Entity>(&self, handle: &Handle<E>) -> PyResult<E> {
        match handle.current() {
            (store, entity) if Arc::ptr_eq(store, self.store) && self.contains(entity) => {
                Ok(entity)
            }
            (store, _) if !Arc::ptr_eq(store.current(), self.store) => {
                Err(PyValueError::new_err(format!("the {} belongs to other IR", E::WHAT)))
            }
            _ => Err(PyRuntimeError::new_err(format!("the {} has been invalidated", E::WHAT))),
        }
    }
}

impl Deref for Reader<'_> {
    type Target = Ir;

    fn deref(&self) -> &Ir {
        self.ir
    }
}

/// The IR of a locked store, to change.
pub struct Editor<'a> {
    pub py: Python<'a>,
    pub store: &'a Arc<Store>,
    pub module: &'a mut Module,
    pub roots: &'a mut HashSet<Op>,
    pub is_lent: bool,
}

impl Editor<'_> {
    pub fn reader(&self) -> Reader<'_> {
        Reader { py: self.py, store: self.store, ir: self.module }
    }

    pub fn resolve<E: Entity>(&self, handle: &Handle<E>) -> PyResult<E> {
        self.reader().resolve(handle)
    }
}

impl Deref for Editor<'_> {
    type Target = Ir;

    fn deref(&self) -> &Ir {
        self.module
    }
}

impl DerefMut for Editor<'_> {
    fn deref_mut(&mut self) -> &mut Ir {
        self.module
    }
}

/// Takes a lock that is only ever held for a moment, and over no Python code.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes an exception of a panic. The engine has one for a call that its IR is not fit for, such
/// as reading a part that an invalid op lacks.
pub fn catch<R>(body: impl FnOnce() -> R) -> PyResult<R> {
    panic::catch_unwind(AssertUnwindSafe(body)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        PyRuntimeError::new_err(format!("the IR is not fit for this call: {text}"))
    })
}

/// Keeps panics off standard error, unless `RUST_BACKTRACE` asks for them. Their messages reach the
/// script as exceptions.
pub fn silence_caught_panics() {
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        panic::set_hook(Box::new(|_| ()));
    }
}
