EXTRA_DIST += tools/check-installs tools/lint tools/on-debian-13 tools/run tools/setup.sh \
	tools/test
