# A nightly bot on GitHub's runners. Copy this to .github/workflows/ in a copy of ltowatch's
# repository. Each night gets a new machine, which is fine: every comparison is a fresh pair.
name: ltowatch nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read
  issues: write

concurrency:
  group: ltowatch-nightly

jobs:
  night:
    runs-on: ubuntu-24.04
    container: gcc:16 # Ubuntu's GCC is too old to build ltowatch
    timeout-minutes: 355
    env:
      CCACHE_MAXSIZE: 2G
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - name: Build ltowatch
        run: |
          xargs .ci/packages ccache clang lld python3-pip zstd <suite/scripts/build-packages.txt
          pip install --break-system-packages 'cmake>=4.4'
          CC=gcc cmake -G Ninja -B build -DBUILD_TESTING=OFF
          ninja -C build

      - name: Clone LLVM
        run: git clone --filter=blob:none --no-checkout https://github.com/llvm/llvm-project

      # The home is small, and is the bot's memory. Builds can be made again, so they have a cache
      # of their own.
      - uses: actions/cache/restore@v4
        with:
          path: bot/home
          key: ltowatch-home-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: ltowatch-home-
      - uses: actions/cache/restore@v4
        with:
          path: |
            bot/ccache
            bot/toolchains
          key: ltowatch-builds-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: ltowatch-builds-

      # A build that the time budget stops is continued from ccache by the next run.
      - name: Run the night
        timeout-minutes: 335
        env:
          LTOWATCH_GITHUB_TOKEN: ${{ github.token }}
          LTOWATCH_WEBHOOK: ${{ secrets.LTOWATCH_WEBHOOK }}
        run: >
          LTOWATCH_HOME="$PWD/bot/home" CCACHE_DIR="$PWD/bot/ccache"
          build/bin/ltowatch nightly --config suite/deploy/config.ini --repo llvm-project
          --cache bot/cache --toolchain-store bot/toolchains --store-size 1G --time-budget 2h
          --html bot/site --github "$GITHUB_REPOSITORY" --github-api "$GITHUB_API_URL"

      - uses: actions/cache/save@v4
        if: always()
        with:
          path: |
            bot/ccache
            bot/toolchains
          key: ltowatch-builds-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: bot/home
          key: ltowatch-home-${{ github.run_id }}-${{ github.run_attempt }}

      # GitHub drops a cache that has been idle for a week, so the home is kept here too.
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: ltowatch
          path: |
            bot/home
            bot/site
