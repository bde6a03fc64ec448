//! Statement trees and deletions in each language.

use reprise_syntax::{Concern, Program, Statements};

fn parse(path: &str, text: impl AsRef<[u8]>) -> Program {
    let mut program = Program::default();
    program.add(path, text.as_ref().to_vec()).unwrap();
    program
}

/// The variant without the statements that start with these texts.
fn removing(program: &Program, starts: &[&str]) -> Statements {
    let find = |start: &&str| {
        program
            .ids()
            .find(|&id| program.text(id).starts_with(start))
            .expect(start)
    };
    program.removing(
        &Statements::default(),
        &starts.iter().map(find).collect::<Vec<_>>(),
    )
}

fn without(path: &str, text: &str, starts: &[&str]) -> String {
    let program = parse(path, text);
    String::from_utf8(program.render(0, &removing(&program, starts))).unwrap()
}

fn heads(program: &Program) -> Vec<String> {
    let head = |id| {
        program
            .text(id)
            .split([' ', '(', ';', '!'])
            .next()
            .unwrap()
            .to_owned()
    };
    program
        .ids()
        .map(|id| format!("{}{}", ">".repeat(program[id].depth), head(id)))
        .collect()
}

#[test]
fn finds_the_statements_of_each_language() {
    let cases = [
        (
            "A.java",
            "class A { int n = 1; A() { this(1); a(); } int f() { l: for (int i = 0;;) { b(); }
             run(() -> { c(); }); switch (n) { case 1: d(); } return switch (n) { default -> 2; }; } }",
            "a l: >b run >c switch >d return",
        ),
        (
            "a.py",
            "x = 1\nclass A:\n  y = 2\n  def f(self):\n    'doc'\n    for i in x:\n      a(); pass\n    \
             @d\n    def g(): return 1\n",
            "for >a @d\n >return",
        ),
        ("a.c", "int n; int f() { for (int i = 0;;) a();\n#if X\n b();\n#endif\n out: return 1; }", "for >a b return"),
        ("a.cpp", "void A::f() { try { for (auto x : y) a(); } catch (E& e) { throw; } }", "try >for >>a >throw"),
        ("A.cs", "class A { void F() { using (var x = y) { a(); } var z = 1; } }", "using >a var"),
        (
            "a.rs",
            "fn f() { let x = g(); if x { a(); } b!(x) }\n#[cfg(test)] mod tests { fn t() { c(); } }",
            "let if >a b",
        ),
    ];
    for (path, text, expected) in cases {
        assert_eq!(heads(&parse(path, text)).join(" "), expected, "{path}");
    }
}

#[test]
fn a_branch_stays_well_formed() {
    let class = |body: &str| format!("class A {{ void f() {{ {body} }} }}");
    let cases = [
        ("if (p) a(); b();", "a(", "if (p) {} b();"),
        (
            "if (p) { a(); } else if (q) { b(); } else { c(); } d();",
            "if (q)",
            "if (p) { a(); } d();",
        ),
        (
            "if (p) if (q) a(); else b(); else c();",
            "b(",
            "if (p) if (q) a(); else {} else c();",
        ),
        (
            "if (p) a(); // why\n else b();",
            "b(",
            "if (p) a(); // why\n",
        ),
    ];
    for (before, removed, after) in cases {
        assert_eq!(without("A.java", &class(before), &[removed]), class(after));
        let function = |body: &str| format!("void f() {{ {body} }}");
        assert_eq!(
            without("a.c", &function(before), &[removed]),
            function(after)
        );
    }
}

#[test]
fn a_python_block_never_ends_up_empty() {
    let text = "def f():\n    if p:\n        a()  # why\n        b()\n    c(); d()\n";
    assert_eq!(
        without("a.py", text, &["a(", "b(", "c("]),
        "def f():\n    if p:\n        # why\n        pass\n    d()\n"
    );
    assert_eq!(
        without("a.py", text, &["if", "c(", "d("]),
        "def f():\n    pass\n"
    );
    assert_eq!(
        without("a.py", "def f():\n  'doc'\n  a()", &["a("]),
        "def f():\n  'doc'\n"
    );
}

#[test]
fn a_patch_keeps_encoding_and_line_ends() {
    let program = parse(
        "my src/A.java",
        b"class A { // caf\xE9\r\n\tvoid f() {\r\n\t\ta(\"\xE9\");\r\n\t}\r\n}",
    );
    let expected = b"--- a/my src/A.java\t\n+++ b/my src/A.java\t\n@@ -1,5 +1,4 @@\n class A { // caf\xE9\r\n \
        \tvoid f() {\r\n-\t\ta(\"\xE9\");\r\n \t}\r\n }\n\\ No newline at end of file\n";
    assert_eq!(program.patch(&removing(&program, &["a("])), expected);
    assert!(program.patch(&Statements::default()).is_empty());
}

#[test]
fn python_variants_keep_their_probed_lines() {
    let program = parse(
        "a.py",
        "def f():\n    if p:\n        a(1,\n          2)\n    b(); c()\ndef g(): d()\n",
    );
    let line_of_g = |removed: &Statements| {
        let text = String::from_utf8(program.probed(0, removed, |_| true).text).unwrap();
        text.lines().position(|line| line.starts_with("def g"))
    };
    for id in program.ids() {
        assert_eq!(
            line_of_g(&program.removing(&Statements::default(), &[id])),
            Some(8)
        );
    }
}

#[test]
fn marks_concerns_and_names() {
    let program = parse(
        "A.java",
        "class A { A() { n = 1; try { int x = y; } catch (E e) { undo(); } } }",
    );
    let concerns: Vec<_> = program.ids().map(|id| program[id].concern).collect();
    assert_eq!(
        concerns,
        [
            Some(Concern::Initialisation),
            None,
            None,
            Some(Concern::ExceptionHandling)
        ]
    );
    let declaration = &program[program.ids().nth(2).unwrap()];
    assert_eq!(
        (&declaration.defines[..], &declaration.uses[..]),
        (&["x".to_owned()][..], &["y".to_owned()][..])
    );
}

#[test]
fn bad_files_get_an_error_with_their_line() {
    let error = |path: &str, text: &[u8]| {
        Program::default()
            .add(path, text.to_vec())
            .unwrap_err()
            .to_string()
    };
    let broken = parse("A.java", "class A {\n void f() {\n  a(;\n }\n}");
    assert!(
        broken.files()[0]
            .warning()
            .unwrap()
            .starts_with("A.java:3: Reprise's parser cannot follow this")
    );
    assert!(error("a.txt", b"").contains("extension"));
    assert!(error("a.cs", b"\xFF\xFEa\0").contains("UTF-16"));
    let deep = format!("void f() {{ {} a(); }}", "if (p) ".repeat(5000));
    assert!(error("a.c", deep.as_bytes()).contains("nested deeper"));
}

#[test]
fn a_long_expression_is_no_trouble() {
    let program = parse(
        "A.java",
        format!(
            "class A {{ int f() {{ return 1{}; }} }}",
            " + x".repeat(50_000)
        ),
    );
    assert_eq!(program.ids().len(), 1);
}
