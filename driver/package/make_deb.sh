#!/bin/sh
# Usage: make_deb.sh FOLDER VERSION. Packs FOLDER/debian/nvopencc, and leaves the package beside
# FOLDER.
set -eu
umask 022
cd "$1"
root=debian/nvopencc
architecture=$(dpkg --print-architecture)

find $root -type f \( -perm -u+x -o -name '*.so*' \) >binaries
xargs strip --strip-unneeded <binaries
gzip -9n $root/usr/share/man/man1/*.1

mkdir $root/DEBIAN
# dpkg-shlibdeps insists on a source package's control file, but reads nothing of it.
touch debian/control
while read -r file; do
    if readelf -d "$file" | grep -q NEEDED; then echo "$file"; fi
done <binaries >dynamic
libraries=$(xargs dpkg-shlibdeps --warnings=0 -O <dynamic | sed 's/^shlibs:Depends=//')

cat >$root/DEBIAN/control <<CONTROL
Package: nvopencc
Version: $2
Architecture: $architecture
Maintainer: The nvopencc project <nvopencc@localhost>
Section: devel
Priority: optional
Installed-Size: $(du -sk $root/usr | cut -f1)
Depends: $libraries, cpp, libc6-dev
Suggests: clang-22
Description: open optimizing compiler from CUDA device code to PTX
 nvopencc compiles CUDA C by itself, and CUDA C++ behind nvcc's front end.
 The package also holds ptxsim, which runs PTX on the CPU, and the tools
 that read and write WHIRL.
CONTROL
package=nvopencc_$2_$architecture.deb
dpkg-deb --root-owner-group -Zgzip --build $root "../$package" >/dev/null
echo "Built $(dirname "$1")/$package"
