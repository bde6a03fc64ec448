//! What a method's bytecode tells: its constants, what it calls, and where its flow divides.

use cafebabe::MethodAccessFlags;
use cafebabe::attributes::{AttributeData, CodeData};
use cafebabe::bytecode::{ByteCode, Opcode};
use cafebabe::constant_pool::{LiteralConstant, Loadable};
use indexmap::IndexSet;

use super::Literal;

#[derive(Default)]
pub(crate) struct MethodCode {
    pub name: String,
    pub descriptor: String,
    pub is_native: bool,
    pub is_abstract: bool,
    /// Without those that only go into exceptions.
    pub constants: Vec<Literal>,
    /// With the initialisers of the classes whose static fields it reads.
    pub calls: Vec<Callee>,
    /// In the order in which the probes number them.
    pub decisions: Vec<Decision>,
    /// For each instruction: those that can come next, and whether a return can follow.
    successors: Vec<Vec<usize>>,
    returns: Vec<bool>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Callee {
    pub class: String,
    pub name: String,
    pub descriptor: String,
}

/// A conditional jump or a switch.
pub(crate) struct Decision {
    pub line: Option<u16>,
    /// How many ways lead out of it.
    pub ways: usize,
    instruction: usize,
    /// Whether it tests a static flag, such as that of assertions, which no input can change.
    is_setting: bool,
}

/// Code that never ran, and that can end normally.
pub(crate) struct Missed<'a> {
    /// The decisions that were reached, and that lead into it.
    pub at: Vec<&'a Decision>,
    /// Its share of all the instructions that can end normally.
    pub share: f64,
}

/// The methods of a class file; none if it cannot be read.
pub(crate) fn read(class_file: &[u8]) -> Vec<MethodCode> {
    let Ok(class) = cafebabe::parse_class(class_file) else {
        return Vec::new();
    };
    let read_method = |method: &cafebabe::MethodInfo| {
        let mut code = MethodCode {
            name: method.name.to_string(),
            descriptor: method.descriptor.to_string(),
            is_native: method.access_flags.contains(MethodAccessFlags::NATIVE),
            is_abstract: method.access_flags.contains(MethodAccessFlags::ABSTRACT),
            ..MethodCode::default()
        };
        for attribute in &method.attributes {
            if let AttributeData::Code(
                data @ CodeData {
                    bytecode: Some(bytecode),
                    ..
                },
            ) = &attribute.data
            {
                code.scan(data, bytecode);
            }
        }
        code
    };
    class.methods.iter().map(read_method).collect()
}

impl MethodCode {
    fn scan(&mut self, data: &CodeData, bytecode: &ByteCode) {
        let successors: Vec<_> = (0..bytecode.opcodes.len())
            .map(|index| successors(bytecode, index))
            .collect();
        let returns = can_return(bytecode, &successors);
        for (index, (offset, opcode)) in bytecode.opcodes.iter().enumerate() {
            if returns[index] {
                self.constants.extend(constants(opcode));
                self.calls.extend(callee(opcode));
            }
            let is_switch = matches!(opcode, Opcode::Lookupswitch(_) | Opcode::Tableswitch(_));
            if is_switch || successors[index].len() > 1 {
                let is_setting = matches!(
                    bytecode.opcodes[index.saturating_sub(1)].1,
                    Opcode::Getstatic(_)
                ) && matches!(
                    opcode,
                    Opcode::Ifeq(_) | Opcode::Ifne(_) | Opcode::Ifnull(_) | Opcode::Ifnonnull(_)
                );
                self.decisions.push(Decision {
                    line: line(data, *offset),
                    ways: successors[index].len(),
                    instruction: index,
                    is_setting,
                });
            }
        }
        (self.successors, self.returns) = (successors, returns);
    }

    /// The work that never ran. `is_taken` is asked of a decision and a way out of it.
    pub fn missed(&self, is_taken: impl Fn(usize, usize) -> bool) -> Missed<'_> {
        let mut ran = vec![false; self.successors.len()];
        let mut next = vec![0];
        while let Some(index) = next.pop() {
            if ran.get(index) == Some(&false) {
                ran[index] = true;
                let decision = self
                    .decisions
                    .iter()
                    .position(|decision| decision.instruction == index);
                let ways = self.successors[index].iter().enumerate();
                next.extend(
                    ways.filter(|(way, _)| {
                        decision.is_none_or(|decision| is_taken(decision, *way))
                    })
                    .map(|(_, next)| *next),
                );
            }
        }
        let misses = |decision: &&Decision| {
            let is_work = |next: &usize| !ran[*next] && self.returns[*next];
            ran[decision.instruction]
                && !decision.is_setting
                && self.successors[decision.instruction].iter().any(is_work)
        };
        let work = self
            .returns
            .iter()
            .zip(&ran)
            .filter(|(returns, _)| **returns);
        Missed {
            at: self.decisions.iter().filter(misses).collect(),
            share: work.clone().filter(|(_, ran)| !**ran).count() as f64 / work.count() as f64,
        }
    }
}

