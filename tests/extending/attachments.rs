//! Traits, interfaces and patterns that are added from outside.

use tessir::constraints::{ANY, I32};
use tessir::dialect::{GpuTarget, gpu};
use tessir::interfaces::{Branch, Forwarding};
use tessir::*;

use crate::{assert_refused, parse, run};

static BARE: Dialect = Dialect { ops: &[OPS], ..Dialect::named("bare") };

define_ops! {
    const OPS;

    /// Says nothing of what it does.
    pub struct Mix = "bare.mix" {
        operands: { lhs: I32, rhs: I32 },
        inferred_results: { result: I32 },
        format: "$lhs `,` $rhs attr-dict",
        traits: [],
    }

    /// Does not say that it passes its operands on.
    pub struct Jump = "bare.jump" {
        operands: { values: Variadic<ANY> },
        successors: { dest: Block },
        format: "$dest `(` $values `:` type($values) `)` attr-dict",
        traits: [Terminator],
    }
}

fn context(attachments: &[Attachment]) -> Context {
    let mut cx = tessir::context();
    cx.register(&BARE);
    attachments.iter().for_each(|&it| cx.attach(it).unwrap());
    cx
}

fn function(body: &str) -> String {
    format!("func.func @f(%arg0: i32, %arg1: i32) -> i32 {{ {body} }}")
}

const TWICE: &str = "%0 = bare.mix %arg0, %arg1 %1 = bare.mix %arg1, %arg0 \
                     %2 = bare.mix %0, %1 return %2 : i32";
const PURE: Attachment = Attachment::Trait("bare.mix", &Trait::Pure);
const COMMUTATIVE: Attachment = Attachment::Trait("bare.mix", &Trait::Commutative);

#[test]
fn passes_rely_on_attached_traits() {
    let merged = function("%0 = bare.mix %arg0, %arg1 %1 = bare.mix %0, %0 return %1 : i32");
    assert_eq!(run(&context(&[PURE, COMMUTATIVE]), "cse", &function(TWICE)), merged);
    let cx = context(&[PURE, COMMUTATIVE, Attachment::Trait("bare.mix", &Trait::Idempotent)]);
    let folded = function("%0 = bare.mix %arg0, %arg1 return %0 : i32");
    assert_eq!(run(&cx, "cse,canonicalize", &function(TWICE)), folded);
}

#[test]
fn an_attached_trait_can_keep_an_op_in_its_loop() {
    let text = function(
        "scf.for %i = %arg0 to %arg1 step %arg1 : i32 { %0 = bare.mix %arg0, %arg1 } return %arg0 : i32",
    );
    let stays =
        |cx| run(&cx, "loop-invariant-code-motion", &text).contains(": i32 { %0 = bare.mix");
    assert!(!stays(context(&[PURE])));
    assert!(stays(context(&[PURE, Attachment::Trait("bare.mix", &Trait::Convergent)])));
}

#[test]
fn two_contexts_can_differ() {
    let plain = context(&[]);
    let mut extended = plain.clone();
    extended.attach(PURE).unwrap();
    let text = function("%0 = bare.mix %arg0, %arg1 return %arg0 : i32");
    assert_eq!(run(&extended, "canonicalize", &text), function("return %arg0 : i32"));
    assert_eq!(run(&plain, "canonicalize", &text), text);
}

#[test]
fn an_attachment_waits_for_its_dialect() {
    static FACTS: Dialect = Dialect { attachments: &[PURE], ..Dialect::named("facts") };
    let mut cx = Context::new();
    cx.register(&FACTS);
    cx.attach(COMMUTATIVE).unwrap();
    cx.register(&BARE);
    assert!(
        Mix::def().has_in(&cx, Flags::NO_EFFECTS) && Mix::def().has_in(&cx, Flags::COMMUTATIVE)
    );

    let mut cx = Context::new();
    cx.attach(Attachment::Trait("bare.max", &Trait::Pure)).unwrap();
    assert_refused(cx.try_register(&BARE), "`bare.max` is not an op");
    assert!(cx.dialect("bare").is_none());
}

#[test]
fn attached_traits_and_interfaces_are_verified() {
    static OF_ARGUMENTS: Trait =
        Trait::Holds("it adds arguments", |op, ir| op.operand(ir, 0).defining_op(ir).is_none());
    let cx = context(&[Attachment::Trait("arith.addi", &OF_ARGUMENTS)]);
    // Ops that look alike are checked one by one.
    let adds: String = (0..9).map(|n| format!("%{n} = arith.addi %arg0, %arg1 : i32\n")).collect();
    parse(&cx, &function(&format!("{adds}return %0 : i32"))).unwrap();
    let text = function(&format!("{adds}%9 = arith.addi %0, %arg1 : i32\nreturn %0 : i32"));
    assert_refused(parse(&cx, &text), "failed to verify that it adds arguments");

    static JUMP: Branch =
        Branch { forwarding: Forwarding::Groups(&["values"]), taken: |_, _| None };
    let text = function("bare.jump ^next(%arg0 : i32) ^next(%x: f32): return %arg0 : i32");
    parse(&context(&[]), &text).unwrap();
    let cx = context(&[Attachment::Interface("bare.jump", &JUMP)]);
    assert_refused(parse(&cx, &text), "type mismatch for bb argument #0");
}

