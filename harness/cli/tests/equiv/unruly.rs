//! Each kind of unruly class. The run must finish, still find what is there, and say what it left out.

use crate::shell::{Shell, assert_finds, assert_has, bodies};

fn survives(class: &str, cause: &str) {
    let report = Shell::with(&["unruly"]).equiv(&format!(
        "unruly.{class} --classpath unruly --method increment() --method misbehave()"
    ));
    let [sound, unruly] = &report["methods"].as_array().unwrap()[..] else {
        panic!("{report}")
    };
    assert_finds(sound, "self.add(1);");
    assert_has(unruly["reason"].as_str().unwrap_or_default(), cause);
    assert_eq!(bodies(unruly), [""; 0]);
    // Searches run with fixed identity hashes, so only the method's own confirmation sees those.
    if class != "Identifies" {
        assert_eq!(
            sound["left_out"][0]["member"],
            format!("unruly.{class}.misbehave()")
        );
        assert_has(sound["left_out"][0]["reason"].as_str().unwrap(), cause);
    }
}

macro_rules! kinds {
    ($($test:ident: $class:literal, $cause:literal;)*) => {$(
        #[test]
        fn $test() {
            survives($class, $cause);
        }
    )*};
}

kinds! {
    hangs: "Hangs", "hangs";
    exits: "Exits", "ends the JVM";
    exhausts_memory: "Hoards", "exhausts the memory";
    overflows_the_stack: "Recurses", "overflows the stack";
    starts_threads: "Spawns", "starts threads";
    sleeps: "Sleeps", "sleeps or waits";
    keeps_static_state: "Remembers", "static state";
    reads_the_clock: "Clocks", "varies between runs";
    is_random: "Gambles", "varies between runs";
    uses_identity_hashes: "Identifies", "varies between runs";
    writes_files: "Writes", "reaches files";
}

#[test]
fn a_slow_getter_is_not_read_in_every_comparison() {
    let report =
        Shell::with(&["unruly"]).equiv("unruly.Ponders --classpath unruly --method increment()");
    let method = &report["methods"][0];
    assert_finds(method, "self.add(1);");
    assert_eq!(
        method["left_out"][0]["member"],
        "unruly.Ponders.getDigest()"
    );
    assert_has(
        method["left_out"][0]["reason"].as_str().unwrap(),
        "too slow",
    );
}

#[test]
fn printing_is_an_effect_and_stays_out_of_our_output() {
    let report = Shell::with(&["unruly"])
        .equiv("unruly.Prints --classpath unruly --method count() --method misbehave()");
    assert_eq!(bodies(&report["methods"][0]), [""; 0]);
    assert_eq!(bodies(&report["methods"][1]), [""; 0]);
    assert!(report["methods"][1]["reason"].is_null());
}

#[test]
fn with_the_flag_a_method_may_write_in_its_scratch_folder() {
    let shell = Shell::with(&["unruly"]);
    let report = shell.equiv("unruly.Writes --classpath unruly --method misbehave() --allow-io");
    assert!(report["methods"][0]["reason"].is_null(), "{report:#}");
    assert!(!shell.path("count.txt").exists());
}
