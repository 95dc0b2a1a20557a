# The everyday commands. Each installs the Debian packages that it lacks; CMake does the building.

JOBS ?= $(shell nproc)
PREFIX ?= /usr/local

.PHONY: all demo install uninstall package test lint format reference sanitize bench clean configure
.NOTPARALLEL:

all: configure
	cmake --build --preset default -j $(JOBS) --target programs

demo: all
	@PATH="$(CURDIR)/build/bin:$$PATH" examples/ring/demo.sh build/demo

# Some shells leave the ~ of PREFIX=~/.local as it is.
install: all
	cmake --install build --strip --prefix "$(patsubst ~/%,$(HOME)/%,$(PREFIX))"
	@cp build/install_manifest.txt build/installed.txt

# Removes what the last `make install` put in place.
uninstall:
	xargs -d '\n' rm -f -- <build/installed.txt

# Writes build/tacit_VERSION_ARCHITECTURE.deb.
package: all
	@scripts/install-packages.sh package
	cd build && cpack

# `make test ONLY=unit` runs the tests whose names match.
test: configure
	@scripts/install-packages.sh test
	cmake --build --preset default -j $(JOBS)
	ctest --preset default -j $(JOBS) $(if $(ONLY),-R '$(ONLY)')

# `make lint ONLY=src/model` looks at the files under the folders named.
lint: configure
	@scripts/install-packages.sh lint
	python3 scripts/lint.py -j $(JOBS) $(ONLY)

format:
	@scripts/install-packages.sh lint
	python3 scripts/lint.py --reformat $(ONLY)

reference: all
	build/bin/tacit manual --as markdown -o docs/commands.md

sanitize:
	@scripts/install-packages.sh test
	CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) cmake --workflow --preset asan
	CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) cmake --workflow --preset tsan

# `make bench ONLY=overhead` runs the benchmarks named.
bench: all
	@scripts/install-packages.sh bench
	python3 -m bench run $(ONLY)

clean:
	rm -rf build build-asan build-tsan

configure:
	@scripts/install-packages.sh
	@test -f build/build.ninja || cmake --preset default
