//! Which branches of the target, and of the library code that it calls, the scenarios have taken.

use indexmap::IndexMap;

use crate::error::Result;
use crate::findings::Branches;
use crate::java::{Ty, names};
use crate::lab::Lab;

/// A branch towards a normal end that no scenario has taken.
pub(crate) struct Unreached {
    pub place: String,
    /// Whether it is in the target itself.
    pub is_own: bool,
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
                is_kin && name == *lab.target.op.name && code.arity == lab.target.op.erased.len();
            for (ordinal, decision) in code.decisions.iter().enumerate() {
                let ways = taken.get(&ordinal).copied().unwrap_or(0);
                let is_taken = |way: usize| ways >> (way % 64) & 1 == 1;
                branches.total += decision.ways.len();
                branches.covered += (0..decision.ways.len())
                    .filter(|way| is_taken(*way))
                    .count();
                // What lies behind a branch that was not taken is not named again.
                if ways != 0
                    && decision
                        .ways
                        .iter()
                        .enumerate()
                        .any(|(way, returns)| *returns && !is_taken(way))
                {
                    let at = decision
                        .line
                        .map_or(format!("branch {}", ordinal + 1), |line| {
                            format!("line {line}")
                        });
                    unreached.push(Unreached {
                        place: format!("{}.{name}, {at}", names::simple(&class)),
                        is_own,
                    });
                }
            }
        }
        unreached.dedup_by(|a, b| a.place == b.place);
        unreached.sort_by_key(|branch| !branch.is_own);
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
