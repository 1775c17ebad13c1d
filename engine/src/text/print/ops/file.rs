//! Writing a whole module or op: naming, the dry run for aliases, and then the segments in order.

use std::sync::Arc;
use std::{fmt, io};

use super::tasks::{Printed, Segment};
use super::{Namer, Names, OpPrinter, Printer};
use crate::attributes::Resources;
use crate::context::Contents;
use crate::ir::{Block, Ir, Module, Op, Value};
use crate::ops::Flags;
use crate::text::print::Aliases;
use crate::text::{Capped, PrintOptions, Release};

impl Module {
    /// Writes the module in MLIR's text format. A large one is printed in parallel, and reaches
    /// `out` in order, in chunks that need no further buffering.
    ///
    /// If the module is past a reader's limits, such as [`MAX_NESTING`](crate::MAX_NESTING), nothing is
    /// written, and the error is of the kind [`InvalidInput`](io::ErrorKind::InvalidInput) and wraps
    /// an [`Error`](crate::Error). Text of over 4 GiB fails where it passes that size.
    pub fn write(
        &self,
        out: &mut (dyn io::Write + Send),
        options: &PrintOptions,
    ) -> io::Result<()> {
        self.check_limits()?;
        write(self, self.root(), Some(self), options, &mut Capped::new(out))
    }
}

/// The module's text, with the default options, even if it is past a reader's limits.
impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        write(self, self.root(), Some(self), &PrintOptions::default(), &mut text)
            .map_err(|_| fmt::Error)?;
        f.write_str(&String::from_utf8_lossy(&text))
    }
}

impl Op {
    /// The op's text. If the op is nested, its values have the names that they have within the
    /// nearest isolated op, only long locations have aliases, and there is no final newline.
    pub fn to_text(self, ir: &Ir, options: &PrintOptions) -> Vec<u8> {
        let mut text = Vec::new();
        write(ir, self, None, options, &mut text).expect("a vector takes any text");
        text
    }

    /// The op whose text decides the names of the values in this one: the nearest isolated op,
    /// which can be itself, or else the outermost.
    pub fn naming_scope(self, ir: &Ir) -> Op {
        let outward = || std::iter::once(self).chain(self.ancestors(ir));
        let isolated = outward().find(|op| op.has(ir, Flags::ISOLATED));
        isolated.or_else(|| outward().last()).unwrap_or(self)
    }

    /// The name in text, such as `%0`, of each value of the op's [scope](Self::naming_scope).
    pub fn value_names(self, ir: &Ir, options: &PrintOptions) -> Vec<(Value, String)> {
        let (scope, (names, _)) = (self.naming_scope(ir), names_around(ir, self, options, false));
        let (mut values, mut holders) = (scope.results(ir).collect::<Vec<_>>(), vec![scope]);
        while let Some(holder) = holders.pop() {
            for block in holder.regions(ir).flat_map(|region| region.blocks(ir)) {
                values.extend(block.arguments(ir));
                values.extend(block.ops(ir).flat_map(|op| op.results(ir)));
                holders.extend(block.ops(ir).filter(|op| !op.has(ir, Flags::ISOLATED)));
            }
        }
        let name = |value: Value| {
            String::from_utf8_lossy(names.get(value.data(ir)).spelling(&names.text)).into_owned()
        };
        values.into_iter().map(|it| (it, name(it))).collect()
    }
}

impl Block {
    /// The block's label and ops, named as in [`Op::to_text`].
    pub fn to_text(self, ir: &Ir, options: &PrintOptions) -> Vec<u8> {
        let owner = self.parent_op(ir).expect("a block is in an op");
        let (names, is_generic) = names_around(ir, owner, options, false);
        let printer = Printer::without_aliases(ir, options);
        let mut printer = OpPrinter::new(ir, printer, Arc::new(names), is_generic);
        printer.block(self, true, true);
        std::mem::take(&mut printer.out)
    }
}

