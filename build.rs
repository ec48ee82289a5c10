//! Links GCC's unwinder into the program on Linux. Loading it as a shared library takes about
//! 3% of a small `check`.

fn main() {
    let target = |key: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    // A static build has it already.
    if target("OS") == "linux" && target("ENV") == "gnu" && !target("FEATURE").contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-Wl,--push-state,--whole-archive,-lgcc_eh,--pop-state");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
