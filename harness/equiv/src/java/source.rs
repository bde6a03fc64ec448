//! Programs as Java that a person can read and that compiles as it stands.

use super::{Behaviour, Op, OpKind, Operator, Tables, Ty, Universe, names};
use crate::program::{Operand, Program};

pub(crate) struct Printer<'a> {
    pub universe: &'a Universe,
    pub tables: &'a Tables,
    /// Whether calls may be nested. With a variable for each, javac has less to infer.
    pub nests: bool,
    /// Whether classes go without their packages, which reads better and does not compile.
    pub is_brief: bool,
}

#[derive(Clone)]
struct Expression {
    text: String,
    ty: Ty,
    /// Whether a `.` can follow it without parentheses.
    primary: bool,
    /// For a new array: its elements, which a varargs call can take bare.
    elements: Option<Vec<Expression>>,
}

/// The statements so far. The last may yet move into the statement that uses its value.
struct Block {
    lines: Vec<(usize, Expression)>,
    names: Vec<Option<String>>,
    uses: Vec<usize>,
}

impl Expression {
    fn new(text: String, ty: &Ty, primary: bool) -> Self {
        Self {
            text,
            ty: ty.clone(),
            primary,
            elements: None,
        }
    }

    fn tight(&self) -> String {
        if self.primary {
            self.text.clone()
        } else {
            format!("({})", self.text)
        }
    }
}