/// The names in the scope of `op`, and whether that is printed in the generic form. With
/// `has_tasks`, the names within small regions may be left to the tasks that print them.
fn names_around(ir: &Ir, op: Op, options: &PrintOptions, has_tasks: bool) -> (Names, bool) {
    let scope = op.naming_scope(ir);
    let is_generic = options.generic || !options.assume_verified && scope.verify(ir).is_err();
    let mut names = Names::default();
    let mut namer = Namer::new(ir, options, is_generic);
    namer.may_leave = has_tasks && op == scope;
    namer.name_all(scope, &Arc::default(), &mut names);
    (names, is_generic)
}

fn write(
    ir: &Ir,
    op: Op,
    module: Option<&Module>,
    options: &PrintOptions,
    out: &mut (dyn io::Write + Send),
) -> io::Result<()> {
    let (names, is_generic) = names_around(ir, op, options, true);
    let is_file = op.block(ir).is_none() && !options.local_scope;
    let job = Job {
        ir,
        op,
        options,
        names: Arc::new(names),
        is_file,
        is_generic,
        release: module.and_then(|module| module.release).filter(|_| !is_generic),
        aliases: Aliases::default(),
        is_survey: true,
    };

    let (contents, mut surveys) = (ir.storage.contents(), Vec::new());
    if (is_file || contents.has(Contents::LONG_LOCATION))
        && (options.debug_info || contents.has(Contents::ALIAS))
    {
        job.run(job.printer(), |printed| {
            surveys.push(printed.survey);
            Ok(())
        })?;
    }
    let job = Job { aliases: Aliases::new(ir, !is_file, surveys), is_survey: false, ..job };

    let (mut printer, mut used) = (job.printer(), Vec::new());
    printer.alias_definitions(false);
    let mut printer = job.run(printer, |mut printed| {
        used.append(&mut printed.resources);
        out.write_all(&printed.text)
    })?;
    if is_file {
        printer.alias_definitions(true);
        let none = Resources::default();
        return printer.finish_file(out, module.map_or(&none, |it| &it.resources), &used);
    }
    out.write_all(&printer.out)
}

/// One pass over the op being printed.
struct Job<'a> {
    ir: &'a Ir,
    op: Op,
    options: &'a PrintOptions,
    names: Arc<Names>,
    aliases: Aliases,
    /// Whether the op is printed as a whole file, with aliases and a final newline.
    is_file: bool,
    is_generic: bool,
    release: Option<&'static Release>,
    is_survey: bool,
}

impl Job<'_> {
    fn printer(&self) -> OpPrinter<'_> {
        let Self { ir, options, is_generic, is_survey, .. } = *self;
        let mut printer = if is_survey {
            Printer::surveying(ir, options)
        } else {
            Printer::new(ir, options, &self.aliases)
        };
        printer.release = self.release;
        let mut printer = OpPrinter::new(ir, printer, self.names.clone(), is_generic);
        // Aliases and the numbers of distinct attributes hold for one text only.
        let has_distinct = ir.storage.contents().has(Contents::DISTINCT);
        if !is_survey && self.aliases.is_empty() && self.release.is_none() && !has_distinct {
            printer.templates = ir.spare((options.clone(), is_generic));
        }
        printer
    }

    /// Prints the op with `first` and its helpers, and gives each segment to `sink` in order.
    fn run<'p>(
        &self,
        mut first: OpPrinter<'p>,
        sink: impl FnMut(Printed) -> io::Result<()> + Send,
    ) -> io::Result<OpPrinter<'p>> {
        // Distinct attributes are numbered as one printer meets them.
        let can_split = !self.ir.storage.contents().has(Contents::DISTINCT);
        first.segments = (can_split && self.op.is_large(self.ir)).then(Vec::new);
        first.line(self.op);
        if !self.is_file {
            first.out.pop();
        }
        let mut segments = first.segments.take().unwrap_or_default();
        segments.push(Segment::Printed(Box::new(first.take_printed())));

        let print = |printer: &mut OpPrinter<'_>, segment| match segment {
            Segment::Printed(printed) => Ok(*printed),
            Segment::Task(task) => {
                printer.run(task);
                let printed = printer.take_printed();
                // Buffers of one size take each other's memory.
                printer.out.reserve((printed.text.len() * 5 / 4).next_power_of_two().min(1 << 19));
                Ok(printed)
            }
        };
        self.ir
            .par_map_in_order(segments.into_iter(), || self.printer(), print, sink)
            .map(|()| first)
    }
}
