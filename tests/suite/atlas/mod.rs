//! The Atlas workspace, its command line and its models.
