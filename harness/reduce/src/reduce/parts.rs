//! What can go from a file: the statements of one test, or the parts of an input.

use std::path::Path;

use reprise_syntax::{Input, Rendered, StatementId, Statements, TestBody, Tree};

pub(super) enum Parts {
    Test(Box<TestBody>),
    Input(Input),
}

/// The text of a variant. Only that of a test can tell its statements from its lines.
pub(super) enum Text {
    Test(Rendered),
    Input(Vec<u8>),
}

impl Text {
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Test(rendered) => &rendered.text,
            Self::Input(bytes) => bytes,
        }
    }
}

impl Parts {
    pub fn parse(
        path: &str,
        text: Vec<u8>,
        test: Option<&str>,
        warnings: &mut Vec<String>,
    ) -> Result<Self, reprise_syntax::Error> {
        if let Some(name) = test {
            let test = TestBody::find(path, text, name)?;
            warnings.extend(test.file().warning());
            return Ok(Self::Test(Box::new(test)));
        }
        if Path::new(path)
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
        {
            match Input::as_json(path, text.clone()) {
                Err(reprise_syntax::Error::Syntax { line, .. }) => {
                    warnings.push(format!(
                        "{path}:{line}: this is not JSON, so its lines count as its parts"
                    ));
                }
                other => return other.map(Self::Input),
            }
        }
        Input::by_lines(path, text).map(Self::Input)
    }

    pub fn test(&self) -> Option<&TestBody> {
        match self {
            Self::Test(test) => Some(test),
            Self::Input(_) => None,
        }
    }

    pub fn input(&self) -> Option<&Input> {
        match self {
            Self::Test(_) => None,
            Self::Input(input) => Some(input),
        }
    }

    pub fn ids(&self) -> Vec<StatementId> {
        match self {
            Self::Test(test) => test.program().ids().collect(),
            Self::Input(input) => input.ids().collect(),
        }
    }

    /// With `spreads`, each statement of a test gets a line of its own.
    pub fn render(&self, removed: &Statements, spreads: bool) -> Text {
        match self {
            Self::Test(test) if spreads => Text::Test(test.render_spread(removed)),
            Self::Test(test) => Text::Test(test.render(removed)),
            Self::Input(input) => Text::Input(input.render(removed)),
        }
    }

    fn tree(&self) -> &dyn Tree {
        match self {
            Self::Test(test) => &**test,
            Self::Input(input) => input,
        }
    }
}

impl Tree for Parts {
    fn depth(&self, id: StatementId) -> usize {
        self.tree().depth(id)
    }

    fn removing(&self, removed: &Statements, more: &[StatementId]) -> Statements {
        self.tree().removing(removed, more)
    }
}
