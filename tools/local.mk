EXTRA_DIST += tools/check-installs tools/run tools/setup.sh tools/test
