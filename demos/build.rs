//! Embeds every `scenes/NAME.ron` as the built-in scene `NAME`, with the files that scenes can name.

use std::{env, error::Error, fs, io, path::PathBuf};

const EMBEDDED: [&str; 3] = [".ron", ".png", ".obj"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=scenes");
    let mut files = Vec::new();
    gather("", &mut files)?;
    files.sort();

    let row = |file: &String| {
        let path = format!("/scenes/{file}");
        format!("({file:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))),\n")
    };
    let scenes = files.iter().filter(|file| !file.contains('/'));
    let mut names: Vec<_> = scenes.filter_map(|file| file.strip_suffix(".ron")).collect();
    names.sort_unstable();
    let table = format!("(&{names:?}, &[\n{}])", files.iter().map(row).collect::<String>());
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo did not set OUT_DIR")?);
    Ok(fs::write(folder.join("scenes.rs"), table)?)
}

/// Adds the files under `scenes/FOLDER`, by their paths from `scenes/`.
fn gather(folder: &str, files: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(format!("scenes/{folder}"))? {
        let entry = entry?;
        // Editors keep their locks and drafts in hidden files.
        let name = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'));
        let Some(name) = name else { continue };
        if entry.file_type()?.is_dir() {
            gather(&format!("{folder}{name}/"), files)?;
        } else if EMBEDDED.iter().any(|extension| name.ends_with(extension)) {
            files.push(format!("{folder}{name}"));
        }
    }
    Ok(())
}
