//! The English words that name a state or an outcome, and those that only join a sentence.

#[rustfmt::skip]
const STATES: [&str; 58] = [
    "up", "down", "on", "off", "open", "closed", "ok", "done", "ready", "idle", "busy", "alive", "dead", "lost",
    "active", "inactive", "online", "offline", "healthy", "unhealthy", "available", "unavailable", "reachable",
    "unreachable", "valid", "invalid", "success", "successful", "failure", "error", "timeout", "pass", "fail",
    "passed", "failed", "skipped", "start", "stop", "pause", "resume", "started", "stopped", "running", "pending",
    "enabled", "disabled", "complete", "broken", "frozen", "stale", "stuck", "full", "empty", "new", "sent",
    "standby", "shutdown", "unknown",
];

#[rustfmt::skip]
const GRAMMAR: [&str; 28] = [
    "not", "no", "never", "cannot", "can", "could", "will", "is", "are", "was", "were", "has", "have", "had", "be",
    "to", "from", "for", "with", "without", "in", "at", "by", "as", "too", "already", "still", "again",
];

/// Shorter words with these endings are seldom participles: `red`, `Fred`, `ping`.
const PARTICIPLES: [(&str, usize); 2] = [("ed", 5), ("ing", 6)];

fn is_among(words: &[&str], word: &str) -> bool {
    words.iter().any(|one| one.eq_ignore_ascii_case(word))
}

pub(super) fn is_known_state(word: &str) -> bool {
    is_among(&STATES, word)
}

/// One such word may still be a name, so it counts only among others.
pub(super) fn looks_like_state(word: &str) -> bool {
    let is_participle = PARTICIPLES.iter().any(|&(ending, shortest)| {
        word.len() >= shortest
            && word.as_bytes()[word.len() - ending.len()..].eq_ignore_ascii_case(ending.as_bytes())
    });
    // `userAdded` and `test_loading` are names.
    let is_one_word = || {
        word.bytes().skip(1).all(|b| b.is_ascii_lowercase())
            || word.bytes().all(|b| b.is_ascii_uppercase())
    };
    is_participle && is_one_word() || is_known_state(word)
}

pub(super) fn is_grammar(word: &str) -> bool {
    is_among(&GRAMMAR, word)
}
