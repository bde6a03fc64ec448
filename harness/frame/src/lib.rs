//! Tables in and out for Reprise.
