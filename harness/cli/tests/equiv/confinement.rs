//! A library is kept from files, processes and the network, on whichever JDK runs the tests.

use std::net::TcpListener;

use serde_json::Value;

use crate::scratch::exits_with;
use crate::shell::{Shell, assert_has};

fn reach(shell: &Shell, port: u16, status: i32, arguments: &[&str]) -> Value {
    shell.write("secret", "abc");
    let mut command = shell.command(&[
        "equiv",
        "outside.Reaches",
        "--classpath",
        "outside",
        "--json",
        "--jobs",
        "1",
    ]);
    command
        .args(arguments)
        .env("REACHES_FOLDER", shell.root())
        .env("REACHES_PORT", port.to_string());
    serde_json::from_str(&exits_with(status, &mut command).stdout).unwrap()
}

#[test]
fn each_way_out_is_stopped_and_named() {
    let shell = Shell::with(&["outside"]);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let methods = ["write(int)", "delete(int)", "run(int)", "connect(int)"]
        .map(|method| ["--method", method]);
    let report = reach(
        &shell,
        listener.local_addr().unwrap().port(),
        0,
        &methods.concat(),
    );
    for index in 0..methods.len() {
        assert_has(
            &report["methods"][index]["reason"],
            "reaches files, processes or the network",
        );
    }
    assert!(
        shell.path("secret").exists()
            && !shell.path("written").exists()
            && !shell.path("touched").exists()
    );
    assert!(listener.accept().is_err());
}

#[test]
fn with_the_flag_a_library_may_read_but_not_write_outside() {
    let shell = Shell::with(&["outside"]);
    let report = reach(&shell, 0, 0, &["--allow-io", "--method", "write(int)"]);
    assert_has(
        &report["methods"][0]["reason"],
        "changes files outside its scratch folder",
    );
    assert!(!shell.path("written").exists());
    reach(
        &shell,
        0,
        0,
        &[
            "--allow-io",
            "--method",
            "addSecret(int)",
            "--check",
            "return p0 + 3;",
        ],
    );
}

#[test]
fn the_kernel_stops_what_the_guard_lets_pass_or_the_user_is_told() {
    let shell = Shell::with(&["outside"]);
    if reprise_equiv::unconfined().is_some() {
        assert_has(shell.expect(2, &["equiv", "no.Such"]).stderr, "Landlock");
    } else {
        reach(
            &shell,
            0,
            0,
            &["--method", "addSecret(int)", "--check", "return p0;"],
        );
    }
}
