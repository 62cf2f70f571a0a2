//! Generates Rust from the .proto files, with a protoc that comes as a crate.
{{#kernel}}
//! Then it compiles the game's rules in kernel/.
{{/kernel}}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=proto");
    let mut config = tonic_prost_build::Config::new();
    config.protoc_executable(protoc_bin_vendored::protoc_bin_path()?);
    tonic_prost_build::configure()
        .build_server(false)
        .compile_with_config(
            config,
            &[
                "proto/arena_proto/v1/arena.proto".into(),
                "proto/{{schema}}.proto".into(),
            ],
            &["proto".into(), protoc_bin_vendored::include_path()?],
        )?;
{{#kernel}}

    println!("cargo::rerun-if-changed=kernel");
    let mut kernel = cc::Build::new();
    for entry in std::fs::read_dir("kernel")? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "c") {
            kernel.file(path);
        }
    }
    kernel.std("c11").opt_level(3).flag_if_supported("-fno-strict-aliasing");
    kernel.try_compile("kernel")?;
{{/kernel}}
    Ok(())
}
