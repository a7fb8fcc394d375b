# Short names for CMake's commands. Only `make test` and `make demo` install anything.

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CONFIGURE = cmake -S . -B build --log-level=WARNING -DBELL_BUILD_WASM=ON $(CMAKE_FLAGS)
BUILD = MAKEFLAGS=--no-print-directory cmake --build build --parallel $(JOBS)

.PHONY: all test demo clean
.NOTPARALLEL:

all:
	$(CONFIGURE) -DBELL_REQUIRE_ALL=OFF
	$(BUILD)

test:
	scripts/install.sh build tests
	$(CONFIGURE) -DBELL_REQUIRE_ALL=ON
	$(BUILD)
	ctest --test-dir build --parallel $(JOBS) --output-on-failure --no-tests=error

demo:
	@scripts/install.sh build || echo "Building without them."
	@$(CONFIGURE) -DBELL_REQUIRE_ALL=OFF
	@$(BUILD) --target bellcote_command
	build/bellcote render examples/demo.json -o build/demo.wav
	@build/bellcote play build/demo.wav || echo "The demo was not played, but it is in build/demo.wav."

clean:
	rm -rf build
