//! The library's interface, which needs no feature.

mod compression;
mod corpus;
mod findings;
mod formats;
mod measure;
mod pack;
mod repair;
mod settings;