impl Printer<'_> {
    /// A type as source code, under `import java.util.*`.
    pub fn ty(&self, ty: &Ty) -> String {
        match ty {
            Ty::Class(name, arguments) if arguments.is_empty() => self.class(name),
            Ty::Class(name, arguments) => {
                let arguments: Vec<_> =
                    arguments.iter().map(|argument| self.ty(argument)).collect();
                format!("{}<{}>", self.class(name), arguments.join(", "))
            }
            Ty::Array(component) => self.ty(component) + "[]",
            Ty::Extends(bound) if bound.is_object() => "?".to_owned(),
            Ty::Extends(bound) => format!("? extends {}", self.ty(bound)),
            Ty::Super(bound) => format!("? super {}", self.ty(bound)),
            Ty::Variable(_) | Ty::Null => "Object".to_owned(),
        }
    }

    /// A method's body on one line. The inputs have these names and types.
    pub fn body(&self, program: &Program, inputs: &[(String, Ty)], returns: bool) -> String {
        self.statements(program, inputs, &[], returns).join(" ")
    }

    /// The statements of a program. Each of `outputs` ends up in a variable of its name.
    pub fn statements(
        &self,
        program: &Program,
        inputs: &[(String, Ty)],
        outputs: &[(Operand, String, Ty)],
        returns: bool,
    ) -> Vec<String> {
        // Only the first attempt shows which values need a variable, so the second numbers them in order.
        let (_, variables) = self.write(program, inputs, outputs, returns, &[]);
        self.write(program, inputs, outputs, returns, &variables).0
    }

    fn write(
        &self,
        program: &Program,
        inputs: &[(String, Ty)],
        outputs: &[(Operand, String, Ty)],
        returns: bool,
        variables: &[usize],
    ) -> (Vec<String>, Vec<usize>) {
        let types: Vec<_> = inputs.iter().map(|(_, ty)| ty.clone()).collect();
        let mut block = Block {
            lines: Vec::new(),
            names: vec![None; program.slots()],
            uses: vec![0; program.slots()],
        };
        let used = program
            .steps
            .iter()
            .flat_map(|step| step.operands.clone())
            .chain(returns.then_some(program.result));
        used.filter_map(Operand::slot)
            .for_each(|slot| block.uses[slot] += 1);
        for (slot, (name, _)) in inputs.iter().enumerate() {
            block.names[slot] = Some(name.clone());
        }
        for (operand, name, _) in outputs.iter().rev() {
            if let Some(slot) = operand.slot() {
                block.names[slot] = Some(name.clone());
            }
        }
        for slot in variables {
            block.name(
                *slot,
                &self.tables.type_of(Operand::at(*slot), program, &types),
            );
        }
        for (index, step) in program.steps.iter().enumerate() {
            let op = self.tables.op(step.op);
            let mut operands = Vec::new();
            if let OpKind::Lambda(..) = op.kind {
                // Inside the lambda, what it captures would be made anew at each call.
                step.operands
                    .iter()
                    .filter_map(|operand| operand.slot())
                    .for_each(|slot| block.uses[slot] += 1);
            }
            // From the right, so that moving a statement in keeps the order of evaluation.
            for (position, operand) in step.operands.iter().enumerate().rev() {
                let has_context = op.is_call()
                    && !(op.has_receiver && position == 0)
                    && self.universe.rivals(&op).is_empty();
                operands.insert(
                    0,
                    self.operand(*operand, has_context, program, &types, &mut block),
                );
            }
            block
                .lines
                .push((program.inputs + index, self.apply(&op, operands)));
        }
        let result =
            returns.then(|| self.operand(program.result, true, program, &types, &mut block));
        let mut lines: Vec<_> = std::mem::take(&mut block.lines)
            .into_iter()
            .map(|(slot, value)| {
                let op = self.tables.op(program.steps[slot - program.inputs].op);
                if op.may_throw {
                    return format!("try {{ {}; }} catch (Exception expected) {{ }}", value.text);
                }
                if block.names[slot].is_none() && (op.is_call() || value.ty.is_void()) {
                    return value.text + ";";
                }
                format!(
                    "{} {} = {};",
                    self.ty(&value.ty),
                    block.name(slot, &value.ty),
                    value.text
                )
            })
            .collect();
        for (operand, name, ty) in outputs {
            let value = self.operand(*operand, true, program, &types, &mut block);
            if value.text != *name {
                lines.push(format!("{} {name} = {};", self.ty(ty), value.text));
            }
        }
        lines.extend(result.map(|value| format!("return {};", value.text)));
        (
            lines,
            (0..program.slots())
                .filter(|slot| block.names[*slot].is_some())
                .collect(),
        )
    }

    fn class(&self, name: &str) -> String {
        if let Some(component) = name.strip_suffix("[]") {
            return self.class(component) + "[]";
        }
        let Some(class) = self.universe.class(&Ty::named(name)) else {
            return name.to_owned();
        };
        match class.package() {
            package @ ("java.lang" | "java.util") => {
                class.canonical[package.len() + 1..].to_owned()
            }
            package if self.is_brief && !package.is_empty() => {
                class.canonical[package.len() + 1..].to_owned()
            }
            _ => class.canonical.clone(),
        }
    }

    fn operand(
        &self,
        operand: Operand,
        has_context: bool,
        program: &Program,
        inputs: &[Ty],
        block: &mut Block,
    ) -> Expression {
        let ty = self.tables.type_of(operand, program, inputs);
        let slot = match operand {
            Operand::Slot(slot) => slot as usize,
            Operand::Literal(id) => {
                let text = self.tables.literal(id).source(|name| self.class(name));
                let primary = !text.starts_with(['-', '(']);
                return Expression::new(text, &ty, primary);
            }
        };
        let movable = self.nests
            && block.names[slot].is_none()
            && block.uses[slot] == 1
            && (has_context
                || !self
                    .tables
                    .op(program.steps[slot - program.inputs].op)
                    .needs_context);
        match block.lines.pop_if(|(last, _)| movable && *last == slot) {
            Some((_, value)) => value,
            None => Expression::new(block.name(slot, &ty), &ty, true),
        }
    }

    fn apply(&self, op: &Op, operands: Vec<Expression>) -> Expression {
        let value = |text: String, primary: bool| Expression::new(text, &op.result, primary);
        let scope = || {
            if op.has_receiver {
                self.receiver(&operands[0], op)
            } else {
                self.class(&op.owner)
            }
        };
        let arguments = || self.arguments(op, &operands[usize::from(op.has_receiver)..]);
        match op.kind {
            OpKind::Method => value(format!("{}.{}({})", scope(), op.name, arguments()), true),
            OpKind::New => {
                let diamond = if op.result.arguments().is_empty() {
                    ""
                } else {
                    "<>"
                };
                value(format!("new {}{diamond}({})", scope(), arguments()), true)
            }
            OpKind::GetField => value(format!("{}.{}", scope(), op.name), true),
            OpKind::SetField => value(
                format!("{}.{} = {}", scope(), op.name, operands[1].text),
                false,
            ),
            OpKind::Array => {
                let text = format!("new {}[] {{{}}}", self.class(&op.owner), join(&operands));
                Expression {
                    elements: Some(operands),
                    ..value(text, false)
                }
            }
            OpKind::Cast => value(
                format!("({}) {}", self.ty(&op.result), operands[0].tight()),
                false,
            ),
            OpKind::Lambda(behaviour, arity) => value(lambda(behaviour, arity, &operands), false),
            OpKind::Operator(operator) => {
                let first = operands[0].tight();
                let (text, primary) = match operator {
                    Operator::Element => (format!("{first}[{}]", operands[1].text), true),
                    Operator::SetElement => (
                        format!("{first}[{}] = {}", operands[1].text, operands[2].text),
                        false,
                    ),
                    Operator::Length => (first + ".length", true),
                    Operator::PlusOne => (first + " + 1", false),
                    Operator::MinusOne => (first + " - 1", false),
                    Operator::Not => (format!("!{first}"), false),
                    Operator::IsZero => (first + " == 0", false),
                    Operator::IsPositive => (first + " > 0", false),
                    Operator::IsNotNegative => (first + " >= 0", false),
                    Operator::IsNull => (first + " == null", false),
                    Operator::IsNotNull => (first + " != null", false),
                };
                value(text, primary)
            }
            OpKind::Compiled => value(format!("{}({})", op.name, join(&operands)), true),
        }
    }

    fn receiver(&self, receiver: &Expression, op: &Op) -> String {
        let bare = receiver.ty.is_primitive() || receiver.ty == Ty::Null;
        if bare {
            self.cast(receiver, &op.operands[0]).tight()
        } else {
            receiver.tight()
        }
    }

    fn cast(&self, value: &Expression, ty: &Ty) -> Expression {
        Expression::new(format!("({}) {}", self.ty(ty), value.tight()), ty, false)
    }

    /// The arguments, cast where javac would otherwise choose another overload.
    fn arguments(&self, op: &Op, arguments: &[Expression]) -> String {
        let rivals = self.universe.rivals(op);
        let given: Vec<_> = arguments
            .iter()
            .map(|argument| argument.ty.clone())
            .collect();
        let contested = rivals
            .iter()
            .any(|rival| self.universe.steals(rival, op.parameters(), &given));
        let typed = |(argument, ty): (&Expression, &Ty)| {
            let null_array = op.varargs && argument.ty == Ty::Null;
            if argument.ty.raw() != ty.raw() && (contested || null_array) {
                self.cast(argument, ty)
            } else {
                argument.clone()
            }
        };
        let mut arguments: Vec<_> = arguments.iter().zip(op.parameters()).map(typed).collect();
        let plain = |element: &Expression| !matches!(element.ty, Ty::Null | Ty::Array(_));
        let can_spread = |last: &mut Expression| {
            last.elements
                .as_ref()
                .is_some_and(|all| !all.is_empty() && all.iter().all(plain))
        };
        if op.varargs
            && !op.needs_context
            && rivals.is_empty()
            && let Some(array) = arguments.pop_if(can_spread)
        {
            arguments.extend(array.elements.into_iter().flatten());
        }
        join(&arguments)
    }
}

