//! Programs that keep their state in local buffers.

use super::{Generator, TYPES, Ty};

/// Two buffers that may be one, for a callee to write and read in turn.
const MIX: &str = "func.func private @mix(%a: memref<4xi32>, %b: memref<4xi32>, %x: i32) -> i32 {
  %0 = arith.constant 0 : index
  %1 = arith.constant 1 : index
  %old = memref.load %b[%0] : memref<4xi32>
  memref.store %x, %a[%0] : memref<4xi32>
  memref.store %old, %a[%1] : memref<4xi32>
  %new = memref.load %b[%0] : memref<4xi32>
  memref.store %new, %a[%1] : memref<4xi32>
  return %new : i32
}";

/// A buffer in scope.
#[derive(Clone)]
pub(super) struct Buffer {
    name: String,
    element: Ty,
    shape: &'static [usize],
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Only constants pick its elements.
    Fixed,
    Indexed,
    /// It is passed to calls, and may be another such buffer.
    Shared,
}

impl Buffer {
    fn ty(&self) -> String {
        let sizes: String = self.shape.iter().map(|size| format!("{size}x")).collect();
        format!("memref<{sizes}{}>", self.element)
    }
}

/// The text of a program like [`program`](super::program), in which many statements are accesses.
pub fn program_with_buffers(seed: u64) -> String {
    let mut g = Generator { state: seed, types: TYPES.into(), ..Generator::default() };
    g.line(MIX);
    g.scope = g.values(&["i32", "i8", "index"]);
    g.line(format!("func.func @entry({}) -> i32 {{", super::declarations(&g.scope)));
    for (element, shape) in [("i32", &[][..]), ("i1", &[]), ("index", &[1]), ("i32", &[2, 2])] {
        g.allocate(element, shape, Kind::Fixed);
    }
    g.allocate("i32", &[4], Kind::Indexed);
    let [first, second] = [(); 2].map(|()| g.allocate("i32", &[4], Kind::Shared));
    let (either, condition) = (Buffer { name: g.fresh("%m"), ..first.clone() }, g.condition());
    g.line(format!(
        "{} = scf.if {condition} -> {ty} {{ scf.yield {} : {ty} }} else {{ scf.yield {} : {ty} }}",
        either.name,
        first.name,
        second.name,
        ty = first.ty(),
    ));
    g.buffers.push(either);
    (0..12).for_each(|_| g.statements(true));
    for buffer in g.buffers.clone() {
        (0..2).for_each(|_| g.load(&buffer));
    }
    let sum = g.checksum();
    g.line(format!("return {sum} : i32\n}}"));
    g.main();
    g.text
}

impl Generator {
    /// Adds a buffer, and sets all its elements.
    fn allocate(&mut self, element: Ty, shape: &'static [usize], kind: Kind) -> Buffer {
        let buffer = Buffer { name: self.fresh("%m"), element, shape, kind };
        self.line(format!("{} = memref.alloca() : {}", buffer.name, buffer.ty()));
        for mut number in 0..shape.iter().product() {
            let index = |&size: &usize| {
                let index = number % size;
                number /= size;
                self.constant("index", index as i64)
            };
            let (indices, value) =
                (shape.iter().map(index).collect::<Vec<_>>(), self.pick(element));
            let (name, ty) = (&buffer.name, buffer.ty());
            self.line(format!("memref.store {value}, {name}[{}] : {ty}", indices.join(", ")));
        }
        self.buffers.push(buffer.clone());
        buffer
    }

    fn address(&mut self, buffer: &Buffer) -> String {
        let index = |&size: &usize| match self.below(size) as i64 {
            _ if buffer.kind != Kind::Fixed && self.below(3) == 0 => self.small("index"),
            index => self.constant("index", index),
        };
        let indices: Vec<String> = buffer.shape.iter().map(index).collect();
        format!("{}[{}] : {}", buffer.name, indices.join(", "), buffer.ty())
    }

    fn load(&mut self, buffer: &Buffer) {
        let address = self.address(buffer);
        self.define(buffer.element, format!("memref.load {address}"));
    }

    fn store(&mut self, buffer: &Buffer) {
        let (value, address) = (self.pick(buffer.element), self.address(buffer));
        self.line(format!("memref.store {value}, {address}"));
    }

    pub(super) fn buffer_statement(&mut self) {
        let buffer = self.choose(&self.buffers.clone());
        match self.below(10) {
            0 if buffer.kind == Kind::Shared => {
                let shared = self.buffers.iter().filter(|it| it.kind == Kind::Shared);
                let other = self.choose(&shared.cloned().collect::<Vec<_>>());
                let (x, ty) = (self.pick("i32"), buffer.ty());
                let arguments = format!("({}, {}, {x})", buffer.name, other.name);
                self.define("i32", format!("func.call @mix{arguments} : ({ty}, {ty}, i32) -> i32"));
            }
            1 => {
                let head = format!("scf.if {} {{", self.condition());
                self.plain_region(head, &[], &buffer);
            }
            2 => {
                let trips = self.below(4) as i64;
                let [start, end, step] = [1, 1 + trips, 1].map(|it| self.constant("index", it));
                let variable = self.fresh("%i");
                let head = format!("scf.for {variable} = {start} to {end} step {step} {{");
                self.plain_region(head, &[(variable, "index")], &buffer);
            }
            _ => {
                for _ in 0..=self.below(4) {
                    if self.below(2) == 0 { self.load(&buffer) } else { self.store(&buffer) }
                }
            }
        }
    }

    /// A region that yields nothing, has a buffer of its own, and ends by storing to `buffer`.
    fn plain_region(&mut self, head: String, arguments: &[(String, Ty)], buffer: &Buffer) {
        let outer = self.scope.len();
        self.line(head);
        self.scope.extend_from_slice(arguments);
        self.allocate("i32", &[], Kind::Fixed);
        if self.depth < super::MAX_DEPTH {
            self.statements(false);
        }
        self.store(buffer);
        self.line("}");
        self.buffers.pop();
        self.scope.truncate(outer);
    }
}
