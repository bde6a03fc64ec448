//! Which members made-up code may call, and how an unruly one loses that right.

use crate::hazard::Hazard;
use crate::java::{Op, Ty, names};
use crate::lab::Lab;
use crate::program::OpId;

impl Lab<'_> {
    /// Whether made-up code may use an op. Only `scenario` code may have what reaches outside, and
    /// only with the user's leave.
    pub fn permits(&self, op: &Op, scenario: bool) -> bool {
        let outside_allowed = scenario && self.session.library.allow_io;
        let forbidden = |name: &str| {
            name != &*self.target.class.name
                && (names::is_machinery(name) || names::reaches_outside(name) && !outside_allowed)
        };
        let usable =
            |ty: &Ty| !ty.any(&mut |part| forbidden(part.name())) && self.universe.is_nameable(ty);
        !forbidden(&op.owner)
            && !names::reads_the_clock(op)
            && op.operands.iter().chain([&op.result]).all(usable)
            && !self.is_left_out(op)
            && (scenario || !self.caution.borrow().tolerated.contains(&op.key()))
    }

    /// Whether not even a scenario may use an op.
    pub fn is_left_out(&self, op: &Op) -> bool {
        let caution = self.caution.borrow();
        !caution.members.is_empty()
            && caution.members.contains_key(&op.key())
            && !caution.tolerated.contains(&op.key())
    }

    /// Leaves out the members that were unruly during the last request, and returns their ops.
    pub fn leave_out_unruly(&self) -> Vec<OpId> {
        let hazards = self.jvm.take_hazards();
        hazards
            .iter()
            .for_each(|(op, hazard)| self.leave_out(*op, *hazard));
        hazards.into_iter().map(|(op, _)| op).collect()
    }

    pub fn leave_out(&self, op: OpId, hazard: Hazard) {
        let op = self.tables.op(op);
        let mut caution = self.caution.borrow_mut();
        if op.is_member() && !caution.members.contains_key(&op.key()) {
            caution.members.insert(op.key(), hazard);
            caution
                .tolerated
                .extend((hazard == Hazard::Exits).then(|| op.key()));
        }
    }
}
