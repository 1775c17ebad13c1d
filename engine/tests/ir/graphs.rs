//! The control-flow algorithms, each against its definition on random graphs.

use proptest::prelude::*;
use proptest::test_runner::Config;
use tessir_engine::analysis::{
    Cfg, CfgLoop, ControlDependence, DomTree, Frontiers, LoopForest, PostDomTree, StrongComponents,
};

use crate::seeded;

/// The successors of each node. Node 0 is the entry.
#[derive(Clone, Debug)]
struct Graph(Vec<Vec<usize>>);

impl Graph {
    fn cfg(&self) -> Cfg<usize> {
        Cfg::from_successors(0, |node: usize| self.0[node].iter().copied())
    }

    /// The nodes on the paths from `starts` that stay where `is_open`, in ascending order.
    fn reach(&self, starts: &[usize], is_open: impl Fn(usize) -> bool) -> Vec<usize> {
        let (mut seen, mut pending) = (Vec::new(), starts.to_vec());
        while let Some(node) = pending.pop() {
            if is_open(node) && !seen.contains(&node) {
                seen.push(node);
                pending.extend(&self.0[node]);
            }
        }
        sorted(seen)
    }

    fn reachable(&self) -> Vec<usize> {
        self.reach(&[0], |_| true)
    }

    fn edges(&self) -> Vec<(usize, usize)> {
        let from = |source: usize| self.0[source].iter().map(move |&target| (source, target));
        sorted(self.reachable().into_iter().flat_map(from))
    }

    fn dominates(&self, above: usize, below: usize) -> bool {
        !self.reach(&[0], |it| it != above).contains(&below)
    }

    /// The nodes that share a cycle with `node` among `nodes`.
    fn cycle(&self, node: usize, nodes: &[usize]) -> Vec<usize> {
        let after = |from: usize| self.reach(&self.0[from], |it| nodes.contains(&it));
        filtered(&after(node), |it| after(it).contains(&node))
    }

    fn search(&self, node: usize, preorder: &mut Vec<usize>, postorder: &mut Vec<usize>) {
        if !preorder.contains(&node) {
            preorder.push(node);
            self.0[node].iter().for_each(|&next| self.search(next, preorder, postorder));
            postorder.push(node);
        }
    }
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort();
    items
}

fn filtered<T: Copy>(items: &[T], keep: impl Fn(T) -> bool) -> Vec<T> {
    items.iter().copied().filter(|&item| keep(item)).collect()
}

/// The one of `nodes` that all of them are `above`.
fn lowest(nodes: &[usize], above: impl Fn(usize, usize) -> bool) -> Option<usize> {
    nodes.iter().copied().find(|&low| nodes.iter().all(|&high| above(high, low)))
}

/// What `step` gives for `seeds`, and for all that it gives.
fn closure(seeds: &[usize], step: impl Fn(usize) -> Vec<usize>) -> Vec<usize> {
    let steps = Graph((0..MAX_NODES).map(&step).collect());
    steps.reach(&seeds.iter().flat_map(|&seed| step(seed)).collect::<Vec<_>>(), |_| true)
}

const MAX_NODES: usize = 14;

/// Most edges go to a node nearby, which makes for deep trees and nested loops.
fn graphs() -> impl Strategy<Value = Graph> {
    let edge = prop_oneof![-2..4_isize, 1..3_isize, 0..MAX_NODES as isize];
    let edges = prop_oneof![1 => Just(Vec::new()), 9 => prop::collection::vec(edge, 1..4)];
    prop::collection::vec(edges, 1..MAX_NODES).prop_map(|offsets| {
        let target = |node: usize, offset: isize| {
            (node as isize + offset).rem_euclid(offsets.len() as isize)
        };
        let targets = |node: usize| offsets[node].iter().map(move |&it| target(node, it) as usize);
        Graph((0..offsets.len()).map(|node| targets(node).collect()).collect())
    })
}

fn seeds() -> impl Strategy<Value = Vec<usize>> {
    prop::collection::vec(0..MAX_NODES, 0..4)
}

