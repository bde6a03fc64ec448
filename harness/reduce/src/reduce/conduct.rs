//! What one statement does to objects, by what a watched run showed, or else by its names.

use regex::{Regex, regex};
use reprise_syntax::{Category, StatementId, TestBody, Variable};
use reprise_testbed::{Effect, Effects};

/// The name of a call that is meant to change its object, whether or not it did.
fn changing_pattern() -> &'static Regex {
    regex!(
        r"(?x) \b _* (?i: add | append | insert | put | push | offer | extend | update | upsert | merge | set
        | remove | delete | del | pop | poll | take | discard | clear | reset | truncate | drain | retain
        | next | read | skip | seek | write | flush | close | open | send | register | increment | move )
        (?: [A-Z_]\w* | item | left | default | line | lines | all )? \s* \("
    )
}

/// The name of a call that only asks, checks or prints.
fn asking_pattern() -> &'static Regex {
    regex!(
        r"(?x) ^ _* (?i: get | is | has | to | as | len | size | count | contains | equal | str | repr
        | all | any | keys | values | items | find | search | match | starts | ends
        | check | verify | test | assert | expect | validate | compare | ensure | should
        | f?print | log | debug ) (?: [A-Z_]\w* | s | es | f | ln | gth | instance | with )? $"
    )
}

/// Whether a call of this name leaves what it is given as it is: it asks, or it reports a result.
fn only_looks(call: &str) -> bool {
    asking_pattern().is_match(call)
        || regex!(r"^(Fatal|Error|Sprint|Skip|Fail|Nil|True|False|Len|Empty|No[tA-Z]|That)|Equals?$|^(ok|if|while|for|switch)$").is_match(call)
}

/// The name before the innermost parenthesis that is open at the end of a text.
fn open_call(text: &str) -> Option<&str> {
    let mut depth = 0;
    let (at, _) = text.rmatch_indices(['(', ')']).find(|(_, mark)| {
        depth += if *mark == "(" { 1 } else { -1 };
        depth > 0
    })?;
    Some(
        regex!(r"(\w+)!?\s*$")
            .captures(&text[..at])?
            .get(1)?
            .as_str(),
    )
}

pub(super) struct Conduct<'a> {
    pub test: &'a TestBody,
    pub effects: Option<&'a Effects>,
}

impl Conduct<'_> {
    pub fn effect(&self, id: StatementId, variable: Variable) -> Option<Effect> {
        self.effects?.of(id, variable)
    }

    /// Whether a variable may hold something that can change, unlike a number or a class.
    pub fn is_object(&self, id: StatementId, variable: Variable) -> bool {
        let is_class = || {
            !self.test.is_local(variable)
                && self.test.name_of(variable).starts_with(char::is_uppercase)
        };
        self.effect(id, variable)
            .map_or_else(|| !is_class(), |effect| effect != Effect::Value)
    }

    /// Whether a statement is there for its effect. A fault may have kept that from showing.
    pub fn is_act(&self, id: StatementId) -> bool {
        let (test, variables) = (self.test, self.test.variables(id));
        match test.category(id) {
            Category::Call => {
                self.calls(id)
                    .first()
                    .is_none_or(|first| !asking_pattern().is_match(first))
                    || self.names_a_change(id)
            }
            Category::Assignment if variables.writes.is_empty() => true,
            _ => self.names_a_change(id),
        }
    }

    /// Whether an act is on none of the test's own objects, and so on a file, a class or the like.
    pub fn acts_elsewhere(&self, id: StatementId) -> bool {
        let (test, head) = (self.test, self.test.head(id));
        let receiver = regex!(r"^(?:await\s+|del\s+)?(\w*)")
            .captures(&head)
            .map(|found| found[1].to_owned());
        let is_acted_on = |&variable: &Variable| {
            test.is_local(variable)
                && match self.effect(id, variable) {
                    Some(Effect::Value) => false,
                    Some(Effect::Same) => receiver.as_deref() == Some(test.name_of(variable)),
                    _ => true,
                }
        };
        matches!(test.category(id), Category::Call | Category::Assignment)
            && !test.variables(id).reads.iter().any(is_acted_on)
    }

    /// The names of what a statement calls on a variable. The `equal` of `assert.equal` is none.
    pub fn methods_called(&self, id: StatementId, variable: Variable) -> Vec<String> {
        let call = format!(
            r"\b{}\.(\w+)\s*\(",
            regex::escape(self.test.name_of(variable))
        );
        let (call, head) = (
            Regex::new(&call).expect("the name is escaped"),
            self.test.head(id),
        );
        let is_assertion = self.test.category(id) == Category::Assertion;
        call.captures_iter(&head)
            .filter(|found| !(is_assertion && found.get_match().start() == 0))
            .map(|found| found[1].to_owned())
            .collect()
    }

    /// Whether a statement calls something on an object, and neither the run nor the names say that
    /// it leaves that as it is.
    pub fn may_change(&self, id: StatementId, variable: Variable) -> bool {
        let methods = self.methods_called(id, variable);
        self.effect(id, variable)
            .is_none_or(|effect| effect == Effect::Opaque)
            && methods.iter().any(|method| !only_looks(method))
    }

    /// Whether a statement that nobody has watched gives one of the test's objects to a call that
    /// may fill or change it, as `err := json.Unmarshal(text, &cart)` and `err := cart.Load()` do.
    pub fn may_fill(&self, id: StatementId, variable: Variable) -> bool {
        if self.effects.is_some() || !self.test.is_local(variable) {
            return false;
        }
        let (name, head) = (
            regex::escape(self.test.name_of(variable)),
            self.test.head(id),
        );
        let argument =
            format!(r"(?:[(,]\s*(?:ref |out )?|&(?:mut )?){name}\s*[,)]|&(?:mut )?{name}\.");
        let argument = Regex::new(&argument).expect("the name is escaped");
        let mut calls = argument
            .find_iter(&head)
            .filter_map(|it| open_call(&head[..it.start() + 1]));
        calls.any(|call| !only_looks(call)) || self.may_change(id, variable)
    }

    /// Whether a statement's value may be an object or a part of it, unlike a call that is only given it.
    pub fn takes_part(&self, id: StatementId, variable: Variable) -> bool {
        let head = self.test.head(id);
        let before = head.split_once('(').map_or(&*head, |(before, _)| before);
        let name = self.test.name_of(variable);
        // A cast, a loop's header or `iter(a)` has its parenthesis first.
        regex!(r"\w+")
            .find_iter(before)
            .any(|word| [name, "for", "iter", "next"].contains(&word.as_str()))
            || before.trim_end().ends_with('=')
    }

    /// The names of what a statement calls, in the order of the text.
    pub fn calls(&self, id: StatementId) -> Vec<String> {
        let head = self.test.head(id);
        regex!(r"(\w+)\s*\(")
            .captures_iter(&head)
            .map(|found| found[1].to_owned())
            .collect()
    }

    fn names_a_change(&self, id: StatementId) -> bool {
        // `set(a)` builds a set, whereas `a.set(1)` and `next(a)` change `a`.
        let head = self.test.head(id);
        changing_pattern()
            .is_match(&regex!(r#""[^"]*"|'[^']*'|(^|[^.\w])set\("#).replace_all(&head, " "))
    }
}
