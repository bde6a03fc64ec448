//! From a Reprise config to trials and their journal.
