EXTRA_DIST += tools/run tools/setup.sh tools/test
