//! One module for each command.

mod adapt;
mod allocate;
mod bundle;
mod cluster;
mod compare;
mod doctor;
mod equiv;
mod events;
mod explain;
mod init;
mod measure;
mod reduce;
mod report;
mod reproduce;
mod run;
mod searching;
mod status;
mod subjects;

use anyhow::Context;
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
    /// Show what changed between two runs, and whether it is more than noise
    Compare(compare::Args),
    /// End the Slurm tasks of a results folder
    Cancel(cluster::CancelArgs),
    /// Run the papers' experiments, and hold each published claim against ours
    Reproduce(reproduce::Args),
    /// Pack an experiment so that others can report and rerun it with no network
    Bundle(bundle::Args),
    /// Find sequences of calls that do what a method of a Java or Python class does
    Equiv(Box<equiv::Args>),
    /// Remove a feature from a program, by giving up its tests
    Adapt(Box<adapt::Args>),
    /// Cut a failing test down to the statements that show its failure
    Reduce(Box<reduce::Args>),
    /// List the bundled subjects, or fetch one
    Subjects(subjects::Args),
    /// Choose which tests to run next, so that reliability in use rises fastest
    Allocate(Box<allocate::Args>),
    /// Record what each test of a project runs, as a suite for `allocate`
    Measure(Box<measure::Args>),
    /// Say what each technique lacks on this machine, and how to get it
    Doctor(doctor::Args),
    /// Write a commented config to start from
    Init(init::Args),
    /// Print the JSON Schema of a config, for completion in editors
    #[command(after_help = "Example:\n  reprise schema > reprise.schema.json")]
    Schema,
    /// Say what the log of a failing run does differently from those of good runs
    Explain(Box<explain::Args>),
    /// Show how a log is read: its events, their templates and their parameters
    Events(events::Args),
    /// Print the completions for a shell
    #[command(after_help = "Example:\n  source <(reprise completions bash)")]
    Completions { shell: clap_complete::Shell },
    /// Run the trials that `reprise run` sends
    #[command(hide = true)]
    Runner,
    /// Run one task of a Slurm array
    #[command(hide = true)]
    Task(cluster::TaskArgs),
}

impl Command {
    pub fn run(self) -> anyhow::Result<Exit> {
        // A runner is stopped by its supervisor; a signal must not make it cut a trial short.
        if !matches!(self, Self::Runner) {
            reprise_process::catch_interrupts()?;
        }
        let works_in_copies = matches!(
            self,
            Self::Runner | Self::Equiv(_) | Self::Adapt(_) | Self::Reduce(_) | Self::Measure(_)
        );
        let _scratch = works_in_copies
            .then(reprise_process::own_scratch)
            .transpose()
            .context("cannot make a temporary folder; check TMPDIR")?;
        match self {
            Self::Compare(args) => compare::run(args),
            Self::Cancel(args) => cluster::cancel(args),
            Self::Task(args) => cluster::task(args),
            Self::Reproduce(args) => reproduce::run(args),
            Self::Bundle(args) => bundle::run(args),
            Self::Doctor(args) => doctor::run(args),
            Self::Init(args) => init::run(args),
            Self::Schema => {
                output::json(&reprise_experiment::schema(
                    &techniques::all(),
                    &reprise_report::Layout::schema(),
                ))?;
                Ok(Exit::Done)
            }
            Self::Equiv(args) => equiv::run(*args),
            Self::Run(args) => run::run(args),
            Self::Report(args) => report::run(args),
            Self::Status(args) => status::run(args),
            Self::Adapt(args) => adapt::run(*args),
            Self::Reduce(args) => reduce::run(*args),
            Self::Subjects(args) => subjects::run(args),
            Self::Allocate(args) => allocate::run(*args),
            Self::Measure(args) => measure::run(*args),
            Self::Explain(args) => explain::run(*args),
            Self::Events(args) => events::run(args),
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
