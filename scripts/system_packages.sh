#!/bin/sh
# Installs whichever system packages `make run` or `make test` lacks, on Debian or Ubuntu.
set -eu

missing=""
has() { command -v "$1" >/dev/null; }
need() { missing="$missing $1"; }

case "$1" in
run)
    python="${PYTHON:-python3}"
    if has "$python" && ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        echo "TensorTutor needs Python 3.11 or newer. Name one: make PYTHON=python3.12" >&2
        exit 1
    fi
    "$python" -c 'import ensurepip' 2>/dev/null || need "$(basename "$python")-venv"
    if has dpkg; then dpkg --status libseccomp2 >/dev/null 2>&1 || need libseccomp2; fi
    ;;
test)
    for program in curl git jq redis-server; do has $program || need $program; done
    has initdb || ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || need postgresql
    # Most tests use the headless shell. Those that block cookies need the whole browser.
    if grep -qsx ID=debian /etc/os-release; then
        has chromium || has google-chrome || need chromium
        has chromium-headless-shell || need chromium-headless-shell
    elif ! has chromium && ! has google-chrome && [ ! -e .venv/.chromium ]; then
        # Ubuntu's Chromium is a snap, which cannot run in a container.
        .venv/bin/playwright install --with-deps chromium
        touch .venv/.chromium
    fi
    ;;
esac

[ -n "$missing" ] || exit 0
if ! has apt-get; then
    echo "Install your system's packages for:$missing" >&2
    exit 1
fi
echo "Installing system packages:$missing"
[ "$(id -u)" -eq 0 ] && sudo="" || sudo=sudo
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing
