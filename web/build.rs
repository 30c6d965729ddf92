fn main() {
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32") {
        // wasm-bindgen reads this section, which stripping would take away.
        println!("cargo::rustc-link-arg-bins=--keep-section=target_features");
    }
}
