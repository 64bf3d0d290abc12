//! The World workspace, its command line and its models.
