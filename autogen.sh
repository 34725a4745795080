#!/bin/sh
# Generates the build system, then configures in the current directory unless NOCONFIGURE is set.
set -eu

source_dir=$(dirname "$0")

if ! command -v autoreconf >/dev/null 2>&1; then
    echo "autogen.sh: autoreconf is missing: install autoconf and automake, or use tools/run" >&2
    exit 1
fi
autoreconf --install "$source_dir"

if [ -z "${NOCONFIGURE:-}" ]; then
    exec "$source_dir/configure" "$@"
fi
