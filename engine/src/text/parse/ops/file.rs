//! Reading a whole file.

use super::{Ahead, NameTable, OpParser, Parser, TOP_LEVEL_DIALECT, TrailingLocation};
use crate::attributes::{Location, LocationKind, Resources};
use crate::builtin::ModuleOp;
use crate::context::{Contents, Context};
use crate::diagnostic::{Error, Result};
use crate::ir::{Arena, Block, Ir, Module, Op};

/// The longest text that can be parsed.
pub const MAX_TEXT_BYTES: usize = u32::MAX as usize - 1;

/// How to read a file.
#[derive(Clone, Debug)]
pub struct ParseOptions {
    /// The file's name in locations.
    pub name: String,
    /// The number of the text's first line, if the text is a piece of a file.
    pub first_line: u32,
    /// The column at which the text starts on that line.
    pub first_column: u32,
    /// How many regions are around the text, if it is a piece of a file. They count towards
    /// [`MAX_NESTING`](crate::MAX_NESTING).
    pub nesting: u32,
    /// Put the file's ops in a `builtin.module`, unless they are one. Without this, the file must
    /// have exactly one op, which becomes the root.
    pub implicit_module: bool,
    /// Verify what is read.
    pub verify: bool,
    /// Forget that the text has the spellings of an older [`Release`](crate::text::Release).
    pub upgrade: bool,
}

impl Default for ParseOptions {
    fn default() -> Self {
        Self {
            name: "<input>".into(),
            first_line: 1,
            first_column: 1,
            nesting: 0,
            implicit_module: true,
            verify: true,
            upgrade: false,
        }
    }
}

impl Module {
    /// Reads a module from MLIR's text format. The functions of a large one are read in parallel.
    ///
    /// ```
    /// use tessir_engine::{Context, Module};
    ///
    /// let module = Module::parse(&Context::new(), b"module @m {}", &Default::default())?;
    /// assert_eq!(module.to_string(), "module @m {\n}\n");
    /// # Ok::<(), tessir_engine::Error>(())
    /// ```
    pub fn parse(cx: &Context, text: &[u8], options: &ParseOptions) -> Result<Module> {
        let read = |cx: &Context, reads_ahead| {
            OpParser::of_file(cx, text, options, reads_ahead)?.module(options)
        };
        read(cx, true).map_err(|error| cx.first_error(error, |cx| read(cx, false)))
    }

    /// The module of a file whose ops have been read into `wrapper`.
    pub(crate) fn from_file(
        mut ir: Ir,
        wrapper: Op,
        resources: Resources,
        options: &ParseOptions,
        is_text: bool,
    ) -> Result<Module> {
        if options.verify {
            wrapper.accept(&mut ir, is_text)?;
        }
        let block = wrapper.region(&ir, 0).entry(&ir).expect("the wrapper has a block");
        let only = block.first_op(&ir).filter(|&first| Some(first) == block.last_op(&ir));
        let root = match only {
            Some(op) if !options.implicit_module || op.is::<ModuleOp>(&ir) => {
                ir.detach_op(op);
                ir.erase_op(wrapper);
                op
            }
            _ if options.implicit_module => wrapper,
            _ => {
                let found = block.ops(&ir).count();
                let message =
                    format!("source must contain a single top-level operation, found: {found}");
                return Err(Error::new(&ir, wrapper.location(&ir), message));
            }
        };
        Ok(Module::from_parts(ir, root, resources))
    }
}

impl Context {
    /// The first error of an input that has failed with `error`.
    ///
    /// Workers give named types their bodies in any order, and of two that conflict the second is
    /// the error. So after a conflict, `read_in_order` tries again in a fresh context.
    pub(crate) fn first_error(
        &self,
        error: Error,
        read_in_order: impl FnOnce(&Context) -> Result<Module>,
    ) -> Error {
        if !self.storage.has_conflicting_bodies() {
            return error;
        }
        let mut cx = self.fresh();
        cx.options.threading = false;
        read_in_order(&cx).err().unwrap_or(error)
    }
}

fn file_location(parser: &Parser<'_>, options: &ParseOptions) -> Location {
    let start = (options.first_line, options.first_column);
    let (line, column) = if start == (1, 1) { (0, 0) } else { start };
    Location::new(parser.cx, LocationKind::File { file: parser.file, line, column })
}

impl<'a> OpParser<'a> {
    fn of_file(
        cx: &'a Context,
        text: &'a [u8],
        options: &ParseOptions,
        reads_ahead: bool,
    ) -> Result<Self> {
        let start = (options.first_line, options.first_column);
        let parser = Parser {
            depth: options.nesting,
            region_depth: options.nesting,
            ..Parser::new(cx, text, &options.name, start)
        };
        if text.len() > MAX_TEXT_BYTES {
            let message = "the text is larger than the limit of 4 GiB";
            return Err(Error::new(cx, file_location(&parser, options), message));
        }
        let ahead = if reads_ahead { Ahead::default() } else { Ahead::never() };
        Ok(Self {
            parts_end: text.len(),
            ahead,
            templates: cx.spare(()),
            ..Self::new(parser, Arena::default(), TOP_LEVEL_DIALECT)
        })
    }

    /// Reads all of the text.
    fn module(&mut self, options: &ParseOptions) -> Result<Module> {
        let (ir, wrapper, block) = Module::for_file(self.cx, file_location(&self.parser, options));
        self.ir = ir;
        let resources = self.file(block);
        // The same line can mean something else in a file with other definitions or spellings.
        let has_distinct = self.cx.storage.contents().has(Contents::DISTINCT);
        if self.alias_count() > 0 || self.release.is_some() || has_distinct {
            self.templates.disown();
        }
        let release = self.release.filter(|_| !options.upgrade);
        let resources = resources.map_err(|error| error.respelled(release))?;

        // The table of names is as large as the largest function.
        self.values = NameTable::new(self.text);
        let ir = std::mem::replace(&mut self.ir, Ir::new(self.parser.cx, Arena::default()));
        let module = Module::from_file(ir, wrapper, resources, options, true);
        let mut module = module.map_err(|error| error.respelled(release))?;
        module.release = release;
        Ok(module)
    }

    fn file(&mut self, block: Block) -> Result<Resources> {
        let mut resources = Resources::default();
        self.scoped(|p| {
            while !p.at_end() {
                match p.peek() {
                    b'#' | b'!' => p.alias_definition()?,
                    b'{' if p.at("{-#") => p.file_metadata(&mut resources)?,
                    _ => p.next_ops(block, p.offset + 1)?,
                }
            }
            p.check_all_defined()
        })?;
        for deferred in std::mem::take(&mut self.deferred) {
            let location = self.resolve_location(deferred.number, deferred.at)?;
            self.locate(deferred.target, Some(TrailingLocation::Known(location)));
        }
        Ok(resources)
    }
}
