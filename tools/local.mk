EXTRA_DIST += tools/check-installs tools/lint tools/on-debian tools/run tools/setup.sh \
	tools/test tools/debian.sh tools/check-systemd tools/check-threads tests/daemon/under-systemd.sh
