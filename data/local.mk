pkgsysconfdir = $(sysconfdir)/$(PACKAGE)
completionsdir = $(datadir)/bash-completion/completions
program_names = $(bin_PROGRAMS:bin/%=%)

dist_systemdsystemunit_DATA = data/noughtsd.socket data/noughtsd-http.socket
systemdsystemunit_DATA = data/noughtsd.service
dist_doc_DATA += data/noughtsd.conf
noinst_DATA = data/completion.bash
EXTRA_DIST += data/completion.bash.in data/noughtsd.service.in
CLEANFILES += data/completion.bash data/noughtsd.service

data/noughtsd.service: data/noughtsd.service.in Makefile
	$(AM_V_GEN)$(MKDIR_P) data && $(SED) -e 's|@bindir[@]|$(bindir)|g' \
		-e 's|@pkgsysconfdir[@]|$(pkgsysconfdir)|g' $(srcdir)/data/noughtsd.service.in >$@

data/completion.bash: data/completion.bash.in Makefile
	$(AM_V_GEN)$(MKDIR_P) data && $(SED) -e 's|@games[@]|$(game_names)|' \
		-e 's|@programs[@]|$(program_names)|' $(srcdir)/data/completion.bash.in >$@

installed_config = $(DESTDIR)$(pkgsysconfdir)/noughtsd.conf

# The operator's own config survives both an upgrade and an uninstall.
# Bash looks for a program's completion under that program's name.
install-data-local: data/completion.bash
	$(MKDIR_P) "$(DESTDIR)$(pkgsysconfdir)" "$(DESTDIR)$(completionsdir)"
	test -e "$(installed_config)" || $(INSTALL_DATA) $(srcdir)/data/noughtsd.conf "$(installed_config)"
	for name in $(program_names); do \
		$(INSTALL_DATA) data/completion.bash "$(DESTDIR)$(completionsdir)/$$name" || exit; \
	done

uninstall-local:
	! cmp -s $(srcdir)/data/noughtsd.conf "$(installed_config)" || rm -f "$(installed_config)"
	for name in $(program_names); do rm -f "$(DESTDIR)$(completionsdir)/$$name"; done

EXTRA_DIST += debian/changelog debian/control debian/copyright debian/rules \
	debian/source/format debian/source/options
