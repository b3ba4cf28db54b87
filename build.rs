//! `include_dir!` cannot tell cargo what it embeds, so an edit there would not rebuild the binary.

fn main() {
    for folder in ["locales", "templates", "themes"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
