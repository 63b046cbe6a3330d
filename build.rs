//! Rebuilds when a file is added to one of the folders that the binary embeds.

fn main() {
    println!("cargo::rerun-if-changed=journeys");
    println!("cargo::rerun-if-changed=golden");
}
