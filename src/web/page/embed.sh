#!/bin/sh
# Prints the C source of embedded.h's table: embed.sh FILE...
set -eu

echo '#include "web/page/embedded.h"'
n=0
for file; do
    n=$((n + 1))
    bytes=$(od -An -v -tu1 "$file")
    echo "static const unsigned char file${n}[] = {"
    echo "$bytes" | sed 's/[0-9][0-9]*/&,/g'
    echo '};'
done

echo 'const EmbeddedFile embedded_files[] = {'
n=0
for file; do
    n=$((n + 1))
    echo "    {\"${file##*/}\", file$n, sizeof file$n},"
done
echo '    {0},'
echo '};'
