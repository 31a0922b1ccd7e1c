//! From the files that coding agents have to sources that build them again.

mod header;
mod listing;
mod original;
mod place;
mod reading;
