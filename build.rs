//! Lays out the tokenizer's tables, which the program reads in place, and sizes its stack on Windows.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use regex_syntax::hir::{Class, HirKind};

#[path = "src/compose/tokens/layout.rs"]
mod layout;

use layout::{LEAD, LOWER, NUMBER, SLOTS, SPACE, SYMBOL, UPPER};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    widen_stack_on_windows()?;
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);

    let vocabulary = tiktoken::get_encoding("o200k_base").ok_or("o200k_base is missing")?;
    let (mut tokens, mut starts, mut slots) = (Vec::new(), vec![0], vec![0; SLOTS]);
    for rank in 0..u32::try_from(vocabulary.vocab_size())? {
        let token = vocabulary.decode(&[rank]);
        let (mut slot, check) = layout::place(&token);
        while slots[slot] != 0 {
            slot = (slot + 1) % SLOTS;
        }
        slots[slot] = check | (rank + 1);
        tokens.extend(token);
        starts.push(u32::try_from(tokens.len())?);
    }
    fs::write(folder.join("tokens"), tokens)?;
    for (name, numbers) in [("starts", starts), ("slots", slots)] {
        let bytes: Vec<u8> = numbers.into_iter().flat_map(u32::to_le_bytes).collect();
        fs::write(folder.join(name), bytes)?;
    }
    Ok(fs::write(folder.join("classes"), classes()?)?)
}

/// Windows gives a program 1 MiB. The limits on nesting assume the 8 MiB of Linux and macOS.
fn widen_stack_on_windows() -> Result<(), env::VarError> {
    const BYTES: usize = 8 << 20;
    if env::var("CARGO_CFG_TARGET_OS")? == "windows" {
        let is_msvc = env::var("CARGO_CFG_TARGET_ENV")? == "msvc";
        let flag = if is_msvc { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={flag}{BYTES}");
    }
    Ok(())
}

fn classes() -> Result<Vec<u8>, Box<dyn Error>> {
    let mut classes = vec![0; char::MAX as usize + 1];
    for (class, pattern) in [
        (UPPER, r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"),
        (LOWER, r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"),
        (NUMBER, r"\p{N}"),
        (SPACE, r"\s"),
        (SYMBOL, r"[^\s\p{L}\p{N}]"),
        (LEAD, r"[^\r\n\p{L}\p{N}]"),
    ] {
        let HirKind::Class(Class::Unicode(set)) = regex_syntax::parse(pattern)?.into_kind() else {
            return Err(format!("{pattern} is not a set of characters").into());
        };
        for character in set.iter().flat_map(|range| range.start()..=range.end()) {
            classes[character as usize] |= class;
        }
    }
    // The characters at the end are all unassigned or private, so the reader needs no table for them.
    while classes.last() == Some(&(SYMBOL | LEAD)) {
        classes.pop();
    }
    Ok(classes)
}
