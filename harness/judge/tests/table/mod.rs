//! Reads the tables of claims in `tables/`.
//!
//! The columns are the library (`jdk` or Maven coordinates), the class with its type arguments, the
//! method's declaration with `;` between parameters, and a body. `@` stands for the class. A row
//! with no body stands for the method's known equivalents in `subjects/equivalences/`.

use std::fs;
use std::path::Path;

use reprise_judge::{Claim, Method};

/// Each method of the table `name`, with its claims.
pub fn read(name: &str) -> Vec<(Method, Vec<Claim>)> {
    let mut methods: Vec<(Method, Vec<Claim>)> = Vec::new();
    for row in rows(&format!("tables/{name}.tsv")) {
        let method = method(&row[0], &row[1], &row[2]);
        let bodies = match row.get(3) {
            Some(body) => vec![body.replace('@', &method.class)],
            None => known_bodies(&method),
        };
        let claims = bodies.iter().map(|body| claim(body));
        match methods.last_mut() {
            Some((last, earlier)) if *last == method => earlier.extend(claims),
            _ => methods.push((method, claims.collect())),
        }
    }
    methods
}

/// A claim that says nothing of exceptions.
pub fn claim(body: &str) -> Claim {
    Claim {
        condition: None,
        body: body.to_owned(),
        also_throws_alike: false,
    }
}

/// A method from the first three columns.
pub fn method(library: &str, class_type: &str, declaration: &str) -> Method {
    let class = erased(class_type);
    let declaration = declaration.replace('@', class);
    let (head, parameters) = declaration.trim_end_matches(')').split_once('(').unwrap();
    let (return_type, name) = head.trim_start_matches("static ").rsplit_once(' ').unwrap();
    let parameter_types: Vec<_> = parameters.split_terminator(';').map(String::from).collect();
    let simple = parameter_types.iter().map(|kind| {
        erased(kind)
            .rsplit('.')
            .next()
            .unwrap()
            .replace("Integer", "Object")
    });
    Method {
        class_path: match library {
            "jdk" => Vec::new(),
            coordinates => reprise_subject::maven_class_path(coordinates).unwrap(),
        },
        class: class.to_owned(),
        signature: format!("{name}({})", simple.collect::<Vec<_>>().join(",")),
        name: name.to_owned(),
        self_type: (!head.starts_with("static ")).then(|| class_type.to_owned()),
        parameter_types,
        return_type: return_type.to_owned(),
        scenarios: None,
    }
}

fn known_bodies(method: &Method) -> Vec<String> {
    let known = rows(&format!("../../subjects/equivalences/{}.tsv", method.class));
    let bodies: Vec<_> = known
        .into_iter()
        .filter(|row| row[0] == method.signature)
        .map(|row| row[1].clone())
        .collect();
    assert!(!bodies.is_empty(), "{} has none", method.signature);
    bodies
}

fn erased(kind: &str) -> &str {
    kind.split('<').next().unwrap()
}

fn rows(path: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap();
    let cells = |line: &str| line.split('\t').map(String::from).collect();
    text.lines().skip(1).map(cells).collect()
}
