//! Which overload javac chooses, after the Java Language Specification, section 15.12.2.

use super::{Name, Op, Ty, Universe};

impl Universe {
    /// The declared parameters of the overloads that javac also weighs.
    pub(super) fn rivals(&self, op: &Op) -> Vec<Vec<Ty>> {
        let scope = if op.has_receiver {
            op.operands[0].clone()
        } else {
            Ty::named(&op.owner)
        };
        let mut siblings = self.members(&scope).to_vec();
        siblings.extend(
            self.class(&scope)
                .iter()
                .flat_map(|class| self.statics(class, None)),
        );
        siblings.retain(|other| {
            let comparable = op.varargs || other.erased.len() == op.erased.len();
            other.kind == op.kind
                && other.name == op.name
                && other.erased != op.erased
                && comparable
        });
        let declared = |other: &Op| {
            let generic = |(ty, erased): (&Ty, &Name)| {
                if other.has_receiver || matches!(ty, Ty::Array(_)) {
                    ty.clone()
                } else {
                    Ty::named(erased)
                }
            };
            other
                .parameters()
                .iter()
                .zip(&other.erased)
                .map(generic)
                .collect()
        };
        siblings.iter().map(|other| declared(other)).collect()
    }

    /// Whether a call with arguments of the `given` types might go to the `rival` and not to `ours`.
    pub(super) fn steals(&self, rival: &[Ty], ours: &[Ty], given: &[Ty]) -> bool {
        let all = |converts: fn(&Self, &Ty, &Ty) -> bool, from: &[Ty], to: &[Ty]| {
            from.iter()
                .zip(to)
                .all(|(from, to)| converts(self, &from.raw(), &to.raw()))
        };
        let strictly = |from, to| all(Self::converts_strictly, from, to);
        match (strictly(given, ours), strictly(given, rival)) {
            _ if rival.len() != ours.len() => false,
            (true, false) => false,
            (false, true) => true,
            _ => all(Self::is_assignable, given, rival) && !strictly(ours, rival),
        }
    }
}
