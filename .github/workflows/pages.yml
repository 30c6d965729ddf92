# Publishes the site. Under the repository's Settings, Pages, set the source to "GitHub Actions".
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install Rust
        run: rustup update stable && rustup default stable
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/utter
            ~/.cargo/registry
          key: pages-${{ hashFiles('Cargo.lock') }}
          restore-keys: pages-
      - name: Build the page
        run: scripts/page
      # Add your own --system, --report, --data and --study here.
      - name: Write the site
        run: >-
          cargo run --release --locked --no-default-features --features paper-models
          --target-dir ~/.cache/utter/target
          -- site --out site
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