#[test]
fn attached_effects_name_their_values() {
    static EFFECTS: MemoryEffects = MemoryEffects {
        list: |op, ir| [Effect::Read(Some(op.operand(ir, 1)))].into_iter().collect(),
    };
    for attachment in [
        Attachment::Interface("bare.mix", &EFFECTS),
        Attachment::Trait("bare.mix", &Trait::Reads("rhs")),
    ] {
        let module = parse(&context(&[attachment]), &function(TWICE)).unwrap();
        let mix = module.all::<Mix>()[0];
        assert_eq!(mix.effect_list(&module)[..], [Effect::Read(Some(mix.rhs(&module)))]);
        assert!(mix.effects(&module) == Effects::READS && mix.is_removable(&module));
    }
}

#[test]
fn attached_patterns_run_in_canonicalize() {
    fn take_left(op: Op, rw: &mut Rewriter) -> Option<()> {
        let left = op.operand(rw, 0);
        rw.replace(op, &[left]);
        Some(())
    }
    let never = Attachment::Pattern("bare.mix", &|_, _| None);
    let cx = context(&[never, Attachment::Pattern("bare.mix", &take_left)]);
    let text = function(TWICE);
    assert_eq!(run(&cx, "canonicalize", &text), function("return %arg0 : i32"));
    assert_eq!(
        run(&cx, "canonicalize{enable-patterns=bare}", &text),
        function("return %arg0 : i32")
    );
    assert_eq!(run(&cx, "canonicalize{disable-patterns=bare.mix}", &text), text);
}

struct Tag(u8);
impl TypeInterface for Tag {}
impl AttrInterface for Tag {}

#[test]
fn types_and_attributes_have_interfaces() {
    let cx = context(&[
        Attachment::TypeInterface("builtin.vector", &Tag(1)),
        Attachment::TypeInterface("gpu.async.token", &Tag(2)),
        Attachment::AttrInterface("gpu.address_space", &Tag(3)),
    ]);
    let tag = |ty: Type| ty.interface::<Tag>(&cx).map(|it| it.0);
    let token = cx.type_def("gpu.async.token").unwrap().get(&cx, &[]);
    let vector = Type::vector(&cx, &[2], Type::F32).unwrap();
    assert_eq!([vector, token, Type::F32].map(tag), [Some(1), Some(2), None]);
    let space = gpu::AddressSpace::Global.to_attr(&cx);
    assert_eq!(space.interface::<Tag>(&cx).map(|it| it.0), Some(3));
}

#[test]
fn any_attribute_can_be_made_a_gpu_target() {
    let text = "gpu.module @m [#gpu.address_space<global>] {}";
    assert_refused(parse(&context(&[]), text), "array of GPU target attributes");
    parse(&context(&[Attachment::AttrInterface("gpu.address_space", &GpuTarget)]), text).unwrap();
}

#[test]
fn what_cannot_be_attached_is_named() {
    use Attachment as A;
    static LOOP: interfaces::Loop = interfaces::Loop { regions: &[0] };
    let mut cx = context(&[]);
    for (attachment, message) in [
        (A::Trait("bare.mix", &Trait::Isolated), "`bare.mix` cannot have `Isolated` attached"),
        (A::Trait("bare.mix", &Trait::SizedOperandGroups), "`SizedOperandGroups`"),
        (A::Trait("bare.mix", &Trait::Writes("cell")), "names `cell`"),
        (A::Trait("memref.store", &Trait::Pure), "`memref.store` has effects"),
        (A::Trait("mix", &Trait::Pure), "`mix` does not start with the name of a dialect"),
        (A::Interface("scf.for", &LOOP), "`scf.for` has that interface already"),
        (A::Interface("bare.mix", &LOOP), "has no region #0"),
        (A::TypeInterface("builtin.tenser", &Tag(0)), "`builtin.tenser` is not a type"),
        (A::AttrInterface("spirv.target_env", &GpuTarget), "has that interface already"),
    ] {
        assert_refused(cx.attach(attachment), message);
    }
    assert_eq!(Mix::def().traits_in(&cx).count(), 0);
}
