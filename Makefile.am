# One non-recursive build. Each folder lists its own files in local.mk.

AM_CPPFLAGS = -D_GNU_SOURCE -include config.h -I$(srcdir)/src -I$(srcdir) -I$(builddir)/src \
	$(GLIB_CFLAGS) $(JSON_CFLAGS) $(SOUP_CFLAGS) $(SQLITE_CFLAGS) $(CURSES_CFLAGS) \
	$(GNUTLS_CFLAGS) $(SYSTEMD_CFLAGS) $(CUNIT_CFLAGS)
AM_CFLAGS = -std=gnu11 -pthread $(WARNING_CFLAGS) $(SANITIZER_CFLAGS)
AM_LDFLAGS = -Wl,--as-needed

bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
noinst_LIBRARIES =
check_LIBRARIES =
dist_man_MANS =
dist_doc_DATA =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = autogen.sh

# Make's own rules would try to build a folder of test data from the .c file of the same name.
%: %.c
%: %.o

# What a program links in order to use a layer: that layer, and those it stands on.
BASE_LINK = src/libbase.a $(CSV_LIBS) $(JSON_LIBS) $(GLIB_LIBS) -lm
MODEL_LINK = src/libmodel.a src/libgames.a $(BASE_LINK)
CORE_LINK = src/libcore.a src/libtournament.a src/libai.a $(MODEL_LINK)
PROTO_LINK = src/libproto.a $(CORE_LINK)
NET_LINK = src/libnet.a $(PROTO_LINK) $(GNUTLS_LIBS) $(WSLAY_LIBS)
STORE_LINK = src/libstore.a $(NET_LINK) $(SQLITE_LIBS)
WEB_LINK = src/libweb.a $(STORE_LINK) $(SOUP_LIBS)
SERVER_LINK = src/libserver.a $(WEB_LINK)
CLIENT_LINK = src/libclient.a $(NET_LINK)

include src/base/local.mk
include src/games/local.mk
include src/model/local.mk
include src/ai/local.mk
include src/ai/connect4/local.mk
include src/ai/gomoku/local.mk
include src/ai/ultimate/local.mk
include src/tournament/local.mk
include src/core/local.mk
include src/proto/local.mk
include src/proto/lab/local.mk
include src/net/local.mk
include src/store/local.mk
include src/web/local.mk
include src/web/http/local.mk
include src/web/live/local.mk
include src/web/page/local.mk
include src/web/routes/local.mk
include src/server/local.mk
include src/daemon/local.mk
include src/client/local.mk
include src/tui/local.mk
include bots/local.mk
include tools/local.mk
include tools/check/local.mk
include tools/ctl/local.mk
include tools/soak/local.mk
include tools/bench/local.mk
include tools/train/ultimate/local.mk
include tools/train/connect4/local.mk
include tools/train/gomoku/local.mk
include data/local.mk
include docs/local.mk
include tests/local.mk
