//! Finite automata over the symbols of events.

pub(crate) mod align;
pub(crate) mod check;
pub(crate) mod infer;

use std::fmt::Write;

pub(crate) type Symbol = u32;
pub(crate) type State = u32;
pub(crate) const START: State = 0;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Edge {
    pub symbol: Symbol,
    pub to: State,
    /// Added to the cost of assuming that this event went missing: rare ones are less likely to.
    pub rarity: f32,
}

/// It need not be deterministic.
#[derive(Debug, Clone)]
pub(crate) struct Automaton {
    /// The edges from each state, in the order of their symbols.
    edges: Vec<Vec<Edge>>,
    pub accepting: Vec<bool>,
    /// The states that have an edge with each symbol.
    sources: Vec<Vec<State>>,
}

impl Automaton {
    pub fn with_states(states: usize) -> Self {
        Self {
            edges: vec![Vec::new(); states],
            accepting: vec![false; states],
            sources: Vec::new(),
        }
    }

    pub fn add_state(&mut self) -> State {
        self.edges.push(Vec::new());
        self.accepting.push(false);
        self.edges.len() as State - 1
    }

    pub fn add_edge(&mut self, from: State, symbol: Symbol, to: State, rarity: f32) {
        let edges = &mut self.edges[from as usize];
        if let Err(at) = edges.binary_search_by_key(&(symbol, to), |edge| (edge.symbol, edge.to)) {
            edges.insert(at, Edge { symbol, to, rarity });
            self.sources
                .resize(self.sources.len().max(symbol as usize + 1), Vec::new());
            self.sources[symbol as usize].push(from);
        }
    }

    pub fn edges(&self, from: State) -> &[Edge] {
        &self.edges[from as usize]
    }

    pub fn targets(&self, from: State, symbol: Symbol) -> impl Iterator<Item = State> {
        let edges = self.edges(from);
        let first = edges.partition_point(|edge| edge.symbol < symbol);
        edges[first..]
            .iter()
            .take_while(move |edge| edge.symbol == symbol)
            .map(|edge| edge.to)
    }

    pub fn step(&self, states: &[State], symbol: Symbol) -> Vec<State> {
        let mut next: Vec<_> = states
            .iter()
            .flat_map(|&state| self.targets(state, symbol))
            .collect();
        next.sort_unstable();
        next.dedup();
        next
    }

    fn reads(&self, from: State, symbols: &[Symbol]) -> bool {
        symbols.split_first().is_none_or(|(&first, rest)| {
            self.targets(from, first).any(|next| self.reads(next, rest))
        })
    }

    /// The states from which these symbols, at least one, can be read.
    pub fn entries(&self, symbols: &[Symbol]) -> impl Iterator<Item = State> {
        let sources = self.sources.get(symbols[0] as usize).into_iter().flatten();
        sources
            .copied()
            .filter(move |&state| self.reads(state, symbols))
    }

    /// Its nodes and edges in Graphviz's language. `prefix` keeps several automata apart.
    pub fn write_dot(&self, prefix: usize, name: impl Fn(Symbol) -> String, dot: &mut String) {
        let _ = writeln!(
            dot,
            "    start{prefix} [shape=point];\n    start{prefix} -> s{prefix}_{START};"
        );
        for (state, edges) in self.edges.iter().enumerate() {
            let shape = if self.accepting[state] {
                "doublecircle"
            } else {
                "circle"
            };
            let _ = writeln!(dot, "    s{prefix}_{state} [shape={shape}, label={state}];");
            for edge in edges {
                let _ = writeln!(
                    dot,
                    "    s{prefix}_{state} -> s{prefix}_{} [label={}];",
                    edge.to,
                    dot_text(&name(edge.symbol))
                );
            }
        }
    }
}

/// Text as a label. Graphviz reads backslashes and HTML entities in one.
pub(crate) fn dot_text(text: &str) -> String {
    let text = reprise_document::one_line(text)
        .replace('&', "&amp;")
        .replace('\\', "\\\\")
        .replace('"', "\\\"");
    format!("\"{text}\"")
}
