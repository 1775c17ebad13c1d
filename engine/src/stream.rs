//! Taking a large module through a whole job a few functions at a time.
//!
//! Most of the time that a simple job takes on a large module goes to filling memory with its IR
//! and to fetching that again in each phase. A [`Stream`] avoids both. It holds the module's
//! *frame*, in which large functions are only *sketches*: headers with an empty body. A worker
//! reads a batch of the real functions, verifies them, runs their passes, hands them on and frees
//! them, all within its cache.
//!
//! Streaming is a bet that the input is valid and that nothing needs the whole module at once. So
//! nothing here reports an error. It *gives up* instead, and the caller does the job the usual way.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashMap;

use crate::analysis::SymbolTable;
use crate::ir::{Block, Ir, Module, Op};
use crate::ops::Flags;
use crate::pass::{FunctionSteps, PassManager, Scratch};

/// Where the real functions of a [`Stream`] come from.
pub trait Bodies: Sync {
    /// A loader for one worker.
    fn loader(&self) -> Loader<'_>;
}

/// Appends the real ops of the batch with this number to a block, or gives up.
pub type Loader<'a> = Box<dyn FnMut(usize, &mut Ir, Block) -> Option<()> + 'a>;

/// A module whose large functions are read only when they are needed, and never all at once.
///
/// [`Stream::parse`] makes one. Each method that returns an `Option` can give up.
///
/// ```
/// # use tessir_engine::{Context, Module, Stream};
/// # let (cx, text, options) = (Context::new(), &b"module {}"[..], Default::default());
/// let streamed = Stream::parse(&cx, &text, &options, |stream| {
///     let mut out = Vec::new();
///     stream.write(&mut out, &Default::default())?.ok().map(|()| out)
/// });
/// let printed = match streamed {
///     Some(printed) => printed,
///     None => Module::parse(&cx, text, &options)?.to_string().into_bytes(),
/// };
/// # assert_eq!(printed, b"module {\n}\n");
/// # Ok::<(), tessir_engine::Error>(())
/// ```
pub struct Stream<'a> {
    frame: Module,
    bodies: &'a dyn Bodies,
    hosts: HashMap<Op, Host<'a>>,
    pub(crate) batches: usize,
}

/// An op whose block has sketches.
struct Host<'a> {
    symbols: SymbolTable,
    steps: Option<FunctionSteps<'a>>,
}

impl<'a> Stream<'a> {
    /// The stream of a verified `frame`, some of whose arenas are [sketched](Ir::mark_as_sketch).
    /// Each op around a sketch must have [`Trait::OpaqueFunctions`](crate::Trait::OpaqueFunctions).
    pub fn new(mut frame: Module, bodies: &'a dyn Bodies) -> Option<Self> {
        let (mut hosts, mut batches, mut arena) = (HashMap::new(), 0, 0);
        let mut walk = frame.root().walk(&frame);
        while let Some(op) = walk.next() {
            let is_first = std::mem::replace(&mut arena, op.arena_number()) != arena;
            if !frame.is_sketch(op) {
                continue;
            }
            walk.skip_regions();
            batches += usize::from(is_first);
            if let Some(parent) = op.parent(&frame).filter(|it| !hosts.contains_key(it)) {
                let mut around = std::iter::once(parent).chain(parent.ancestors(&frame));
                around.all(|op| is_opaque(&frame, op)).then_some(())?;
                let symbols = SymbolTable::new(&frame, parent);
                hosts.insert(parent, Host { symbols, steps: None });
            }
        }
        drop(walk);
        frame.share();
        frame.release.is_none().then_some(Self { frame, bodies, hosts, batches })
    }

    /// The module, with sketches in place of its large functions.
    pub fn frame(&self) -> &Module {
        &self.frame
    }

    /// Whether [`run`](Self::run) may succeed with `passes`. Otherwise no stream is worth making.
    pub fn can_run(passes: &PassManager) -> bool {
        FunctionSteps::may_exist(passes)
    }

