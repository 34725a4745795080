# shellcheck shell=sh
# What tools/run and tools/test share: installing missing packages, and building.
# The caller sets source_dir.

build_dir=${BUILD_DIR:-${source_dir:?}/build}

script_dir=$(cd "$(dirname "$0")" && pwd)

say() {
    echo "${script_dir##*/}/${0##*/}: $*" >&2
}

die() {
    say "$@"
    exit 1
}

# Each line is a Debian package, and a command that succeeds when its job is covered. Asking the
# package manager instead would only work on Debian, and miss whatever was installed by hand.
build_needs() {
    cat <<'END'
gcc               command -v cc || command -v gcc
libc6-dev         echo '#include <stdio.h>' | cc -E -
make              command -v make
autoconf          command -v autoreconf
automake          command -v automake
pkgconf           command -v pkg-config
libglib2.0-dev    pkg-config --exists gio-unix-2.0
libjson-glib-dev  pkg-config --exists json-glib-1.0
libsoup-3.0-dev   pkg-config --exists libsoup-3.0
libgnutls28-dev   pkg-config --exists gnutls
libwslay-dev      echo '#include <wslay/wslay.h>' | cc -E -
libsqlite3-dev    pkg-config --exists sqlite3
libcsv-dev        echo '#include <csv.h>' | cc -E -
libncurses-dev    pkg-config --exists ncursesw
libsystemd-dev    pkg-config --exists libsystemd
libcunit1-dev     pkg-config --exists cunit
END
}

# The tests prefer the system's Python, which is the one that sees these packages.
test_needs() {
    cat <<'END'
python3             PATH=/usr/bin:$PATH python3 -c 'import sqlite3, unittest'
python3-jsonschema  PATH=/usr/bin:$PATH python3 -c 'import jsonschema'
bubblewrap          command -v bwrap
tmux                command -v tmux
ncurses-term        infocmp tmux-256color && infocmp xterm-16color
curl                command -v curl
jq                  command -v jq
gnutls-bin          command -v certtool
netcat-openbsd      nc -h 2>&1 | grep -e '-N'
END
}

# Prints the packages that are missing, of the needs on standard input.
missing_packages() {
    while read -r package probe; do
        sh -c "$probe" >/dev/null 2>&1 </dev/null || printf ' %s' "$package"
    done
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

# install_packages NEEDS: the needs are lines as above.
install_packages() {
    missing=$(printf '%s\n' "$1" | missing_packages)
    [ -n "$missing" ] || return 0
    command -v apt-get >/dev/null ||
        die "install your system's equivalents of these Debian packages, then try again:$missing"
    [ "$(id -u)" -eq 0 ] || command -v sudo >/dev/null ||
        die "packages are missing, and so is sudo. As root, run: apt-get install$missing"

    say "installing the missing packages:$missing"
    # One broken source fails the update, yet the others may have all that we need.
    as_root apt-get -qq update >&2 || true
    # shellcheck disable=SC2086 # The list is to be split.
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -y -o Dpkg::Use-Pty=0 --no-install-recommends install $missing >&2 ||
        die "that failed. As root, run: apt-get install$missing"
}

# Configures when that was never done, or was done with other flags.
configure_build() (
    flags=${CONFIGURE_FLAGS:-}
    mkdir -p "$build_dir" && cd "$build_dir" || exit
    if [ -f Makefile ] && [ "$flags" = "$(cat configure-flags 2>/dev/null)" ]; then
        exit 0
    fi
    say "configuring in $build_dir"
    # Objects do not depend on the flags that made them.
    [ ! -f Makefile ] || make -s clean
    rm -f Makefile
    eval "\"\$source_dir/autogen.sh\" --quiet $flags" && printf '%s\n' "$flags" >configure-flags
)

# Uses every core, unless MAKEFLAGS has an opinion.
run_make() {
    MAKEFLAGS=${MAKEFLAGS:--j$(nproc)} make -s -C "$build_dir" "$@"
}

build() {
    configure_build >&2 || die "configuring failed; the cause is above"
    say "building"
    run_make all >&2 || die "the build failed; the cause is above"
}
