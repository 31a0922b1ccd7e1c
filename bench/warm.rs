//! Times one persona on a workspace that stays open, as in an application that compiles it on each
//! request. Prints the median in seconds.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use promptc::{Request, Workspace};

const RUNS: usize = 2000;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, persona] = arguments.as_slice() else {
        return Err("usage: warm WORKSPACE PERSONA".into());
    };
    let workspace = Workspace::open(folder)?;
    let mut times = Vec::with_capacity(RUNS);
    for _ in 0..RUNS {
        let started = Instant::now();
        let request = Request::new().cfg(persona.as_str());
        black_box(workspace.compile(&request).prompt()?.text());
        times.push(started.elapsed());
    }
    times.sort();
    println!("{}", times[RUNS / 2].as_secs_f64());
    Ok(())
}
