//! The symbols of a model. A symbol is a template together with the component that writes it.

use foldhash::{HashMap, HashSet};

use super::Model;
use super::steps::templates_of_steps;
use crate::automaton::Symbol;
use crate::finding::Expected;
use crate::log::{Event, Severity, Shape};
use crate::template::{Templates, token};

/// A template with more components than this has something else in that place, such as a user.
const MOST_COMPONENTS: usize = 8;

struct Kind {
    name: String,
    component: String,
    alarm: Severity,
}

/// What tells the shapes of one symbol from others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key<'a> {
    template: u32,
    component: &'a str,
    /// Whether only the failing log has it.
    is_new: bool,
    /// Set where a template's wordings are the steps of something.
    wording: Option<u32>,
}

pub(crate) struct Alphabet<'a> {
    shapes: &'a [Shape],
    kinds: Vec<Kind>,
    symbols: Vec<Symbol>,
    components: Vec<u32>,
    alarms: Vec<Severity>,
}

impl<'a> Alphabet<'a> {
    /// `shapes` are the model's, and then those of the failing log.
    pub fn new(shapes: &'a [Shape], model: &Model) -> Self {
        let (learnt, specification) = (model.shapes.all.len(), model.specification.as_ref());
        let mut templates = Templates::default();
        templates.extend(&shapes[..learnt]);
        let known = templates.len();
        templates.extend(shapes);
        let siblings = templates.siblings(known);
        let steps = templates_of_steps(&model.runs, shapes, &templates);
        let mut writers: HashMap<u32, HashSet<&str>> = HashMap::default();
        for (shape, &template) in shapes[..learnt].iter().zip(&templates.of_shape) {
            writers
                .entry(template)
                .or_default()
                .insert(&shape.component);
        }

        let specified = specification
            .iter()
            .flat_map(|specification| &specification.events);
        let kinds = specified.map(|name| Kind {
            name: name.clone(),
            component: String::new(),
            alarm: Severity::Normal,
        });
        let mut alphabet = Self {
            shapes,
            kinds: kinds.collect(),
            symbols: Vec::new(),
            components: Vec::new(),
            alarms: shapes.iter().map(Shape::alarm).collect(),
        };
        let (mut ids, mut components) = (HashMap::<_, Symbol>::default(), HashMap::default());
        for (i, shape) in shapes.iter().enumerate() {
            let (template, alarm) = (templates.of_shape[i], alphabet.alarms[i]);
            let key = |template: u32, is_new: bool| {
                let wording = steps.contains(&template).then(|| templates.wording[i]);
                let is_crowded = wording.is_none()
                    && writers
                        .get(&template)
                        .is_some_and(|all| all.len() > MOST_COMPONENTS);
                let component = if is_crowded { "" } else { &shape.component };
                Key {
                    template,
                    component,
                    is_new,
                    wording,
                }
            };
            let nearest = siblings.get(&template).copied().unwrap_or(template);
            // A known message that has turned into a complaint is another event.
            let usual = ids
                .get(&key(nearest, false))
                .copied()
                .filter(|&id| i < learnt || alarm <= alphabet.kinds[id as usize].alarm);
            let symbol = specification
                .and_then(|specification| specification.symbol(shape))
                .or(usual)
                .unwrap_or_else(|| {
                    let key = key(template, i >= learnt);
                    *ids.entry(key).or_insert_with(|| {
                        alphabet.kinds.push(Kind {
                            name: key.wording.map_or_else(
                                || templates.text(template),
                                |_| token::display(&shape.text),
                            ),
                            component: token::display(key.component),
                            alarm,
                        });
                        alphabet.kinds.len() as Symbol - 1
                    })
                });
            let kind = &mut alphabet.kinds[symbol as usize];
            kind.alarm = kind.alarm.max(alarm);
            alphabet.symbols.push(symbol);
            let next = components.len() as u32;
            alphabet
                .components
                .push(*components.entry(&shape.component).or_insert(next));
        }
        alphabet
    }

    pub fn len(&self) -> usize {
        self.kinds.len()
    }

    pub fn symbol(&self, event: &Event) -> Symbol {
        self.symbols[event.shape as usize]
    }

    pub fn symbol_of_shape(&self, shape: u32) -> Symbol {
        self.symbols[shape as usize]
    }

    pub fn component(&self, event: &Event) -> u32 {
        self.components[event.shape as usize]
    }

    pub fn alarm(&self, event: &Event) -> Severity {
        self.alarms[event.shape as usize]
    }

    /// What would be missing if this event were.
    pub fn expected(&self, event: &Event) -> Expected {
        Expected {
            symbol: self.symbol(event),
            shape: Some(event.shape),
        }
    }

    pub fn name(&self, event: Expected) -> String {
        match event.shape {
            Some(shape) => token::display(&self.shapes[shape as usize].text),
            None => self.kinds[event.symbol as usize].name.clone(),
        }
    }

    /// Empty if the log names none.
    pub fn component_name(&self, event: Expected) -> String {
        match event.shape {
            Some(shape) => token::display(&self.shapes[shape as usize].component),
            None => self.kinds[event.symbol as usize].component.clone(),
        }
    }
}
