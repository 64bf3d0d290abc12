//! The `seamscope atlas` commands, run as a user runs them.

mod bad_input;
mod check;
mod corpus;
mod depth;
mod drop_in;
mod folders;
mod formats;
mod guesses;
mod map_files;
mod pack;

mod repair;
