//! What the renderers of every subject share.

mod device;
mod uploads;
