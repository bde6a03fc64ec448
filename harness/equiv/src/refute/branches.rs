//! Which branches of the target, and of the library code that it calls, the scenarios have taken.

use indexmap::IndexMap;

use crate::error::Result;
use crate::findings::Branches;
use crate::java::{Ty, bytecode, names};
use crate::lab::Lab;

/// If less of the target than this never ran, that is often code which no input reaches.
const GRAVE_SHARE: f64 = 1.0 / 3.0;

/// A branch that no scenario has taken, into code that never ran and that can end normally.
pub(crate) struct Unreached {
    pub place: String,
    /// Whether it is in the target itself.
    is_own: bool,
    /// Whether so much of the target never ran that no claim about it has been tested.
    pub is_grave: bool,
}

pub(crate) struct Coverage {
    /// None for native code.
    pub branches: Option<Branches>,
    /// The target's own first.
    pub unreached: Vec<Unreached>,
}

impl Coverage {
    pub fn measure(lab: &Lab) -> Result<Self> {
        let mut methods = IndexMap::<_, IndexMap<_, _>>::new();
        for site in lab.jvm.coverage()? {
            methods
                .entry((site.class, site.method, site.descriptor))
                .or_default()
                .insert(site.ordinal, site.ways);
        }
        let parameters = bytecode::parameters_descriptor(&lab.target.op.erased);
        let (mut branches, mut unreached) = (
            Branches {
                covered: 0,
                total: 0,
            },
            Vec::new(),
        );
        for ((class, name, descriptor), taken) in methods {
            let Some(code) = lab.session.method_code(&class, &name, &descriptor) else {
                continue;
            };
            let is_kin = lab.universe.seen_as(&lab.target.ty, &class).is_some()
                || lab
                    .universe
                    .seen_as(&Ty::named(&class), &lab.target.class.name)
                    .is_some();
            let is_own =
                is_kin && name == *lab.target.op.name && descriptor.starts_with(&parameters);
            let is_taken = |ordinal: usize, way: usize| {
                taken
                    .get(&ordinal)
                    .is_some_and(|ways| ways >> (way % 64) & 1 == 1)
            };
            let ways = code
                .decisions
                .iter()
                .enumerate()
                .flat_map(|(ordinal, decision)| {
                    (0..decision.ways).map(move |way| is_taken(ordinal, way))
                });
            branches.covered += ways.clone().filter(|taken| *taken).count();
            branches.total += ways.count();
            let missed = code.missed(is_taken);
            for decision in missed.at {
                let at = decision
                    .line
                    .map_or(String::new(), |line| format!(", line {line}"));
                let is_grave = is_own && missed.share >= GRAVE_SHARE;
                unreached.push(Unreached {
                    place: format!("{}.{name}{at}", names::simple(&class)),
                    is_own,
                    is_grave,
                });
            }
        }
        unreached.dedup_by(|a, b| a.place == b.place);
        unreached.sort_by_key(|branch| (!branch.is_grave, !branch.is_own));
        let is_native = lab
            .session
            .code_of(&lab.target.op)
            .is_some_and(|(_, code)| code.is_native);
        Ok(Self {
            branches: (!is_native).then_some(branches),
            unreached,
        })
    }
}
