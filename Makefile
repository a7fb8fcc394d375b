# Short names for CMake's commands. `make` and `make clean` install nothing.

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CONFIGURE = cmake -S . -B build --log-level=WARNING -DBELL_BUILD_WASM=ON $(CMAKE_FLAGS)
BUILD = MAKEFLAGS=--no-print-directory cmake --build build --parallel $(JOBS)

# A Mac lacks the tools of some tests, and those of the npm package, so there they are left out.
ifeq ($(shell uname),Darwin)
REQUIRE_ALL = OFF
TESTS = test-native
else
REQUIRE_ALL = ON
TESTS = test-native test-web
endif

.PHONY: all check generate web windows dist playground bench-web demo game clean
.PHONY: test test-native test-web test-emscripten test-arm test-macos test-windows test-dist
.NOTPARALLEL:

all:
	$(CONFIGURE) -DBELL_REQUIRE_ALL=OFF
	$(BUILD)

# Builds, tests and lints what has changed. .ci/run does so for everything.
check:
	@scripts/check.sh

# Rewrites the schema, the reference and the other files that are made from the headers and the tables of options.
generate:
	@scripts/generate.sh

test: $(TESTS)

test-native:
	scripts/install.sh build tests
	$(CONFIGURE) -DBELL_REQUIRE_ALL=$(REQUIRE_ALL)
	$(BUILD)
	ctest --test-dir build --parallel $(JOBS) --output-on-failure --no-tests=error

node_modules: package-lock.json
	@printf 'v18.19\n%s\n' "$$(node --version)" | sort -CV || \
		{ echo "The web package's tools need Node.js 18.19 or later, and this is $$(node --version)." >&2; exit 1; }
	npm ci --no-audit --no-fund
	touch $@

# The npm package, in web/dist.
web:
	scripts/install.sh web
	$(MAKE) node_modules
	$(CONFIGURE)
	$(BUILD) --target wasm_scalar wasm_simd128 wasm_decoders
	node web/tools/build.js build/wasm

test-web: web
	scripts/install.sh build browser engines
	$(CONFIGURE)
	$(BUILD) --target bellcote_command
	scripts/test_web.sh

# bellcote.dll, the static library and bellcote.exe, in build/windows.
windows:
	scripts/install.sh mingw
	cmake -S . -B build/windows --log-level=NOTICE -DCMAKE_TOOLCHAIN_FILE="$(CURDIR)/cmake/mingw64.cmake" \
		-DBELL_FROM_SOURCE=ALL -DBELL_DOWNLOADS="$(CURDIR)/build/downloads" -DBELL_REQUIRE_ALL=ON \
		-DBELL_BUILD_PROGRAMS=OFF -DBELL_BUILD_COMMAND=ON $(CMAKE_FLAGS)
	MAKEFLAGS=--no-print-directory cmake --build build/windows --parallel $(JOBS)

# The downloads, in build/dist.
dist: windows web
	scripts/install.sh build dist
	scripts/dist.sh

test-dist: dist
	scripts/install.sh tests windows unpacked
	scripts/check_dist.sh

# Builds the example game with the Emscripten that is on the PATH, in build/emscripten, and hears it in Chromium.
test-emscripten:
	scripts/install.sh emscripten browser
	$(MAKE) node_modules
	scripts/test_emscripten.sh $(CMAKE_FLAGS)

test-arm:
	scripts/install.sh arm
	scripts/test_arm.sh

test-macos:
	scripts/install.sh macos
	scripts/test_macos.sh

test-windows:
	scripts/install.sh windows
	scripts/test_windows.sh

playground: web
	node web/playground/serve.js $(PORT)

bench-web: web
	scripts/install.sh browser
	node web/bench/run.js $(BENCH_FLAGS)

demo:
	@scripts/install.sh build || echo "Building without them."
	@$(CONFIGURE) -DBELL_REQUIRE_ALL=OFF
	@$(BUILD) --target bellcote_command
	build/bellcote render examples/demo.json -o build/demo.wav
	@build/bellcote play build/demo.wav || echo "The demo was not played, but it is in build/demo.wav."

game:
	@scripts/install.sh build game
	@$(CONFIGURE) -DBELL_REQUIRE_ALL=OFF
	@$(BUILD) --target game
	build/game

clean:
	rm -rf build dist web/dist web/src/generated
