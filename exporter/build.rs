//! Compiles the eBPF program, for the `ebpf` feature only.

use std::env;
use std::error::Error;
use std::path::Path;
use std::process::Command;

const SOURCE: &str = "bpf/disk_latency.c";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={SOURCE}");
    if env::var_os("CARGO_FEATURE_EBPF").is_none() {
        return Ok(());
    }
    println!("cargo::rerun-if-env-changed=CLANG");
    let clang = env::var("CLANG").unwrap_or_else(|_| "clang".to_owned());
    let target = match &*env::var("CARGO_CFG_TARGET_ENDIAN")? {
        "big" => "--target=bpfeb",
        _ => "--target=bpfel",
    };
    // `-g` emits the type information by which the loader fits the program to a kernel.
    let status = Command::new(&clang)
        .args([
            target,
            "-O2",
            "-g",
            "-fdebug-compilation-dir=.",
            "-Wall",
            "-Wextra",
        ])
        .args(["-c", SOURCE, "-o"])
        .arg(Path::new(&env::var("OUT_DIR")?).join("disk_latency.o"))
        .status()
        .map_err(|cause| format!("the ebpf feature needs clang, or CLANG set: {clang}: {cause}"))?;
    if !status.success() {
        return Err(format!("{clang} could not compile {SOURCE}").into());
    }
    Ok(())
}
