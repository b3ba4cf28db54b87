//! Lays OpenAI's vocabularies out as tables that need no loading, and watches the embedded folders.

use std::error::Error;
use std::path::PathBuf;

use tiktoken_rs::CoreBPE;

/// This is a power of two, and over twice the number of tokens.
const SLOTS: usize = 1 << 19;

fn main() -> Result<(), Box<dyn Error>> {
    // `include_dir!` cannot tell cargo what it embeds, so an edit there would not rebuild the binary.
    for folder in [
        "editor/assets",
        "editor/locales",
        "editor/templates",
        "locales",
        "templates",
        "themes",
    ] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    let vocabularies = [
        ("o200k_base", tiktoken_rs::o200k_base()?, 199_998),
        ("cl100k_base", tiktoken_rs::cl100k_base()?, 100_256),
    ];
    for (name, vocabulary, size) in vocabularies {
        let (slots, tokens) = table(&vocabulary, size)?;
        std::fs::write(out.join(format!("{name}.slots")), slots)?;
        std::fs::write(out.join(format!("{name}.tokens")), tokens)?;
    }
    Ok(())
}

/// A hash table with linear probing, as `src/llm/encoding.rs` reads it. The tokens stand in the order
/// of their ranks. A slot holds where one starts, times 256, plus its length.
fn table(vocabulary: &CoreBPE, size: u32) -> Result<(Vec<u8>, Vec<u8>), Box<dyn Error>> {
    let (mut slots, mut tokens) = (vec![0_u32; SLOTS], Vec::new());
    for rank in 0..size {
        let token = vocabulary.decode_bytes(&[rank])?;
        let mut at = xxhash_rust::xxh3::xxh3_64(&token) as usize;
        while slots[at % SLOTS] != 0 {
            at = at.wrapping_add(1);
        }
        slots[at % SLOTS] =
            u32::try_from(tokens.len() << 8)? | u32::from(u8::try_from(token.len())?);
        tokens.extend(token);
    }
    Ok((
        slots.into_iter().flat_map(u32::to_le_bytes).collect(),
        tokens,
    ))
}
