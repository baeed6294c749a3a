#!/usr/bin/env bash
# Installs irpad from a git URL and expands a kernel with it, then packages every crate. Both start
# from a new repository of the checkout's files, outside it, with a target folder of their own.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
die() { echo "install.sh: $*" >&2 && exit 1; }

# A new repository has a branch and a whole history, which a detached or shallow clone lacks.
mkdir "$scratch/source"
git ls-files -z --cached --others --exclude-standard |
  while IFS= read -r -d '' file; do
    if [[ -e "$file" ]]; then printf '%s\0' "$file"; fi
  done | tar -c --null -T - -f - | tar -x -C "$scratch/source" -f -
cd "$scratch"
git -C source init --quiet
git -C source add --all
git -C source -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false \
  commit --quiet --message "The checkout's files"

# Whatever reaches for the page's tools fails.
mkdir traps
for tool in node npm npx trunk wasm-bindgen; do
  printf '#!/bin/sh\necho "%s must not be needed" >&2\nexit 1\n' "$tool" >"traps/$tool"
  chmod +x "traps/$tool"
done
export PATH="$scratch/traps:$PATH"
export CARGO_TARGET_DIR="$scratch/target" CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=false

unoptimised=()
for crate in irpad-syntax irpad-semantics irpad-exec batsat; do
  unoptimised+=(--config "profile.dev.package.$crate.opt-level=0")
done
cargo install --debug "${unoptimised[@]}" --root installed --git "file://$scratch/source" irpad

cat >kernel.ll <<'IR'
define spir_kernel void @add(ptr addrspace(1) %p, i128 %x) {
  %old = load i128, ptr addrspace(1) %p, align 16
  %new = add i128 %old, %x
  store i128 %new, ptr addrspace(1) %p, align 16
  ret void
}
IR
installed/bin/irpad opt kernel.ll -passes='expand-large-integers,igc-verify<strict>' -o expanded.ll
grep -q '%new.lo = add i64' expanded.ll || die "the installed irpad did not expand the addition"
if grep i128 expanded.ll; then die "the installed irpad left an i128"; fi

(cd source && cargo package --workspace --locked --no-verify)
for crate in irpad irpad-{analysis,bitcode,engine,exec,filecheck,ir,passes,semantics,syntax}; do
  files="$(tar -tzf target/package/"$crate"-[0-9]*.crate)"
  grep -q '/LICENSE$' <<<"$files" || die "the package $crate has no licence"
done
echo "install.sh: irpad installs from git, and every crate packages"