    /// Runs a pipeline: on the frame now, and on each function when it is read. This gives up
    /// unless each pass is nested in a function or is divisible, and has nothing to report.
    pub fn run<'p>(self, passes: &'p PassManager) -> Option<Stream<'p>>
    where
        'a: 'p,
    {
        let Stream { mut frame, bodies, mut hosts, batches }: Stream<'p> = self;
        for (&op, host) in &mut hosts {
            let steps = FunctionSteps::of(passes, &frame, op)?;
            host.steps.replace(steps).is_none().then_some(())?;
        }
        frame.unshare();
        let headers = frame.header_change_count();
        let is_quiet = passes.run(&mut frame).is_ok_and(|remarks| remarks.is_empty())
            && frame.header_change_count() == headers;
        frame.share();
        let is_intact = hosts.iter().all(|(&op, host)| {
            frame.contains(op) && host.symbols.is_like(&SymbolTable::new(&frame, op))
        });
        (is_quiet && is_intact).then_some(Stream { frame, bodies, hosts, batches })
    }

    /// Maps `ops` of the frame a few at a time, in parallel and in order, with the real op in place
    /// of each sketch. This gives up unless `ops` has all of the sketched functions, in order.
    pub fn par_map<R: Send>(
        &self,
        ops: &[Op],
        map: impl Fn(&Ir, &[Op]) -> Option<R> + Sync,
    ) -> Option<Vec<R>> {
        let runs: Vec<_> = ops.chunk_by(|a, b| a.arena_number() == b.arena_number()).collect();
        let batches = runs.iter().filter(|run| self.frame.is_sketch(run[0])).count();
        (batches == self.batches).then_some(())?;
        let has_given_up = AtomicBool::new(false);
        let map_run = |reader: &mut Reader<'_>, run: &[Op]| {
            if !self.frame.is_sketch(run[0]) {
                return map(&self.frame, run);
            }
            let (ir, batch) = reader.read(run[0])?;
            let mut wanted = run.iter().peekable();
            let pairs = batch.iter().filter(|(sketch, _)| wanted.next_if_eq(&sketch).is_some());
            map(&ir, &pairs.map(|&(_, op)| op).collect::<Vec<_>>())
        };
        let results = self.frame.par_map_with(
            runs,
            || self.reader(),
            |reader, run| {
                let result = (!has_given_up.load(Relaxed)).then(|| map_run(reader, run)).flatten();
                has_given_up.fetch_or(result.is_none(), Relaxed);
                result
            },
        );
        results.into_iter().collect()
    }

    pub(crate) fn reader(&self) -> Reader<'_> {
        Reader { stream: self, load: self.bodies.loader(), scratch: Scratch::default() }
    }
}

/// A dialect's check of a discardable attribute can look anywhere.
fn is_opaque(ir: &Ir, op: Op) -> bool {
    let attrs = op.discardable_attrs(ir);
    op.has(ir, Flags::OPAQUE_FUNCTIONS)
        && attrs.iter().all(|attr| ir.dialect_of(attr.name_bytes(ir)).is_none())
}

/// What one worker reads batches with.
pub(crate) struct Reader<'a> {
    stream: &'a Stream<'a>,
    load: Loader<'a>,
    scratch: Scratch,
}

impl Reader<'_> {
    /// The batch that the sketch `member` is in, verified and with its passes run: an IR that can
    /// also read the frame, and each sketch with its real op.
    pub fn read(&mut self, member: Op) -> Option<(Ir, Vec<(Op, Op)>)> {
        let frame = &self.stream.frame;
        let host = self.stream.hosts.get(&member.parent(frame)?)?;
        let (mut ir, batch) = frame.load_batch(member, &mut self.load)?;
        let ops: Vec<Op> = batch.iter().map(|&(_, op)| op).collect();
        let mut users = Vec::new();
        for &op in &ops {
            users.extend(self.scratch.verifier.verify(&ir, op).ok()?);
        }
        host.symbols.check_uses(&ir, &users).ok()?;
        if let Some(steps) = &host.steps {
            let users = steps.run(&mut ir, &mut self.scratch, &ops)?;
            host.symbols.check_uses(&ir, &users).ok()?;
        }
        // Other batches are checked against the sketches.
        let is_as_sketched = |&(sketch, op): &(Op, Op)| op.has_same_kind_and_attrs(&ir, sketch);
        batch.iter().all(is_as_sketched).then_some(())?;
        Some((ir, batch))
    }
}