impl Block {
    /// The variable of a slot, named after its type.
    fn name(&mut self, slot: usize, ty: &Ty) -> String {
        if let Some(name) = &self.names[slot] {
            return name.clone();
        }
        let simple = names::simple(ty.name());
        let last_word = simple[simple.rfind(char::is_uppercase).unwrap_or(0)..].to_lowercase();
        let stem = match ty {
            Ty::Array(_) => "array",
            _ if ty.is_scalar()
                || ty.is_object()
                || KEYWORDS.split(' ').any(|word| word == last_word) =>
            {
                "value"
            }
            _ => &last_word,
        };
        let taken = |name: &String| self.names.iter().flatten().any(|known| known == name);
        let name = (1..)
            .map(|n| {
                if n == 1 {
                    stem.to_owned()
                } else {
                    format!("{stem}{n}")
                }
            })
            .find(|name| !taken(name));
        self.names[slot] = name.clone();
        name.unwrap_or_default()
    }
}

/// Java's reserved words that end class names, and the names that would hide a package or an input.
const KEYWORDS: &str = "abstract assert boolean break byte case catch char class const continue default do double \
    else enum extends false final finally float for goto if implements import instanceof int interface long native \
    new null package private protected public return short static strictfp super switch synchronized this throw \
    throws transient true try void volatile while java javax com org net io self p x";

fn join(values: &[Expression]) -> String {
    values
        .iter()
        .map(|value| value.text.as_str())
        .collect::<Vec<_>>()
        .join(", ")
}

fn lambda(behaviour: Behaviour, arity: usize, captured: &[Expression]) -> String {
    let parameters: Vec<_> = (0..arity).map(|index| format!("x{index}")).collect();
    let body = match behaviour {
        Behaviour::Constant => captured[0].text.clone(),
        Behaviour::First => parameters[0].clone(),
        Behaviour::Last => parameters[arity - 1].clone(),
        Behaviour::Even => "Objects.toString(x0).hashCode() % 2 == 0".to_owned(),
        Behaviour::Iterate => captured[0].tight() + ".iterator()",
        Behaviour::Record => "{ }".to_owned(),
    };
    format!("({}) -> {body}", parameters.join(", "))
}
