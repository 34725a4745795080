# shellcheck shell=sh
# Small Debian systems, for the scripts that test on one. The caller has read setup.sh.

# make_debian RELEASE DIRECTORY [MMDEBSTRAP-FLAG...]: does nothing if the directory is there.
make_debian() (
    release=$1
    system=$2
    shift 2
    case $release in
    12) suite=bookworm ;;
    13) suite=trixie ;;
    *) die "unknown Debian release \"$release\": choose 12 or 13" ;;
    esac
    [ ! -d "$system" ] || exit 0
    install_packages "mmdebstrap command -v mmdebstrap"
    say "making a Debian $release system in $system"
    # It gets its name last, so that an interrupted attempt is never taken for a whole system.
    as_root rm -rf "$system.new"
    as_root mkdir -p "$system.new"
    as_root mmdebstrap --quiet --variant=apt --dpkgopt=force-unsafe-io "$@" "$suite" "$system.new" >&2
    as_root mv "$system.new" "$system"
)
