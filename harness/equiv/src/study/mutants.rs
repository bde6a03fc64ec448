//! Seeds faults into the bytecode of a method and of what it calls, in the manner of PIT's operators.

use cafebabe::attributes::AttributeData;
use cafebabe::bytecode::Opcode;
use cafebabe::constant_pool::MemberRef;
use indexmap::{IndexMap, IndexSet};

use crate::error::{Error, Result};
use crate::java::Ty;
use crate::lab::Lab;

/// How many calls away from the target a fault may lie.
const MOST_DEPTH: usize = 2;

const POP: u8 = 0x57;
const NOP: u8 = 0x00;

/// Opcodes, from the Java Virtual Machine Specification, chapter 6, that stand in for each other.
const SWAPS: [(&str, &[(u8, u8)]); 4] = [
    (
        "negated condition",
        &[
            (0x99, 0x9a),
            (0x9b, 0x9c),
            (0x9d, 0x9e),
            (0x9f, 0xa0),
            (0xa1, 0xa2),
            (0xa3, 0xa4),
            (0xa5, 0xa6),
            (0xc6, 0xc7),
        ],
    ),
    (
        "shifted boundary",
        &[(0x9b, 0x9e), (0x9c, 0x9d), (0xa1, 0xa4), (0xa2, 0xa3)],
    ),
    (
        "changed arithmetic",
        &[
            (0x60, 0x64),
            (0x61, 0x65),
            (0x62, 0x66),
            (0x63, 0x67),
            (0x68, 0x6c),
            (0x69, 0x6d),
            (0x6b, 0x6f),
        ],
    ),
    (
        "changed constant",
        &[(0x03, 0x04), (0x05, 0x02), (0x09, 0x0a), (0x0e, 0x0f)],
    ),
];

/// A class file with one fault.
pub(super) struct Mutant {
    pub class: String,
    pub place: String,
    pub kind: &'static str,
    pub bytes: Vec<u8>,
}

/// A method by its name and descriptor, and the class at which the search for its code starts.
type Callee = (String, String, Option<String>);

pub(super) fn mutants(lab: &Lab) -> Result<Vec<Mutant>> {
    let target = lab.target;
    let mut files = IndexMap::new();
    let mut queue: IndexSet<Callee> = [(
        target.class.name.to_string(),
        target.op.name.to_string(),
        None,
    )]
    .into();
    let (mut found, mut done) = (Vec::new(), IndexSet::new());
    for _ in 0..=MOST_DEPTH {
        for (owner, name, descriptor) in std::mem::take(&mut queue) {
            // A call on a supertype reaches the override in the class under study.
            let start = if lab.universe.seen_as(&target.ty, &owner).is_some() {
                target.ty.clone()
            } else {
                Ty::named(&owner)
            };
            let classes = lab.universe.ancestry(&start);
            for class in classes
                .iter()
                .filter_map(|ty| lab.universe.class(ty))
                .filter(|class| !class.in_jdk)
            {
                if !files.contains_key(&class.name) {
                    files.insert(class.name.clone(), lab.jvm.class_file(&class.name)?);
                }
                let is_wanted = |found: &str, parameters: usize| {
                    descriptor
                        .as_ref()
                        .map_or(parameters == target.op.erased.len(), |wanted| {
                            wanted == found
                        })
                };
                if done.insert((class.name.clone(), name.clone(), descriptor.clone())) {
                    mutate(
                        &class.name,
                        &files[&class.name],
                        &name,
                        is_wanted,
                        &mut found,
                        &mut queue,
                    )?;
                }
            }
        }
    }
    let mut seen = IndexSet::new();
    found.retain(|mutant| seen.insert((mutant.place.clone(), mutant.kind)));
    Ok(found)
}

fn mutate(
    class: &str,
    bytes: &[u8],
    name: &str,
    is_wanted: impl Fn(&str, usize) -> bool,
    found: &mut Vec<Mutant>,
    callees: &mut IndexSet<Callee>,
) -> Result<()> {
    let file = cafebabe::parse_class(bytes)
        .map_err(|error| Error::Class(format!("cannot read the bytecode of {class}: {error}")))?;
    for method in file.methods.iter().filter(|method| method.name == name) {
        let descriptor = method.descriptor.to_string();
        let code = method.attributes.iter().find_map(|attribute| {
            if let AttributeData::Code(code) = &attribute.data {
                Some(code)
            } else {
                None
            }
        });
        let Some(code) =
            code.filter(|_| is_wanted(&descriptor, method.descriptor.parameters.len()))
        else {
            continue;
        };
        let start = code.code.as_ptr() as usize - bytes.as_ptr() as usize;
        for (offset, opcode) in code.bytecode.iter().flat_map(|bytecode| &bytecode.opcodes) {
            let mut add = |kind, patch: &[u8]| {
                let mut bytes = bytes.to_vec();
                bytes[start + offset..][..patch.len()].copy_from_slice(patch);
                found.push(Mutant {
                    class: class.to_owned(),
                    place: format!("{class}.{name}{descriptor}+{offset}"),
                    kind,
                    bytes,
                });
            };
            let byte = code.code[*offset];
            for (kind, pairs) in SWAPS {
                pairs
                    .iter()
                    .filter(|(a, b)| byte == *a || byte == *b)
                    .for_each(|(a, b)| add(kind, &[a ^ b ^ byte]));
            }
            let called = match opcode {
                Opcode::Invokevirtual(member)
                | Opcode::Invokespecial(member)
                | Opcode::Invokestatic(member)
                | Opcode::Invokeinterface(member, _) => member,
                Opcode::Putfield(field)
                    if !matches!(&*field.name_and_type.descriptor, "J" | "D") =>
                {
                    add("dropped assignment", &[POP, POP, NOP]);
                    continue;
                }
                _ => continue,
            };
            let MemberRef {
                class_name,
                name_and_type,
            } = called;
            if matches!(
                opcode,
                Opcode::Invokevirtual(_) | Opcode::Invokeinterface(..)
            ) && name_and_type.descriptor == "()V"
            {
                let length = if matches!(opcode, Opcode::Invokevirtual(_)) {
                    3
                } else {
                    5
                };
                add("dropped call", &[POP, NOP, NOP, NOP, NOP][..length]);
            }
            if name_and_type.name != "<init>" && !class_name.starts_with('[') {
                callees.insert((
                    class_name.replace('/', "."),
                    name_and_type.name.to_string(),
                    Some(name_and_type.descriptor.to_string()),
                ));
            }
        }
    }
    Ok(())
}
