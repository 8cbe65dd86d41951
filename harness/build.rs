//! Tells cargo about the files that are compiled in, and the tests about the tools that are at hand.

fn main() {
    println!("cargo::rerun-if-changed=corpus/");
    println!("cargo::rerun-if-changed=suite/");
    for tool in ["HAKORUNE", "HAKORUNE_COVERAGE", "HAKORUNE_NATIVE", "HAKORUNE_OLD", "HAKORUNE_TREE", "CHROMIUM"] {
        println!("cargo::rerun-if-env-changed={tool}");
        println!("cargo::rustc-check-cfg=cfg({})", tool.to_lowercase());
        if std::env::var_os(tool).is_some_and(|path| !path.is_empty()) {
            println!("cargo::rustc-cfg={}", tool.to_lowercase());
        }
    }
}
