//! Sweeping a context with the modules that use it.

use super::Module;
use crate::attributes::Element;
use crate::context::Context;

impl Context {
    /// Frees the types and attributes that none of `modules` uses.
    ///
    /// Handles to the others stay valid. Reading a swept one panics, in release builds too. A
    /// handle has only 32 bits, so it can be given out again, but not before 62 more sweeps, less
    /// one for each other live context.
    ///
    /// What is kept is copied, so a program that keeps much sweeps only when the
    /// [`footprint`](Self::footprint) has, say, doubled.
    ///
    /// A module that is left out is unharmed, and so is a clone of this context. They go on
    /// together as another context, whose memory is freed with the last of them. Modules of
    /// another context are skipped.
    ///
    /// ```
    /// use tessir_engine::{Attr, Context, Module};
    ///
    /// let mut cx = Context::new();
    /// let mut module = Module::parse(&cx, b"module @kept {}", &Default::default())?;
    /// let before = cx.footprint().attrs;
    /// Attr::string(&cx, "garbage");
    ///
    /// cx.sweep([&mut module]);
    /// assert!(cx.footprint().attrs <= before);
    /// assert!(module.to_string().contains("@kept"));
    /// # Ok::<(), tessir_engine::Error>(())
    /// ```
    pub fn sweep<'m>(&mut self, modules: impl IntoIterator<Item = &'m mut Module>) {
        self.sweep_keeping(modules, []);
    }

    /// Like [`sweep`](Self::sweep), but also keeps `handles`: those that the caller holds outside
    /// any module, in [`Components`](crate::Components) for one.
    pub fn sweep_keeping<'m>(
        &mut self,
        modules: impl IntoIterator<Item = &'m mut Module>,
        handles: impl IntoIterator<Item = Element>,
    ) {
        let is_own = |module: &&mut Module| module.shares_storage_with(self);
        let modules: Vec<_> = modules.into_iter().filter(is_own).collect();

        self.keep_only(|keep| {
            handles.into_iter().for_each(&mut *keep);
            for module in &modules {
                module.for_each_element(&mut *keep);
            }
        });
        for module in modules {
            module.context_mut().storage = self.storage.clone();
        }
    }
}
