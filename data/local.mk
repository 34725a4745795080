pkgsysconfdir = $(sysconfdir)/$(PACKAGE)

dist_systemdsystemunit_DATA = data/noughtsd.socket data/noughtsd-http.socket
systemdsystemunit_DATA = data/noughtsd.service
dist_doc_DATA += data/noughtsd.conf
EXTRA_DIST += data/noughtsd.service.in
CLEANFILES += data/noughtsd.service

data/noughtsd.service: data/noughtsd.service.in Makefile
	$(AM_V_GEN)$(MKDIR_P) data && $(SED) -e 's|@bindir[@]|$(bindir)|g' \
		-e 's|@pkgsysconfdir[@]|$(pkgsysconfdir)|g' $(srcdir)/data/noughtsd.service.in >$@

# The operator's own config survives both an upgrade and an uninstall.
installed_config = $(DESTDIR)$(pkgsysconfdir)/noughtsd.conf

install-data-local:
	$(MKDIR_P) "$(DESTDIR)$(pkgsysconfdir)"
	test -e "$(installed_config)" || $(INSTALL_DATA) $(srcdir)/data/noughtsd.conf "$(installed_config)"

uninstall-local:
	! cmp -s $(srcdir)/data/noughtsd.conf "$(installed_config)" || rm -f "$(installed_config)"
