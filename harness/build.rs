//! The corpus and the idioms are compiled in, so a new file in either must cause a rebuild.

fn main() {
    println!("cargo::rerun-if-changed=corpus/");
    println!("cargo::rerun-if-changed=idioms");
}