/// Checks that `found` are the loops among `nodes`, and so on inwards. Returns how many there are.
fn check_loops(graph: &Graph, nodes: &[usize], found: Vec<CfgLoop<'_, usize>>) -> usize {
    let mut cycles = sorted(nodes.iter().map(|&node| graph.cycle(node, nodes)));
    cycles.retain(|cycle| !cycle.is_empty());
    cycles.dedup();
    assert_eq!(sorted(found.iter().map(|it| sorted(it.nodes().to_vec()))), cycles);
    let check = |it: CfgLoop<'_, usize>| {
        let (header, has) = (it.header(), |node| it.nodes().contains(&node));
        assert_eq!(graph.cfg().preorder().find(|&node| has(node)), Some(header));
        assert!((0..MAX_NODES).all(|node| it.contains(node) == has(node)));
        let edges = graph.edges();
        let entries = filtered(&edges, |(from, to)| !has(from) && has(to));
        assert_eq!(sorted(it.entries()), entries);
        assert_eq!(sorted(it.exits()), filtered(&edges, |(from, to)| has(from) && !has(to)));
        let back_edges = filtered(&edges, |(from, to)| has(from) && to == header);
        assert_eq!(sorted(it.latches().map(|latch| (latch, header))), back_edges);
        assert_eq!(it.is_reducible(), entries.iter().all(|edge| edge.1 == header));
        let preheader = match entries[..] {
            [(source, _)] if graph.0[source].len() == 1 => Some(source),
            _ => None,
        };
        assert_eq!(it.preheader(), preheader);
        assert!(it.children().all(|c| c.parent() == Some(it) && c.depth() == it.depth() + 1));
        1 + check_loops(graph, &it.nodes()[1..], it.children().collect())
    };
    found.into_iter().map(check).sum()
}

proptest! {
    #![proptest_config(Config { cases: 300, ..seeded() })]

    #[test]
    fn orders_are_those_of_a_recursive_search(graph in graphs()) {
        let (cfg, mut preorder, mut postorder) = (graph.cfg(), Vec::new(), Vec::new());
        graph.search(0, &mut preorder, &mut postorder);
        prop_assert!(cfg.preorder().eq(preorder) && cfg.postorder().eq(postorder));
        let (nodes, cfg) = (0..graph.0.len(), &cfg);
        let outgoing = nodes.clone().flat_map(|from| cfg.successors(from).map(move |to| (from, to)));
        let incoming = nodes.flat_map(|to| cfg.predecessors(to).map(move |from| (from, to)));
        prop_assert_eq!([sorted(outgoing), sorted(incoming)], [graph.edges(), graph.edges()]);
        let position = |node| cfg.reverse_postorder().position(|it| it == node);
        for (from, to) in graph.edges() {
            prop_assert_eq!(cfg.is_back_edge(from, to), position(to) <= position(from));
        }
    }

    #[test]
    fn dominators_are_on_every_path(graph in graphs()) {
        let (tree, nodes) = (DomTree::of(&graph.cfg()), graph.reachable());
        let dominates = |above, below| graph.dominates(above, below);
        for &a in &nodes {
            let above = filtered(&nodes, |it| dominates(it, a));
            prop_assert_eq!(&filtered(&nodes, |it| tree.dominates(it, a)), &above);
            let strict = filtered(&above, |it| it != a);
            prop_assert_eq!(tree.immediate_dominator(a), lowest(&strict, dominates));
            for &b in &nodes {
                let shared = filtered(&above, |it| dominates(it, b));
                prop_assert_eq!(tree.common_dominator(a, b), lowest(&shared, dominates));
            }
        }
    }

    #[test]
    fn frontiers_are_where_dominance_ends(graph in graphs(), seeds in seeds(), dead in seeds()) {
        let (tree, edges) = (DomTree::of(&graph.cfg()), graph.edges());
        let frontier = |node| filtered(&graph.reachable(), |it| {
            edges.iter().any(|&(from, to)| to == it && tree.dominates(node, from))
                && (it == node || !tree.dominates(node, it))
        });
        let frontiers = Frontiers::of(&tree);
        for node in 0..graph.0.len() {
            prop_assert_eq!(sorted(frontiers.frontier(node)), frontier(node));
        }
        prop_assert_eq!(sorted(frontiers.iterated(seeds.clone())), closure(&seeds, frontier));
        let is_live = |node| !dead.contains(&node);
        let pruned = closure(&seeds, |node| filtered(&frontier(node), is_live));
        prop_assert_eq!(sorted(frontiers.iterated_within(seeds, is_live)), pruned);
    }

    #[test]
    fn post_dominators_are_on_every_way_out(graph in graphs(), seeds in seeds()) {
        let (cfg, nodes) = (graph.cfg(), graph.reachable());
        let tree = PostDomTree::of(&cfg);
        let exits: Vec<usize> = tree.exits().collect();
        let exits_from = |node, avoided| {
            filtered(&graph.reach(&[node], |it| Some(it) != avoided), |it| exits.contains(&it))
        };
        for &exit in &exits {
            prop_assert!(graph.0[exit].iter().all(|&next| cfg.is_back_edge(exit, next)));
            prop_assert!(graph.reach(&[exit], |_| true).iter().all(|&it| exits_from(it, None) == [exit]));
        }
        let post_dominates = |above, below| exits_from(below, Some(above)).is_empty();
        for &a in &nodes {
            prop_assert!(!exits_from(a, None).is_empty());
            let above = filtered(&nodes, |it| post_dominates(it, a));
            prop_assert_eq!(&filtered(&nodes, |it| tree.post_dominates(it, a)), &above);
            let strict = filtered(&above, |it| it != a);
            prop_assert_eq!(tree.immediate_post_dominator(a), lowest(&strict, post_dominates));
            let shared = filtered(&above, |it| post_dominates(it, 0));
            prop_assert_eq!(tree.common_post_dominator(a, 0), lowest(&shared, post_dominates));
        }

        let depends = |node, (from, to)| {
            tree.post_dominates(node, to) && (node == from || !tree.post_dominates(node, from))
        };
        let controllers =
            |node| filtered(&nodes, |from| graph.0[from].iter().any(|&to| depends(node, (from, to))));
        let dependence = ControlDependence::of(&tree);
        for node in 0..graph.0.len() {
            prop_assert_eq!(sorted(dependence.controllers(node)), controllers(node));
        }
        for (from, to) in graph.edges() {
            let dependents = filtered(&nodes, |node| depends(node, (from, to)));
            prop_assert_eq!(sorted(dependence.dependents(from, to)), dependents);
        }
        prop_assert_eq!(sorted(dependence.all_controllers(seeds.clone())), closure(&seeds, controllers));
    }

    #[test]
    fn loops_are_nested_cycles(graph in graphs()) {
        let (cfg, nodes) = (graph.cfg(), graph.reachable());
        let forest = LoopForest::of(&cfg);
        let outermost = forest.loops().filter(|it| it.parent().is_none() && it.depth() == 1);
        prop_assert_eq!(check_loops(&graph, &nodes, outermost.collect()), forest.loops().len());
        for node in 0..graph.0.len() {
            prop_assert!(forest.innermost(node) == forest.loops().rfind(|it| it.contains(node)));
        }
        prop_assert_eq!(sorted(forest.order().to_vec()), nodes);
        let position = |node| forest.order().iter().position(|&it| it == node);
        let back_edges = filtered(&graph.edges(), |(from, to)| position(to) <= position(from));
        let latches = forest.loops().flat_map(|it| it.latches().map(move |from| (from, it.header())));
        prop_assert_eq!(&sorted(latches), &back_edges);
        let is_reducible = back_edges.iter().all(|&(from, to)| graph.dominates(to, from));
        prop_assert_eq!(forest.is_reducible(), is_reducible);
    }

    #[test]
    fn components_lead_only_to_earlier_ones(graph in graphs()) {
        let components = StrongComponents::new(graph.0.len(), |node| graph.0[node].iter().copied());
        let after = |node| graph.reach(&[node], |_| true);
        for node in 0..graph.0.len() {
            let own = components.component_of(node);
            let members = sorted(components.iter().nth(own).unwrap().to_vec());
            prop_assert_eq!(members, filtered(&after(node), |it| after(it).contains(&node)));
            prop_assert!(after(node).iter().all(|&it| components.component_of(it) <= own));
        }
    }
}

