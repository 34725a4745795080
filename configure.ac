AC_PREREQ([2.69])
AC_INIT([Noughts], [1.1.0], [], [noughts])
AC_CONFIG_SRCDIR([src/games/game.h])
AC_CONFIG_AUX_DIR([autotools])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_AWK
AC_PROG_SED
AC_PROG_MKDIR_P
AC_SUBST([ARFLAGS], [cr])

m4_ifndef([PKG_PROG_PKG_CONFIG],
          [m4_fatal([pkg-config is missing: install pkgconf, or use tools/run])])
PKG_PROG_PKG_CONFIG

dnl NEED_LIBRARY(VARIABLE, MODULES, DEBIAN-PACKAGE)
AC_DEFUN([NEED_LIBRARY],
         [PKG_CHECK_MODULES([$1], [$2], [],
                            [AC_MSG_ERROR([$2 is missing: install $3, or use tools/run])])])
NEED_LIBRARY([GLIB], [glib-2.0 >= 2.74 gio-unix-2.0], [libglib2.0-dev])
NEED_LIBRARY([JSON], [json-glib-1.0 >= 1.6], [libjson-glib-dev])
NEED_LIBRARY([SOUP], [libsoup-3.0 >= 3.2], [libsoup-3.0-dev])
NEED_LIBRARY([GNUTLS], [gnutls >= 3.7], [libgnutls28-dev])
NEED_LIBRARY([SQLITE], [sqlite3 >= 3.37], [libsqlite3-dev])
NEED_LIBRARY([CURSES], [ncursesw], [libncurses-dev])
NEED_LIBRARY([SYSTEMD], [libsystemd], [libsystemd-dev])
NEED_LIBRARY([CUNIT], [cunit], [libcunit1-dev])
dnl These two have no pkg-config file.
AC_CHECK_LIB([csv], [csv_parse], [AC_SUBST([CSV_LIBS], [-lcsv])],
             [AC_MSG_ERROR([libcsv is missing: install libcsv-dev, or use tools/run])])
AC_CHECK_LIB([wslay], [wslay_event_recv], [AC_SUBST([WSLAY_LIBS], [-lwslay])],
             [AC_MSG_ERROR([wslay is missing: install libwslay-dev, or use tools/run])])

dnl The system's Python comes first: it is the one that sees the distribution's modules.
AC_ARG_VAR([PYTHON], [Python 3, for the tests of whole programs])
AC_PATH_PROG([PYTHON], [python3], [python3], [/usr/bin:$PATH])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARNING_CFLAGS="-Wall -Wextra -Wno-unused-parameter -Wshadow -Wformat=2 -Wstrict-prototypes"
WARNING_CFLAGS="$WARNING_CFLAGS -Wmissing-prototypes -Wwrite-strings -Wvla"
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_ARG_ENABLE([sanitizers],
              [AS_HELP_STRING([--enable-sanitizers], [build with AddressSanitizer and UBSan])])
AS_IF([test "$enable_sanitizers" = yes],
      [SANITIZER_CFLAGS="-fsanitize=address,undefined -fno-sanitize-recover=all"])
AC_SUBST([SANITIZER_CFLAGS])

AC_ARG_WITH([systemdsystemunitdir],
            [AS_HELP_STRING([--with-systemdsystemunitdir=DIR],
                            [where the units go @<:@PREFIX/lib/systemd/system@:>@])],
            [], [with_systemdsystemunitdir='${prefix}/lib/systemd/system'])
AC_SUBST([systemdsystemunitdir], [$with_systemdsystemunitdir])

AC_DEFINE_UNQUOTED([EMBED_DIR], ["$srcdir"], [Where base/embed.h finds its files.])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
