//! Finding a test, and the texts of variants of tests and inputs.

use reprise_syntax::{Input, Place, StatementId, Statements, TestBody, Tree};

fn subsets(size: usize) -> impl Iterator<Item = Statements> {
    (0..1usize << size).map(move |bits| {
        (0..size)
            .filter(|bit| bits >> bit & 1 == 1)
            .map(StatementId::new)
            .collect()
    })
}

#[test]
fn every_variant_of_a_test_parses_and_maps_back_to_its_statements() {
    let python = "def test_a():\r\n\ta(); b()\r\n\tif c:\r\n\t\tfor d in e: f()\r\n\t\tg('''\r\n\t\t''')\r\n\telse:\r\n\t\th()\r\n\r\ndef last(): pass\r\n";
    let java = "class A {\n void test_a() {\n  a(); if (b)\n   for (;;) { c(); d(); }\n  else e();\n  f(() -> {\n   g();\n  });\n }\n void last() {}\n}\n";
    for (path, text) in [("a.py", python), ("A.java", java)] {
        let test = TestBody::find(path, text.into(), "test_a").unwrap();
        let all: Statements = test.program().ids().collect();
        for removed in subsets(all.len()) {
            let spread = test.render_spread(&removed);
            let kept: Vec<_> = all.without(&removed).iter().collect();
            for rendered in [&test.render(&removed), &spread] {
                let shown = String::from_utf8_lossy(&rendered.text);
                let again = TestBody::find(path, rendered.text.clone(), "test_a").expect(&shown);
                assert_eq!(
                    (again.file().warning(), again.program().ids().len()),
                    (None, kept.len()),
                    "{shown}"
                );
                assert!(
                    shown.contains("'''\r\n\t\t'''") || !shown.contains("'''"),
                    "{shown}"
                );
                let line_of_last =
                    |text: &str| 1 + text.lines().position(|line| line.contains("last")).unwrap();
                assert_eq!(
                    rendered.place(line_of_last(&shown)),
                    Place::Line(line_of_last(text))
                );
            }
            let again = TestBody::find(path, spread.text.clone(), "test_a").unwrap();
            for (new, old) in again.program().ids().zip(kept) {
                assert_eq!(
                    spread.place(again.program()[new].lines[0]),
                    Place::Test(vec![old])
                );
            }
        }
    }
}

#[test]
fn every_variant_of_json_is_json() {
    let text = r#"{ "a": [1, {"b": 2}, []], "c": "x, y" , "d": [ 3 ] }"#;
    let input = Input::as_json("a.json", text.into()).unwrap();
    for chosen in subsets(input.ids().len()) {
        let removed = input.removing(&Statements::default(), &Vec::from_iter(chosen.iter()));
        let again = Input::as_json("a.json", input.render(&removed)).unwrap();
        assert_eq!(again.ids().len(), input.ids().len() - removed.len());
    }
}

#[test]
fn a_test_is_found_as_its_framework_names_it() {
    for (path, text, name, found) in [
        (
            "A.cs",
            "namespace N.M; class A { void T(int a) { } [Fact] void T() { } }",
            "N.M.A.T",
            "A.T",
        ),
        (
            "A.java",
            "class A { void t() { }\n void t(int a) { } }",
            "t:2",
            "A.t",
        ),
        ("A.java", "abstract class A { void t() { } }", "B#t", "B.t"),
        (
            "a.js",
            "describe('x', () => { it(`does y`, function () { }); });",
            "x does y",
            "x.does y",
        ),
        (
            "a_test.go",
            "package a\nfunc TestA(t *T) { t.Run(\"b c\", func(t *T) { }) }",
            "TestA/b_c",
            "TestA.b c",
        ),
        (
            "a.cpp",
            "TEST_F(Suite, Name) { a(); }",
            "Suite.Name",
            "Suite.Name",
        ),
        (
            "a.cpp",
            "TEST_CASE(\"adds (twice)\", \"[tag]\") { a(); }",
            "adds (twice)",
            "adds (twice)",
        ),
    ] {
        let test = TestBody::find(path, text.into(), name).expect(name);
        assert_eq!(test.name().to_string(), found);
    }
}

#[test]
fn only_a_variable_is_needed() {
    let text = "def test_a(given):\n    x = y = 1\n    a.x(y=given)\n    [x for x in a]\n    print(f'{x}')\n    y += 1\n";
    let test = TestBody::find("a.py", text.into(), "test_a").unwrap();
    let needs = test
        .program()
        .ids()
        .map(|id| test.variables(id).needs.len());
    assert_eq!(Vec::from_iter(needs), [0, 0, 0, 1, 1]);
}

#[test]
fn a_statement_takes_its_own_comments_and_blank_lines() {
    let python = "def test():\n    # about a\n    a = 1  # one\n\n    b = '''\n    # text'''\n\n    # a section\n\n    \
        # about c\n    c = 3\n    if b:\n        # about d\n        d = 4  # four\n    e = 5  # five\n\n\nf = 6\n";
    let java = "class A {\n  void test() {\n    a();\n\n    /* about\n\n       b */\n    b(); // two\n    c(); d(); // both\n  }\n}\n";
    for (file, text, gone, expected) in [
        (
            "a.py",
            python,
            &[0, 2, 4, 5][..],
            "def test():\n    b = '''\n    # text'''\n\n    # a section\n    if b:\n        pass\n\n\nf = 6\n",
        ),
        (
            "A.java",
            java,
            &[1, 2],
            "class A {\n  void test() {\n    a();\n    d(); // both\n  }\n}\n",
        ),
    ] {
        for line_end in ["\n", "\r\n"] {
            let test = TestBody::find(file, text.replace('\n', line_end).into(), "test").unwrap();
            let removed = gone
                .iter()
                .map(|&number| StatementId::new(number))
                .collect();
            let rendered = String::from_utf8(test.render(&removed).text).unwrap();
            assert_eq!(rendered, expected.replace('\n', line_end));
        }
    }
}
