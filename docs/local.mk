# Installed in the same shape, so that their links hold.
nobase_dist_doc_DATA = \
	COPYING \
	README.md \
	docs/adding-a-game.md \
	docs/architecture.md \
	docs/hosting.md \
	docs/images/page.png \
	docs/images/terminal.png \
	docs/performance.md \
	docs/running-a-course.md \
	docs/running-a-tournament.md \
	docs/storage-internals.md \
	docs/storage.md \
	docs/testing-your-lab-program.md \
	docs/writing-a-bot.md
