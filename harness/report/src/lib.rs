//! Tables, figures and the page of a Reprise experiment.
