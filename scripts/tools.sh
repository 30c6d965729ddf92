# Sourced by the other scripts: installs what is missing, and says how to build the page.
# Tools and build products go to a cache outside the checkout, so that a fresh clone reuses them.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cache=${XDG_CACHE_HOME:-$HOME/.cache}/utter
conda_rust=$cache/toolchain
trunk_version=0.21.14
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$cache/target}
export PATH=$cache/bin:$PATH

has() { command -v "$1" >/dev/null; }
fail() { echo "error: $*" >&2; exit 1; }

# Installs Debian packages. Elsewhere it says which to install.
install_packages() {
    has apt-get || fail "install these with your package manager, and run this again: $*"
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq "$@" >/dev/null
}

# Installs packages of conda-forge into a folder.
install_from_conda() {
    has micromamba || fail "install micromamba, or else ${*:2}, and run this again"
    micromamba create -y -q -p "$1" -c conda-forge "${@:2}"
}

need_conda_rust() {
    [ -x "$conda_rust/bin/trunk" ] && return
    has micromamba || fail "install rustup (https://rustup.rs) or micromamba, and run this again"
    install_from_conda "$conda_rust" \
        rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0 "trunk=$trunk_version"
}

need_rust() {
    has cc || install_packages build-essential
    has cargo && return
    need_conda_rust
    PATH=$conda_rust/bin:$PATH
}

# Compiling Trunk takes ten minutes on two cores, so conda-forge's build comes first.
need_trunk() {
    PATH=$PATH:$cache/trunk/bin
    has trunk && return
    has micromamba && install_from_conda "$cache/trunk" "trunk=$trunk_version" && return
    cargo install --locked --root "$cache" trunk --version "$trunk_version"
}

# Rust for WebAssembly comes from rustup where that works, and else from conda-forge.
need_web_tools() {
    need_rust
    if [ ! -x "$conda_rust/bin/trunk" ] && has rustup &&
        rustup target add wasm32-unknown-unknown 2>/dev/null; then
        need_trunk
        web_path=$PATH
    else
        need_conda_rust
        web_path=$cache/bin:$conda_rust/bin:$PATH
    fi
    # The command must have the version of the library.
    local version
    version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
    [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] ||
        CARGO_TARGET_DIR=$cache/target-tools cargo install --locked --root "$cache" \
            wasm-bindgen-cli --version "$version" --bin wasm-bindgen
}

# Runs a command with the WebAssembly tools, which keep their own build folder.
for_web() { PATH=$web_path CARGO_TARGET_DIR=$CARGO_TARGET_DIR-web "$@"; }

# Offline, Trunk uses the tools on the path and downloads none of its own.
trunk_for_web() {
    need_web_tools
    for_web cargo fetch --locked --quiet
    for_web trunk "$@" --offline --locked --release
}
