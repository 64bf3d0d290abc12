//! The Volume workspace, its command line and its models.
