#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| katalog_fuzz::markdown(text));
