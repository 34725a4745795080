# Every test prints TAP. A *.test is a CUnit suite; a *.py runs the real programs.
# To run some: make check TESTS=tests/games/rules.test

TEST_EXTENSIONS = .test .py
TAP_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/autotools/tap-driver.sh
TEST_LOG_DRIVER = $(TAP_DRIVER)
PY_LOG_DRIVER = $(TAP_DRIVER)
PY_LOG_COMPILER = $(PYTHON) -B $(top_srcdir)/tests/support/tap.py
AM_TESTS_ENVIRONMENT = export G_DEBUG=fatal-warnings G_SLICE=always-malloc \
	NOUGHTS_SOURCE_DIR='$(abs_top_srcdir)' NOUGHTS_BUILD_DIR='$(abs_top_builddir)' CC='$(CC)';

unit_tests =
program_tests =
check_PROGRAMS += $(unit_tests)
TESTS = $(program_tests) $(unit_tests)
EXTRA_DIST += $(program_tests) tests/support/tap.py tests/support/harness.py tests/support/state.py \
	tests/support/guides.py

check_LIBRARIES += tests/libsupport.a
tests_libsupport_a_SOURCES = tests/support/check.c tests/support/check.h

# A suite's LDADD is this, then the link variable of the layer that it tests.
CHECK_LINK = tests/libsupport.a $(CUNIT_LIBS)

include tests/base/local.mk
include tests/games/local.mk
include tests/ai/local.mk
include tests/tournament/local.mk
include tests/proto/local.mk
include tests/lab/local.mk
include tests/net/local.mk
include tests/store/local.mk
include tests/web/local.mk
include tests/daemon/local.mk
include tests/client/local.mk
include tests/tui/local.mk
include tests/bots/local.mk
include tests/arena/local.mk
include tests/check/local.mk
include tests/ctl/local.mk
include tests/soak/local.mk
include tests/project/local.mk
include tools/fuzzers/local.mk
