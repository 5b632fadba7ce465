#!/bin/sh
# Unpacks packages of any Debian suite into DIR/root, without their dependencies. Writes only under DIR.
set -eu

if [ $# -lt 3 ]; then
    echo "usage: debian-packages.sh DIR SUITE PACKAGE..." >&2
    exit 2
fi

die() {
    echo "debian-packages.sh: $*" >&2
    exit 1
}

[ "$(uname -m)" = x86_64 ] || die "only x86-64 is supported"

suite=$2
dir=$(realpath -m -- "$1")
shift 2
case $dir in
*[:\;\"]*) die "DIR must not contain a colon, a semicolon or a double quote" ;;
esac

# A second run replaces the first, so only ever clear a directory made here.
mkdir -p "$dir"
if [ -n "$(ls -A "$dir")" ] && [ ! -e "$dir/.debian-packages" ]; then
    die "$dir is not empty and was not made by this script"
fi
cd "$dir"
touch .debian-packages
rm -rf apt tmp root versions.txt
mkdir -p apt/lists/partial apt/empty tmp root
export TMPDIR="$dir/tmp"

# Prints the archive this machine takes Debian "main" from. Origin and label are
# known only after an "apt-get update"; before that, go by the release's name.
# shellcheck disable=SC2016 # apt expands $(REPO_URI) itself.
find_mirror() {
    # shellcheck source=/dev/null
    codename=$(. /etc/os-release && echo "$VERSION_CODENAME")
    targets="apt-get -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache= indextargets"
    {
        $targets --format '$(REPO_URI)' "Origin: Debian" "Label: Debian" "Component: main"
        for release in "$codename" stable oldstable; do
            $targets --no-release-info --format '$(REPO_URI)' "Release: $release" "Component: main"
        done
    } | sed -n 1p
}

mirror=$(find_mirror)
[ -n "$mirror" ] || die "no Debian archive in this machine's apt sources"

# Private apt state. The system's proxy settings still apply; its hooks do not.
keyring=/usr/share/keyrings/debian-archive-keyring.gpg
echo "deb [arch=amd64 signed-by=$keyring] $mirror $suite main" >apt/sources.list
touch apt/status
cat >apt/apt.conf <<CONF
Dir::Etc::sourcelist "$dir/apt/sources.list";
Dir::Etc::sourceparts "$dir/apt/empty";
Dir::Etc::preferences "$dir/apt/preferences";
Dir::Etc::preferencesparts "$dir/apt/empty";
Dir::State "$dir/apt";
Dir::State::lists "$dir/apt/lists";
Dir::State::status "$dir/apt/status";
Dir::Cache "$dir/apt";
APT::Sandbox::User "root";
Acquire::Languages "none";
#clear APT::Default-Release;
#clear APT::Update;
#clear Acquire::IndexTargets::deb::DEP-11;
CONF

echo "== downloading from $suite"
(
    cd apt
    apt-get -c apt.conf -qq --error-on=any update
    apt-get -c apt.conf -qq download "$@"
)
for deb in apt/*.deb; do
    dpkg-deb --extract "$deb" root
    dpkg-deb --show "$deb" >>versions.txt
done
rm -rf apt tmp
cat versions.txt
