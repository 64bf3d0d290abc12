//! The pictures of a volume, against the CPU model.

mod samples;
mod slices;