/// A jump falls through first, and a switch has its default first.
fn successors(bytecode: &ByteCode, index: usize) -> Vec<usize> {
    use Opcode::*;
    let (offset, opcode) = &bytecode.opcodes[index];
    let at = |jump: &i32| bytecode.get_opcode_index(offset.wrapping_add_signed(*jump as isize));
    let distinct = |jumps: Vec<&i32>| {
        jumps
            .into_iter()
            .filter_map(at)
            .collect::<IndexSet<_>>()
            .into_iter()
            .collect()
    };
    match opcode {
        IfAcmpeq(jump) | IfAcmpne(jump) | IfIcmpeq(jump) | IfIcmpge(jump) | IfIcmpgt(jump)
        | IfIcmple(jump) | IfIcmplt(jump) | IfIcmpne(jump) | Ifeq(jump) | Ifge(jump)
        | Ifgt(jump) | Ifle(jump) | Iflt(jump) | Ifne(jump) | Ifnonnull(jump) | Ifnull(jump) => {
            [index + 1].into_iter().chain(at(jump)).collect()
        }
        Goto(jump) => at(jump).into_iter().collect(),
        Lookupswitch(table) => distinct(
            [&table.default]
                .into_iter()
                .chain(table.match_offsets.iter().map(|(_, jump)| jump))
                .collect(),
        ),
        Tableswitch(table) => distinct([&table.default].into_iter().chain(&table.jumps).collect()),
        _ if is_return(opcode)
            || matches!(opcode, Athrow)
            || index + 1 == bytecode.opcodes.len() =>
        {
            Vec::new()
        }
        _ => vec![index + 1],
    }
}

fn is_return(opcode: &Opcode) -> bool {
    use Opcode::*;
    matches!(
        opcode,
        Return | Areturn | Dreturn | Freturn | Ireturn | Lreturn
    )
}

/// For each instruction: whether a return can follow it.
fn can_return(bytecode: &ByteCode, successors: &[Vec<usize>]) -> Vec<bool> {
    let mut returns: Vec<_> = bytecode
        .opcodes
        .iter()
        .map(|(_, opcode)| is_return(opcode))
        .collect();
    let mut growing = true;
    while std::mem::take(&mut growing) {
        for index in (0..returns.len()).rev() {
            if !returns[index] && successors[index].iter().any(|next| returns[*next]) {
                (returns[index], growing) = (true, true);
            }
        }
    }
    returns
}

fn constants(opcode: &Opcode) -> Vec<Literal> {
    use Opcode::*;
    match opcode {
        Bipush(value) => vec![Literal::Int((*value).into())],
        Sipush(value) => vec![Literal::Int((*value).into())],
        Lookupswitch(table) => table
            .match_offsets
            .iter()
            .map(|(key, _)| Literal::Int(*key))
            .collect(),
        Tableswitch(table) => (table.low..=table.high)
            .zip(&table.jumps)
            .filter(|(_, jump)| **jump != table.default)
            .map(|(key, _)| Literal::Int(key))
            .collect(),
        Ldc(Loadable::LiteralConstant(constant))
        | LdcW(Loadable::LiteralConstant(constant))
        | Ldc2W(Loadable::LiteralConstant(constant)) => match constant {
            LiteralConstant::Integer(value) => vec![Literal::Int(*value)],
            LiteralConstant::Long(value) => vec![Literal::Long(*value)],
            LiteralConstant::Float(value) => vec![Literal::double((*value).into())],
            LiteralConstant::Double(value) => vec![Literal::double(*value)],
            LiteralConstant::String(text) => vec![Literal::text(text)],
            LiteralConstant::StringBytes(_) => Vec::new(),
        },
        _ => Vec::new(),
    }
}

fn callee(opcode: &Opcode) -> Option<Callee> {
    use Opcode::*;
    let (class, name, descriptor) = match opcode {
        Invokevirtual(member)
        | Invokespecial(member)
        | Invokestatic(member)
        | Invokeinterface(member, _) => (
            &member.class_name,
            &*member.name_and_type.name,
            &*member.name_and_type.descriptor,
        ),
        Getstatic(field) => (&field.class_name, "<clinit>", "()V"),
        _ => return None,
    };
    (!class.starts_with('[')).then(|| Callee {
        class: class.replace('/', "."),
        name: name.to_owned(),
        descriptor: descriptor.to_owned(),
    })
}

fn line(data: &CodeData, offset: usize) -> Option<u16> {
    let tables = data
        .attributes
        .iter()
        .filter_map(|attribute| match &attribute.data {
            AttributeData::LineNumberTable(table) => Some(table),
            _ => None,
        });
    let before = tables
        .flatten()
        .filter(|entry| usize::from(entry.start_pc) <= offset);
    before
        .max_by_key(|entry| entry.start_pc)
        .map(|entry| entry.line_number)
}

/// How a method's descriptor begins, from the erased types of its parameters.
pub(crate) fn parameters_descriptor(erased: &[super::Name]) -> String {
    fn of(name: &str) -> String {
        match (name, name.strip_suffix("[]")) {
            (_, Some(component)) => format!("[{}", of(component)),
            ("boolean", _) => "Z".to_owned(),
            ("long", _) => "J".to_owned(),
            ("byte" | "char" | "short" | "int" | "float" | "double", _) => name[..1].to_uppercase(),
            _ => format!("L{};", name.replace('.', "/")),
        }
    }
    format!(
        "({})",
        erased.iter().map(|name| of(name)).collect::<String>()
    )
}