/// Such a nest has frontiers of quadratic size. With the side entries, it is the worst case of
/// Havlak's own algorithm. It is also too deep for recursion.
#[test]
fn a_deep_nest_of_loops_takes_near_linear_time() {
    const DEPTH: usize = 30_000;
    for has_side_entries in [false, true] {
        // Node `n` heads a loop whose latch is `2 * DEPTH + 1 - n`.
        let mut graph = Graph((0..=2 * DEPTH).map(|node| vec![node + 1]).collect());
        (1..=DEPTH).for_each(|header| graph.0[2 * DEPTH + 1 - header].push(header));
        graph.0.push(Vec::new());
        if has_side_entries {
            graph.0[0].extend([DEPTH + 1; DEPTH]);
        }
        let cfg = graph.cfg();
        let forest = LoopForest::of(&cfg);
        assert_eq!(forest.innermost(DEPTH).unwrap().depth(), DEPTH);
        assert!(forest.loops().all(|it| it.is_reducible() != has_side_entries));
        let joins = Frontiers::of(&DomTree::of(&cfg)).iterated([DEPTH]);
        assert_eq!(joins.len(), DEPTH + usize::from(has_side_entries));
        let dependence = ControlDependence::of(&PostDomTree::of(&cfg));
        assert_eq!(
            dependence.all_controllers([DEPTH]).len(),
            DEPTH + usize::from(has_side_entries)
        );
    }
}
