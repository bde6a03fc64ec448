use serde_json::json;

use crate::project::{Scratch, assert_has, removed};

const EDITOR: &str = "src/app/Editor.java";

#[test]
fn the_default_removes_the_feature_and_spares_logging_and_untested_code() {
    let project = Scratch::copy_of("editor-java");
    let before = project.checksum();
    let result = project.adapt(EDITOR, &["--sacrifice", "*undo*"]);
    assert_eq!(
        removed(&result),
        [
            "history.push(text);",
            "String before = history.pop();",
            "text = before;"
        ]
    );
    assert_eq!(result["removed"][0]["lines"], json!([15, 15]));
    assert_eq!(
        (&result["still_passing"], &result["minimal"]),
        (&json!([]), &json!(false))
    );
    assert_eq!(project.checksum(), before);
}

#[test]
fn remove_all_says_why_and_agrees_with_plain_builds() {
    let project = Scratch::copy_of("editor-java");
    let arguments = ["--sacrifice", "undoes", "--remove", "all"];
    let result = project.adapt(EDITOR, &arguments);
    assert_eq!(
        (&result["statements"], &result["minimal"]),
        (&json!(10), &json!(true))
    );
    let statements = result["removed"].as_array().unwrap().iter();
    let why: Vec<_> = statements
        .map(|statement| {
            json!([
                statement["lines"][0],
                statement["reason"],
                statement["concern"]
            ])
        })
        .collect();
    let expected = json!([
        [14, "unchecked", "logging"],
        [15, "unchecked", null],
        [17, "unchecked", null],
        [21, "sacrificed-only", null],
        [22, "never-reached", "exception-handling"],
        [24, "sacrificed-only", null],
        [25, "sacrificed-only", null],
        [29, "never-reached", null],
    ]);
    assert_eq!(json!(why), expected);
    assert_eq!(
        project.adapt(EDITOR, &[&arguments[..], &["--plain"]].concat())["patch"],
        result["patch"]
    );
}

#[test]
fn static_state_loops_exits_and_unreliable_tests_mislead_nothing() {
    let result = Scratch::copy_of("hazards-java").adapt("src/Hazards.java", &[]);
    assert_eq!(
        removed(&result),
        [
            "boolean ready = false;",
            "ready = true;",
            "if (!ready) System.exit(3);",
            "System.exit(3);"
        ]
    );
    assert_has(
        &result["warnings"],
        "HazardsTest#testBroken fails before any change",
    );
    assert_has(&result["warnings"], "HazardsTest#testFlaky is flaky");
    assert_eq!(result["warnings"].as_array().unwrap().len(), 2);
}

#[test]
fn a_latin_1_file_with_windows_line_ends_keeps_its_bytes() {
    let project = Scratch::copy_of("editor-java");
    let latin = |text: String| -> Vec<u8> {
        text.replace('\n', "\r\n")
            .replace("typed", "tapé")
            .chars()
            .map(|c| c as u8)
            .collect()
    };
    let text = project.read(EDITOR);
    project.write(EDITOR, latin(text.clone()));
    project.git_apply(&project.run(EDITOR, &["--sacrifice", "undoes"]).stdout);
    let kept = text
        .split_inclusive('\n')
        .filter(|line| !line.contains("history.push") && !line.contains("before"));
    assert_eq!(
        std::fs::read(project.path(EDITOR)).unwrap(),
        latin(kept.collect())
    );
}

#[test]
fn maven_modules_resources_and_processors_need_no_configuration() {
    let result = Scratch::copy_of("modules-maven").adapt(
        "core/src/main/java/shop/Cart.java",
        &["--sacrifice", "Audit"],
    );
    assert_eq!(removed(&result), ["audit.add(count);"]);
    assert_eq!(
        (&result["removed"][0]["reason"], &result["warnings"]),
        (&json!("unchecked"), &json!([]))
    );
    assert_eq!(result["sacrificed"], json!(["shop.CartTest$Audit#records"]));
}

#[test]
fn a_long_file_whose_methods_are_compiled_alone_loses_what_a_short_one_does() {
    let adapt = |padding: usize| {
        let project = Scratch::copy_of("made-up-java");
        let source = project.read("src/Mixed.java");
        let padded = source.replace("// padding", &"count++;\n".repeat(padding));
        project.write("src/Mixed.java", padded);
        let result = project.adapt("src/Mixed.java", &["--search", "greedy"]);
        assert_eq!(result["warnings"], json!([]));
        let rest = removed(&result).into_iter().filter(|it| *it != "count++;");
        rest.map(str::to_owned).collect::<Vec<_>>()
    };
    let long = adapt(320);
    let needless = (1..=9).map(|number| format!("count += {number};"));
    assert_eq!(long, Vec::from_iter(needless));
    assert_eq!(long, adapt(0));
}

#[test]
fn a_feature_goes_though_its_test_passes_only_in_a_plain_run() {
    let project = Scratch::copy_of("display-name");
    let tests = "src/test/java/shop/ShopTest.java";
    let needs_surefire = r#"undoes() { assertNotNull(System.getProperty("basedir"));"#;
    project.write(
        tests,
        project.read(tests).replace("undoes() {", needs_surefire),
    );
    let result = project.adapt("src/main/java/shop/Shop.java", &["--sacrifice", "undoes"]);
    assert_eq!(removed(&result), ["undone++;"]);
    assert_has(&result["warnings"], "does not pass in the warm worker");
}
