//! Finding all the producers that one op absorbs, without changing anything.
//!
//! Producers are considered from the last to the first, so that all of a producer's uses within
//! the group are known when its turn comes.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use smallvec::SmallVec;
use tessir_dialect::linalg::{
    Generic, IteratorType, Maps, StructuredOp, compose, identity, inverse, map_of,
};
use tessir_engine::{Attr, Components, Effects, Ir, Op, Value};

use super::{Candidate, Control, SizeSources};

/// Composed maps can double in size with each producer, so none may have more terms than this.
const MAX_TERMS: usize = 256;

/// An element of a tensor, or a scalar, that each iteration of the fused op needs.
pub(super) struct Element {
    pub value: Value,
    /// From the loops of the fused op to the indices of `value`.
    pub map: Attr,
    /// The member that computes it. Without one, it is an operand of the fused op.
    pub member: Option<usize>,
}

/// One copy of an op's body in the fused op.
pub(super) struct Member {
    pub op: StructuredOp,
    /// From the loops of the fused op to those of `op`.
    pub loops: Attr,
    /// The map of each operand, from the loops of the fused op.
    pub maps: Maps,
    /// What becomes of each operand.
    pub operands: SmallVec<[Role; 4]>,
}

/// What becomes of an operand of a member.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// The body gets the element at this position.
    Element(usize),
    /// It stays an init.
    Init,
    /// Neither its elements nor its sizes are needed.
    Dropped,
}

/// A consumer, which is the first member, and the producers that it absorbs.
pub(super) struct Group {
    pub members: Vec<Member>,
    pub elements: Vec<Element>,
    /// The producers that nothing else uses, each before those that it uses.
    pub absorbed: Vec<Op>,
}

/// What the group has of a producer whose turn has not come.
struct Pending {
    op: Generic,
    elements: SmallVec<[usize; 2]>,
    /// How many of its uses go with the consumer and the absorbed producers.
    uses: usize,
}

struct Search<'a> {
    ir: &'a Ir,
    consumer: StructuredOp,
    is_parallel: bool,
    group: Group,
    known: HashMap<(Value, Attr), usize>,
    /// The position of each generic op in the text, and the pending producers by position.
    order: &'a Components<Op, usize>,
    pending: BTreeMap<usize, Pending>,
    /// The position of the op whose turn it is.
    current: usize,
    sources: SizeSources,
    operands: usize,
}

impl Group {
    /// The group of `consumer`, unless it would be alone in it.
    pub fn find(
        ir: &Ir,
        consumer: Generic,
        order: &Components<Op, usize>,
        control: &Control,
    ) -> Option<Self> {
        consumer.inputs(ir).find(|it| it.defined_by::<Generic>(ir).is_some())?;
        let consumer = consumer.structured(ir);
        let (loops, maps) = (consumer.iterator_types(ir), consumer.indexing_maps(ir));
        let mut search = Search {
            ir,
            consumer,
            is_parallel: !loops.contains(&IteratorType::Reduction),
            group: Self { members: Vec::new(), elements: Vec::new(), absorbed: Vec::new() },
            known: HashMap::new(),
            order,
            pending: BTreeMap::new(),
            current: *order.get(*consumer)?,
            sources: SizeSources(std::iter::repeat_n(0, loops.len()).collect()),
            operands: 0,
        };
        search.add_member(consumer, identity(ir, loops.len()), maps, |_| Some(true));
        search.count_uses(*consumer);
        while let Some((position, producer)) = search.pending.pop_last() {
            search.current = position;
            search.consider(&producer, control);
        }
        let group = search.group;
        // Sizes that only the fused op brings together can disagree, in a program that cannot run.
        (group.members.len() > 1 && Generic::admits(ir, loops.len(), group.operands(ir)))
            .then_some(group)
    }

    /// The elements that stay inputs, with each producer's in the place of its result.
    pub fn inputs(&self) -> Vec<usize> {
        let (mut inputs, mut is_seen) = (Vec::new(), vec![false; self.elements.len()]);
        let mut stack: Vec<_> = self.members[0].elements().rev().collect();
        while let Some(element) = stack.pop() {
            match self.elements[element].member {
                _ if std::mem::replace(&mut is_seen[element], true) => {}
                Some(member) => stack.extend(self.members[member].elements().rev()),
                None => inputs.push(element),
            }
        }
        inputs
    }

    /// Each init of the fused op, as a member and its operand. Those of the consumer come last.
    pub fn inits(&self) -> impl Iterator<Item = (usize, usize)> {
        self.members.iter().enumerate().rev().flat_map(|(at, member)| {
            let kept = member.operands.iter().enumerate().filter(|it| *it.1 == Role::Init);
            kept.map(move |(operand, _)| (at, operand))
        })
    }

    /// The inputs and then the inits of the fused op, each with its map.
    pub fn operands(&self, ir: &Ir) -> impl Iterator<Item = (Value, Attr)> {
        let input = |at: usize| (self.elements[at].value, self.elements[at].map);
        let init = |(at, operand): (usize, usize)| {
            (self.members[at].op.operand(ir, operand), self.members[at].maps[operand])
        };
        self.inputs().into_iter().map(input).chain(self.inits().map(init))
    }
}

impl Member {
    /// The elements that the body needs.
    pub fn elements(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.operands.iter().filter_map(|role| match *role {
            Role::Element(element) => Some(element),
            _ => None,
        })
    }
}

