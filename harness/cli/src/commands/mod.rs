//! One module for each command.

mod adapt;
mod allocate;
mod equiv;
mod measure;
mod report;
mod run;
mod status;
mod subjects;

use clap::{CommandFactory, Subcommand};

use crate::{Cli, Exit, output, techniques};

#[derive(Subcommand)]
pub enum Command {
    /// Run an experiment, or resume it, and write its tables and figures
    Run(run::Args),
    /// Rebuild or restyle the tables, figures and page of a results folder, running no trial
    Report(report::Args),
    /// Show how many trials are done, failed and pending, and why they failed
    Status(status::Args),
    /// Find sequences of calls that do what a method of a Java class does
    Equiv(Box<equiv::Args>),
    /// Remove a feature from a program, by giving up its tests
    Adapt(Box<adapt::Args>),
    /// List the bundled subjects, or fetch one
    Subjects(subjects::Args),
    /// Choose which tests to run next, so that reliability in use rises fastest
    Allocate(Box<allocate::Args>),
    /// Record what each test of a project runs, as a suite for `allocate`
    Measure(Box<measure::Args>),
    /// Print the completions for a shell
    #[command(after_help = "Example:\n  source <(reprise completions bash)")]
    Completions { shell: clap_complete::Shell },
    /// Run the trials that `reprise run` sends
    #[command(hide = true)]
    Runner,
}

impl Command {
    pub fn run(self) -> anyhow::Result<Exit> {
        // A runner is stopped by its supervisor; a signal must not make it cut a trial short.
        if !matches!(self, Self::Runner) {
            reprise_process::catch_interrupts()?;
        }
        match self {
            Self::Equiv(args) => equiv::run(*args),
            Self::Run(args) => run::run(args),
            Self::Report(args) => report::run(args),
            Self::Status(args) => status::run(args),
            Self::Adapt(args) => adapt::run(*args),
            Self::Subjects(args) => subjects::run(args),
            Self::Allocate(args) => allocate::run(*args),
            Self::Measure(args) => measure::run(*args),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "reprise", &mut script);
                output::print(&String::from_utf8_lossy(&script))?;
                Ok(Exit::Done)
            }
            Self::Runner => {
                reprise_experiment::serve(techniques::all())?;
                Ok(Exit::Done)
            }
        }
    }
}
