//! The library's interface, which needs no feature.

mod compression;
mod conditions;
mod corpus;
mod engines;
mod findings;
mod formats;
mod measure;
mod pack;
mod remedies;
mod repair;
mod settings;
