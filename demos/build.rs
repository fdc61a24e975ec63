//! Embeds every `scenes/NAME.ron` as the built-in scene `NAME`.

use std::{env, error::Error, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=scenes");
    let mut names = Vec::new();
    for entry in fs::read_dir("scenes")? {
        let file = entry?.file_name();
        let name = file.to_str().and_then(|file| file.strip_suffix(".ron"));
        // Editors keep their locks and drafts in hidden files.
        names.extend(name.filter(|name| !name.starts_with('.')).map(str::to_owned));
    }
    names.sort();

    let row = |name: &String| {
        let path = format!("/scenes/{name}.ron");
        format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))),\n")
    };
    let table = format!("&[\n{}]", names.iter().map(row).collect::<String>());
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo did not set OUT_DIR")?);
    Ok(fs::write(folder.join("scenes.rs"), table)?)
}