impl Search<'_> {
    /// `stays_init` says for the position of an init whether it stays one or becomes an input, or
    /// `None` to drop it.
    fn add_member(
        &mut self,
        op: StructuredOp,
        loops: Attr,
        maps: Maps,
        stays_init: impl Fn(usize) -> Option<bool>,
    ) {
        let (ir, inputs) = (self.ir, op.inputs(self.ir).len());
        let role =
            |(at, (value, &map))| match if at < inputs { Some(false) } else { stays_init(at) } {
                Some(false) => Role::Element(self.element(value, map)),
                Some(true) => {
                    self.sources.add(ir, map);
                    self.operands += 1;
                    Role::Init
                }
                None => Role::Dropped,
            };
        let operands = op.operands(ir).zip(&maps).enumerate().map(role).collect();
        self.group.members.push(Member { op, loops, maps, operands });
    }

    fn element(&mut self, value: Value, map: Attr) -> usize {
        let new = self.group.elements.len();
        let element = *self.known.entry((value, map)).or_insert(new);
        if element == new {
            self.group.elements.push(Element { value, map, member: None });
            self.sources.add(self.ir, map);
            self.operands += 1;
            if let Some(producer) = self.producer_of(value) {
                producer.elements.push(element);
            }
        }
        element
    }

    fn producer_of(&mut self, value: Value) -> Option<&mut Pending> {
        let op = value.defined_by::<Generic>(self.ir)?;
        // Only a graph region, or blocks that are out of order, can have a later one.
        let &position = self.order.get(*op).filter(|&&it| it < self.current)?;
        Some(self.pending.entry(position).or_insert(Pending {
            op,
            elements: SmallVec::new(),
            uses: 0,
        }))
    }

    /// Notes that the uses that the last member's op makes go with it, but for the inits that stay.
    fn count_uses(&mut self, op: Op) {
        let roles = self.group.members.last().expect("the op is a member").operands.clone();
        for (value, role) in op.operands(self.ir).zip(roles) {
            if let Some(producer) = self.producer_of(value).filter(|_| role != Role::Init) {
                producer.uses += 1;
            }
        }
    }

    fn consider(&mut self, pending: &Pending, control: &Control) {
        let (ir, producer) = (self.ir, pending.op.structured(self.ir));
        if producer.iterator_types(ir).contains(&IteratorType::Reduction) {
            return;
        }
        let mut uses = producer.results(ir).flat_map(|it| it.uses(ir));
        let is_internal = uses.nth(pending.uses).is_none();
        let is_only_use = is_internal && pending.elements.len() == 1;
        let fuse =
            |&&element: &&usize| self.fuse(producer, element, is_only_use, control).is_some();
        let fused = pending.elements.iter().filter(fuse).count();
        if is_internal && fused > 0 && fused == pending.elements.len() {
            self.group.absorbed.push(*producer);
            self.count_uses(*producer);
        }
    }

    /// Makes `producer` compute `element`, if that is right and the control function agrees.
    fn fuse(
        &mut self,
        producer: StructuredOp,
        element: usize,
        is_only_use: bool,
        control: &Control,
    ) -> Option<()> {
        let (ir, Element { value, map, .. }) = (self.ir, &self.group.elements[element]);
        let (map, own_maps, inits) =
            (*map, producer.indexing_maps(ir), producer.inits(ir).positions());
        let written = inits.start + producer.results(ir).position(|it| it == *value)?;
        let loops = compose(ir, inverse(ir, own_maps[written])?, map);
        let is_read = |init: usize| producer.body(ir).argument(ir, init).is_used(ir);
        // An init that several iterations share carries a value from one to the next.
        if inits.clone().any(|init| is_read(init) && !map_of(ir, own_maps[init]).is_permutation()) {
            return None;
        }
        let maps: Maps = own_maps.iter().map(|&own| compose(ir, own, loops)).collect();
        let terms = |map: &Attr| map_of(ir, *map).results().flat_map(|it| it.walk());
        if maps.iter().any(|map| terms(map).nth(MAX_TERMS).is_some()) {
            return None;
        }

        let (mut sources, mut operands) = (self.sources.clone(), self.operands);
        for (at, value) in producer.operands(ir).enumerate() {
            if at < inits.start || is_read(at) {
                sources.add(ir, maps[at]);
                operands += usize::from(!self.known.contains_key(&(value, maps[at])));
            }
        }
        let gives_size = !sources.try_remove(ir, map);
        let is_once_each = self.is_parallel && map_of(ir, map).is_permutation();
        let candidate = Candidate {
            producer: *producer,
            consumer: *self.consumer,
            map: Some(map),
            is_only_use,
            operands: operands - usize::from(!gives_size),
        };
        if gives_size && !self.is_parallel
            || !control(ir, &candidate)
            || producer.effects(ir) != Effects::NONE
                && !(is_only_use && is_once_each && self.can_delay(*producer))
        {
            return None;
        }

        self.group.elements[element].member = Some(self.group.members.len());
        // An element of an init is only still the old one if no other iteration writes it.
        self.add_member(producer, loops, maps, |init| match is_read(init) {
            true => Some(is_once_each),
            false => (gives_size && init == written).then_some(true),
        });
        let is_spare = self.sources.try_remove(ir, map);
        debug_assert!(is_spare, "the producer's operands give each size that its result gave");
        self.operands -= 1;
        Some(())
    }

    /// Whether the effects of `producer` would pass no others on their way to the consumer.
    fn can_delay(&self, producer: Op) -> bool {
        let ir = self.ir;
        let is_barrier = |op: &Op| *op == *self.consumer || op.effects(ir) != Effects::NONE;
        producer.block(ir) == self.consumer.block(ir)
            && producer.onwards(ir).skip(1).find(is_barrier) == Some(*self.consumer)
    }
}
