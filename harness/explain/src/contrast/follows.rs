//! Counts which event follows which, and chooses the lanes in which that is most predictable.

use foldhash::{HashMap, HashSet};

use crate::automaton::{START, State, Symbol};
use crate::lanes::{Lanes, View};
use crate::log::{Event, Run};
use crate::model::Alphabet;

/// Follows the last event of a lane.
pub(super) const END: Symbol = Symbol::MAX;
/// The view and the floating events are chosen on so many events.
const SAMPLE: usize = 100_000;

/// The state after an event.
pub(super) fn after(symbol: Symbol) -> State {
    symbol.wrapping_add(1)
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Link {
    pub count: usize,
    /// The events of other lanes that came between, in all.
    pub between: usize,
}

pub(super) struct Follows {
    pub view: View,
    /// Events that can come at any time, such as a heartbeat. They are left out.
    pub floating: HashSet<Symbol>,
    pub links: HashMap<(State, Symbol), Link>,
}

impl Follows {
    pub fn learn(runs: &[&Run], alphabet: &Alphabet, view: Option<View>) -> Self {
        let runs: Vec<_> = runs.iter().map(|run| &run.events[..]).collect();
        let mut room = SAMPLE;
        let sample = runs.iter().map_while(|events| {
            let length = events.len().min(room).min(SAMPLE / runs.len().min(4));
            room -= length;
            (length > 0).then(|| &events[..length])
        });
        let sample: Vec<_> = sample.collect();
        let view = view.unwrap_or_else(|| choose_view(&sample, alphabet));
        let mut follows = Self::count(&sample, alphabet, view, HashSet::default());
        for _ in 0..4 {
            let mut floating = follows.most_floating(&sample, alphabet);
            if floating.is_empty() {
                break;
            }
            floating.extend(follows.floating);
            follows = Self::count(&sample, alphabet, view, floating);
        }
        Self::count(&runs, alphabet, view, follows.floating)
    }

    fn count(
        runs: &[&[Event]],
        alphabet: &Alphabet,
        view: View,
        floating: HashSet<Symbol>,
    ) -> Self {
        let mut links: HashMap<_, Link> = HashMap::default();
        for events in runs {
            for lane in Lanes::new(view, events, alphabet, |at| {
                !floating.contains(&alphabet.symbol(&events[at]))
            })
            .iter()
            {
                let (mut state, mut next) = (START, 0);
                for at in lane.places() {
                    let symbol = alphabet.symbol(&events[at]);
                    let link = links.entry((state, symbol)).or_default();
                    (link.count, link.between) = (link.count + 1, link.between + at - next);
                    (state, next) = (after(symbol), at + 1);
                }
                let link = links.entry((state, END)).or_default();
                (link.count, link.between) = (link.count + 1, link.between + events.len() - next);
            }
        }
        Self {
            view,
            floating,
            links,
        }
    }

    /// The length of a description of the runs: the links, and the choice of one at each event.
    fn bits(&self) -> f64 {
        let mut links: Vec<_> = self
            .links
            .iter()
            .map(|(&(state, _), link)| (state, link.count))
            .collect();
        links.sort_unstable();
        let from_state = |links: &[(State, usize)]| {
            let total = links.iter().map(|link| link.1).sum::<usize>() as f64;
            links
                .iter()
                .map(|&(_, count)| 8.0 + count as f64 * (total / count as f64).log2())
                .sum::<f64>()
        };
        links.chunk_by(|a, b| a.0 == b.0).map(from_state).sum()
    }

    /// Events with many neighbours, which mostly also follow each other directly.
    fn most_floating(&self, runs: &[&[Event]], alphabet: &Alphabet) -> HashSet<Symbol> {
        let mut neighbours: HashMap<Symbol, [usize; 2]> = HashMap::default();
        for &(state, symbol) in self
            .links
            .keys()
            .filter(|&&(state, symbol)| state != START && symbol != END && state != after(symbol))
        {
            neighbours.entry(symbol).or_default()[0] += 1;
            neighbours.entry(state - 1).or_default()[1] += 1;
        }
        let mut bridged: HashMap<Symbol, [usize; 2]> = HashMap::default();
        for events in runs {
            for lane in Lanes::new(self.view, events, alphabet, |at| {
                !self.floating.contains(&alphabet.symbol(&events[at]))
            })
            .iter()
            {
                let mut symbols = lane.symbols(events, alphabet);
                symbols.dedup();
                for three in symbols.windows(3) {
                    bridged.entry(three[1]).or_default()
                        [usize::from(self.links.contains_key(&(after(three[0]), three[2])))] += 1;
                }
            }
        }
        let variety = |symbol: &Symbol| {
            neighbours
                .get(symbol)
                .map_or(0, |[before, after]| *before.min(after))
        };
        bridged.retain(|symbol, [no, yes]| *yes * 2 >= *no * 3 && variety(symbol) >= 4);
        let most = bridged.keys().map(variety).max().unwrap_or(0);
        bridged
            .into_keys()
            .filter(|symbol| variety(symbol) * 2 > most)
            .collect()
    }
}

fn choose_view(runs: &[&[Event]], alphabet: &Alphabet) -> View {
    let count = |view| Follows::count(runs, alphabet, view, HashSet::default());
    let whole = count(View::Whole);
    let states: HashSet<_> = whole.links.keys().map(|link| link.0).collect();
    // The lanes of components are always simpler, but hide the order between components.
    let is_tangled = whole.links.len() > 3 * states.len();
    let rivals = [
        (View::Thread, 1.05),
        (View::Key, 1.3),
        (View::Component, if is_tangled { 2.0 } else { f64::MAX }),
    ];
    let costs = rivals.map(|(view, handicap)| (view, (count(view).bits() + 1.0) * handicap));
    costs
        .into_iter()
        .fold((View::Whole, whole.bits()), |best, other| {
            if other.1 < best.1 { other } else { best }
        })
        .0
}
