EXTRA_DIST += tools/check-installs tools/lint tools/run tools/setup.sh tools/test
