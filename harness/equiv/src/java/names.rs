//! What the names of classes and methods tell, by Java's conventions.

/// Packages and classes whose methods reach files, processes, the network or the screen.
const OUTSIDE: [&str; 24] = [
    "java.io.File",
    "java.io.RandomAccessFile",
    "java.io.Console",
    "java.io.PrintStream",
    "java.io.PrintWriter",
    "java.nio.file.",
    "java.nio.channels.",
    "java.net.",
    "java.rmi.",
    "java.sql.",
    "java.awt.Desktop",
    "java.awt.Robot",
    "java.awt.Toolkit",
    "java.lang.Process",
    "java.lang.Runtime",
    "java.lang.System",
    "java.util.jar.JarFile",
    "java.util.zip.ZipFile",
    "java.util.logging.",
    "java.util.prefs.",
    "javax.naming.",
    "javax.net.",
    "javax.swing.",
    "javax.tools.",
];

/// Values that only describe such things.
const INERT: [&str; 4] = [
    "java.net.URI",
    "java.net.URLEncoder",
    "java.net.URLDecoder",
    "java.lang.RuntimeException",
];

/// Parts of the JVM itself, which no made-up call should get hold of.
const MACHINERY: [&str; 7] = [
    "java.lang.Thread",
    "java.lang.ClassLoader",
    "java.lang.Module",
    "java.lang.reflect.",
    "java.lang.invoke.",
    "java.security.",
    "sun.",
];

const GROWING: [&str; 10] = [
    "add", "put", "push", "insert", "append", "offer", "set", "enqueue", "register", "with",
];
const EMPTYING: [&str; 5] = ["clear", "reset", "removeAll", "retain", "close"];
const OTHERWISE_CHANGING: [&str; 9] = [
    "remove", "delete", "pop", "poll", "next", "previous", "replace", "sort", "reverse",
];

/// How a method seems to change its receiver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verb {
    Grows,
    Empties,
    Changes,
}

pub(crate) fn verb(method: &str) -> Option<Verb> {
    let among = |words: &[&str]| words.iter().any(|word| starts_with_word(method, word));
    [
        (&GROWING[..], Verb::Grows),
        (&EMPTYING, Verb::Empties),
        (&OTHERWISE_CHANGING, Verb::Changes),
    ]
    .into_iter()
    .find_map(|(words, verb)| among(words).then_some(verb))
}

/// Whether a name in camel case starts with the whole of `word`.
pub(crate) fn starts_with_word(name: &str, word: &str) -> bool {
    name.strip_prefix(word)
        .is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}

pub(crate) fn reaches_outside(class: &str) -> bool {
    OUTSIDE.iter().any(|prefix| class.starts_with(prefix)) && !INERT.contains(&class)
}

/// Whether a class file names a class that reaches outside. Printing to the console does not count.
pub(crate) fn mentions_outside(class_file: &[u8]) -> bool {
    let text = String::from_utf8_lossy(class_file).replace('/', ".");
    let harmless = [
        "java.io.PrintStream",
        "java.lang.System",
        "java.lang.Runtime",
        "java.util.logging.",
    ];
    let mut suspects = OUTSIDE.iter().filter(|name| !harmless.contains(name));
    suspects.any(|name| {
        text.match_indices(name)
            .any(|(at, _)| !INERT.iter().any(|inert| text[at..].starts_with(inert)))
    })
}

/// Today's date stays the same all through a survey, so only the name shows this.
pub(crate) fn reads_the_clock(op: &super::Op) -> bool {
    !op.has_receiver && matches!(&*op.name, "now" | "today" | "dateNow")
}

pub(crate) fn is_machinery(class: &str) -> bool {
    MACHINERY.iter().any(|prefix| class.starts_with(prefix))
}

/// `Entry[]` for `java.util.Map$Entry[]`.
pub(crate) fn simple(class: &str) -> &str {
    class.rsplit(['.', '$']).next().unwrap_or(class)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verb_is_a_whole_word() {
        let verbs = ["setSize", "settings", "removeAll", "removeFirst", "address"].map(verb);
        assert_eq!(
            verbs,
            [
                Some(Verb::Grows),
                None,
                Some(Verb::Empties),
                Some(Verb::Changes),
                None
            ]
        );
    }
}
