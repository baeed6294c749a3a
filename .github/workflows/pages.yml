# Tests, then publishes main on GitHub Pages, and each tagged release under v/VERSION/.
#
# A release's site is built once and kept as an asset of the release, so it never changes.
name: Pages

on:
  push:
    branches: [main]
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # Debian has both releases of LLVM that the tests compare with.
    container: rust:1-bookworm
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  build:
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
      actions: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/cache@v4
        with:
          path: ~/.cache/irpad
          key: tools-${{ hashFiles('Cargo.lock', 'dev') }}
          restore-keys: tools-
      - run: ./dev build

      # Pages takes deployments from main only, so a tag has main deployed again.
      - name: Keep this release's site
        if: github.ref_type == 'tag'
        run: |
          test "v$(cat dist/version.txt)" = "$GITHUB_REF_NAME"
          tar -czf site.tar.gz -C dist .
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --generate-notes
          gh release upload "$GITHUB_REF_NAME" site.tar.gz dist/irpad.tgz
          gh workflow run pages.yml --ref main

      - name: Add the sites of all releases
        if: github.ref_type == 'branch'
        run: |
          tags=$(gh api "repos/$GITHUB_REPOSITORY/releases" --paginate \
            --jq '.[] | select(any(.assets[]; .name == "site.tar.gz")) | .tag_name')
          for tag in $tags; do
            mkdir -p "dist/v/${tag#v}"
            gh release download "$tag" --pattern site.tar.gz --output - | tar -xz -C "dist/v/${tag#v}"
          done
        shell: bash
      - uses: actions/upload-pages-artifact@v3
        if: github.ref_type == 'branch'
        with:
          path: dist

  deploy:
    if: github.ref_type == 'branch'
    needs: build
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
