//! The statement trees of source files, and edits to them. Internal to Reprise.
//!
//! A [`Program`] never changes. A variant of it is a [`Statements`] set of what is removed, and
//! text is rendered last.
//!
//! ```
//! use reprise_syntax::{Program, Statements};
//!
//! let mut program = Program::default();
//! program.add("a.py", b"def f(x):\n    print(x)\n    return x\n".to_vec())?;
//! let first = program.ids().next().unwrap();
//! let removed = program.removing(&Statements::default(), &[first]);
//! assert_eq!(program.render(0, &removed), b"def f(x):\n    return x\n");
//! # Ok::<(), reprise_syntax::Error>(())
//! ```

mod concern;
mod counting;
mod edit;
mod error;
mod habits;
mod input;
mod language;
mod mutation;
mod outline;
mod parse;
mod patch;
mod probes;
mod program;
mod render;
mod roles;
mod shape;
mod statements;
mod test_body;
mod visit;

pub use concern::Concern;
pub use counting::{Entity, Level};
pub use edit::Edit;
pub use error::Error;
pub use habits::{Endings, Habits, Pattern};
pub use input::Input;
pub use language::{Kind, Language};
pub use mutation::Mutant;
pub use probes::Probed;
pub use program::{Program, SourceFile, Statement};
pub use shape::{Node, Role, Shape};
pub use statements::{StatementId, Statements, Tree};
pub use test_body::{
    Category, Place, Rendered, Table, TestBody, TestName, Variable, Variables, bases_of,
    title_pattern,
};
