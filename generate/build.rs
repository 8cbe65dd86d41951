//! Tells cargo that the idioms are compiled in.

fn main() {
    println!("cargo::rerun-if-changed=idioms");
}
