//! The limits on a file, and recursion that cannot overflow the stack.
//!
//! Most of the engine is iterative, but parsing and printing call hooks that call back. They count
//! their depth, and go on with a new stack at regular intervals.

use std::cell::Cell;

/// How deeply regions can nest inside a file's outermost op, and how deeply a type or an attribute
/// can nest wherever it is. Chains of locations can have any length.
pub const MAX_NESTING: u32 = 4096;
/// The same for regions, counting that of the outermost op.
pub(crate) const MAX_REGION_DEPTH: u32 = MAX_NESTING + 1;
/// By how many bytes one type or attribute, with what it refers to spelled out, can exceed its file.
pub(crate) const MAX_GROWTH: usize = 256 << 20;
/// A short list of enormous integers must not exhaust memory, so their total size has a limit.
pub(crate) const MAX_WIDE_BYTES: usize = 256 << 20;

const LEVELS_PER_STACK: u32 = 64;
const STACK_BYTES: usize = 4 << 20;

thread_local! {
    static IS_NEW_STACK: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread only lends its stack to a recursion. It is then in no rayon pool, whichever
/// the recursion began in.
pub(crate) fn is_on_new_stack() -> bool {
    IS_NEW_STACK.get()
}

/// Runs `body`, which is the `depth`th level of a recursion.
pub fn recurse<R: Send>(depth: u32, body: impl FnOnce() -> R + Send) -> R {
    if depth % LEVELS_PER_STACK != LEVELS_PER_STACK - 1 {
        return body();
    }
    let (mut body, mut result) = (Some(body), None);
    on_new_stack(&mut || result = body.take().map(|body| body()));
    result.expect("the body has run")
}

/// The only new stack that safe Rust offers is a thread's. Where there are none, this stays put.
#[cold]
#[inline(never)]
fn on_new_stack(body: &mut (dyn FnMut() + Send)) {
    let joined = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        let run_there = || {
            IS_NEW_STACK.set(true);
            body()
        };
        thread.spawn_scoped(scope, run_there).map(|thread| thread.join())
    });
    match joined {
        Ok(Ok(())) => {}
        Ok(Err(panic)) => std::panic::resume_unwind(panic),
        Err(_) => body(),
    }
}
