//! Generates Rust from the .proto files, with a protoc that comes as a crate.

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
                "proto/arena_proto/{{game}}/v1/{{game}}.proto".into(),
            ],
            &["proto".into(), protoc_bin_vendored::include_path()?],
        )?;
    Ok(())
}
