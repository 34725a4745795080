#!/bin/sh
# Plays the first legal move, in any game. Try it:
#     noughts-bot --strategy 'exec:sh first.sh'
# A turn looks like this, and other lines need no answer:
#     turn match=1 ply=2 position=O...X.... legal=2,3,4,6,7,8,9 time=1000

while read -r word fields; do
    if [ "$word" = turn ]; then
        legal=${fields#*legal=}
        echo "${legal%%[, ]*}"
    fi
done
