//! promptc as a user meets it: through the binary, in a folder of its own, with a cleared
//! environment. One test program, so that it is linked once.
#![cfg(unix)]

mod architecture;
mod bodies;
mod boundary;
mod build_private;
mod build_safety;
mod build_sources;
mod builtin;
mod check;
mod check_findings;
mod ci_recipe;
mod conversations;
mod diff;
mod docs;
mod errors;
mod examples;
mod exec;
mod explain;
mod faults;
mod files;
mod front_matter;
mod generate;
mod git_setups;
mod handover;
mod layering;
mod library;
mod limits;
mod markdown;
mod migrate;
mod output;
mod output_file;
mod own_reading;
mod passed_over;
mod properties;
mod protection;
mod review;
mod review_property;
mod revisions;
mod runtime;
mod schema;
mod shapes;
mod support;
mod switches;
mod template_limits;
mod tool_lists;
