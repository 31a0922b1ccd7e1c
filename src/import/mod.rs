//! From the files that coding agents have to sources that build them again.

mod config;
mod draft;
mod drafts;
mod header;
mod listing;
mod original;
mod place;
mod proof;
mod reading;
mod settle;
