#!/usr/bin/env bash
# Builds, runs, tests, packs or measures gclens, and installs what that needs. See docs/development.md.
set -euo pipefail
cd "$(dirname "$0")"

readonly WASM=wasm32-unknown-unknown
export CARGO_TARGET_DIR=$PWD/target

fail() {
  printf 'build.sh: %s\n' "$1" >&2
  exit 2
}

has() {
  local name
  for name in "$@"; do
    if command -v "$name" >/dev/null; then return 0; fi
  done
  return 1
}

# Installs Debian packages where that needs no password, and otherwise says what to install.
install_packages() {
  local advice=$1 as_root=()
  shift
  has apt-get || fail "$advice"
  if [ "$(id -u)" -ne 0 ]; then
    sudo -n true 2>/dev/null || fail "$advice On Debian: sudo apt-get install $*"
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null || fail "$advice"
}

need_rust() {
  has cargo || fail "install Rust 1.95 or later: https://rustup.rs"
  has cc || install_packages "Install a C compiler, which Rust links with." build-essential
  if [ ! -d "$(rustc --print target-libdir --target "$WASM")" ]; then
    rustup target add "$WASM" ||
      fail "install Rust's $WASM target. Without rustup, use your distribution's package of it, or conda-forge's rust and rust-std-$WASM."
  fi
}

need_linters() {
  if ! { cargo fmt --version && cargo clippy --version; } >/dev/null 2>&1; then
    rustup component add rustfmt clippy || fail "install rustfmt and clippy."
  fi
}

need_node() {
  if ! has npm || ! node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)'; then
    fail "install Node.js 20 or later, with npm."
  fi
  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund
}

need_chromium() {
  [ -n "${CHROMIUM:-}" ] || has chromium chromium-browser google-chrome google-chrome-stable ||
    install_packages "Install Chromium or Chrome, or set CHROMIUM to its path." chromium
}

need_firefox() {
  [ -n "${FIREFOX:-}" ] || has firefox-esr firefox ||
    install_packages "Install Firefox, or set FIREFOX to its path." firefox-esr
}

# Elsewhere than on Debian, the tests in WebKit are reported as skipped.
need_webkit() {
  { has WebKitWebDriver && has xvfb-run; } || ! has apt-get ||
    (install_packages "The tests in WebKit are skipped." --no-install-recommends webkit2gtk-driver xvfb xauth) || true
}

# As `cargo build --release`, but with the engine and the library side by side. See build/main.rs.
build() {
  need_rust
  local -x GCLENS_BUILT=$CARGO_TARGET_DIR/built
  local wasm=$CARGO_TARGET_DIR/$WASM/wasm/gclens.wasm script
  # The library has further to go, since it waits for the build script's dependencies.
  CARGO_ENCODED_RUSTFLAGS=-Ctarget-feature=+simd128 nice -n 7 cargo rustc --lib --crate-type cdylib \
    --target "$WASM" --profile wasm --no-default-features --features web -- @build/engine.flags &
  script=$(cargo build --release --lib --message-format json-render-diagnostics |
    grep -o '[^"]*/gclens-[^/"]*/build-script-main')
  wait $!
  if [ "$wasm" -nt "$GCLENS_BUILT/engine.js" ] || [ "$script" -nt "$GCLENS_BUILT/engine.js" ]; then
    "$script" engine "$wasm" >/dev/null
  fi
  "$script" scripts >/dev/null
  cargo build --release
  rm -rf dist
  target/release/gclens site dist
}

run_tests() {
  need_rust
  need_linters
  need_node
  need_chromium
  need_firefox
  need_webkit
  cargo fmt --check
  cargo fmt --check --manifest-path .fuzz/Cargo.toml
  cargo clippy --all-features --all-targets -- -D warnings
  cargo clippy --manifest-path .fuzz/Cargo.toml --no-default-features -- -D warnings
  npm run --silent check
  cargo test --no-default-features --features cli,web -- ${GCLENS_CORPUS:+--include-ignored}
  build
  npm test --silent
}

case "${1:-build}" in
  build)
    build
    echo "Built dist/ and target/release/gclens."
    ;;
  run)
    build
    exec target/release/gclens view "${@:2}"
    ;;
  test)
    run_tests
    ;;
  package)
    need_node
    build
    rm -f target/package/gclens-*.tgz
    node npm/pack.js dist target/package
    ;;
  bench)
    [ -x /usr/bin/time ] || install_packages "Install GNU time as /usr/bin/time." time
    need_node
    need_chromium
    build
    node bench/main.js "${@:2}"
    ;;
  *)
    fail "usage: ./build.sh [run [FILE...] | test | package | bench [PART...]]"
    ;;
esac
