//! Compiles LiquidFun for the feature `peers`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=src/peer/liquidfun.cpp");
    #[cfg(feature = "peers")]
    compile_liquidfun()?;
    Ok(())
}

#[cfg(feature = "peers")]
fn compile_liquidfun() -> Result<(), Box<dyn std::error::Error>> {
    use std::{env, fs, path::Path, process::Command};

    let arguments = ["metadata", "--format-version=1", "--features=peers"];
    let listing = Command::new(env::var("CARGO")?).args(arguments).output()?;
    let listing: serde_json::Value = serde_json::from_slice(&listing.stdout)
        .map_err(|_| String::from_utf8_lossy(&listing.stderr).into_owned())?;
    let mut packages = listing["packages"].as_array().into_iter().flatten();
    let package = packages.find(|package| package["name"] == "libliquidfun-sys");
    let manifest =
        package.and_then(|own| own["manifest_path"].as_str()).ok_or("LiquidFun was not fetched")?;
    let library = Path::new(manifest).with_file_name("box2d");

    let mut sources = vec!["src/peer/liquidfun.cpp".into()];
    for part in ["collision", "common", "dynamics", "particle"] {
        for entry in fs::read_dir(library.join("src").join(part))? {
            sources.extend(
                Some(entry?.path()).filter(|path| path.extension() == Some("cpp".as_ref())),
            );
        }
    }
    cc::Build::new()
        .cpp(true)
        .warnings(false)
        .includes([library.join("include"), library.join("src")])
        .define("NDEBUG", None)
        // Its quickest form, for up to 32,767 particles.
        .define("B2_USE_16_BIT_PARTICLE_INDICES", None)
        .files(sources)
        .try_compile("liquidfun")?;
    Ok(())
}
