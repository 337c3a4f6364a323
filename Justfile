# Everyday commands, over the presets in CMakePresets.json. `./bootstrap install ci` installs the
# compilers and libraries; `format` and `lint` also need ruff, mypy, actionlint and cargo.

# The environment that bootstrap makes, where it cannot use Debian's packages.
conda := justfile_directory() / "build/env"
export PATH := if path_exists(conda) == "true" { conda / "bin:" + env("PATH") } else { env("PATH") }
export CMAKE_PREFIX_PATH := if path_exists(conda) == "true" { conda } else { env("CMAKE_PREFIX_PATH", "") }

[private]
default:
    @{{ quote(just_executable()) }} --list --unsorted

# Build one preset: release, tsan, asan or gcc
build preset="release":
    cmake --preset {{ preset }} --fresh > /dev/null
    cmake --build --preset {{ preset }}

# Send one burst of tasks through each pool
demo: build
    build/release/bin/poolbook compare --core 2 --max 4 --queue 3 --tasks 8

# Run the tests under ThreadSanitizer; arguments go to ctest, as in `just test -R unit`
[positional-arguments]
test *arguments: (build "tsan")
    ctest --preset tsan "$@"

# Run the tests under AddressSanitizer and UndefinedBehaviorSanitizer
[positional-arguments]
asan *arguments: (build "asan")
    ctest --preset asan "$@"

# Build the library and the program with g++, and test the search's fibers
gcc: (build "gcc")
    ctest --preset gcc

# Time our pools and their peers; `--quick` runs one short round (needs a JDK, Maven and oneTBB)
[positional-arguments]
bench *arguments:
    cmake --preset release --fresh -D POOLBOOK_BUILD_BENCHMARKS=ON > /dev/null
    cmake --build --preset release
    proptests/benchmarks/bench.py "$@"

# Run the deep checks, on all cores, from a fresh seed or the one given
verify seed=`echo $(( $(od -An -N4 -tu4 /dev/urandom) % 1000000000 ))`: (build "tsan") (build "release") (build "gcc") asan
    @echo "Seed {{ seed }}. To repeat this run: just verify {{ seed }}"
    RC_PARAMS="seed={{ seed }} max_success=2000" ctest --preset tsan -L properties --parallel {{ num_cpus() }}
    build/gcc/bin/fiber_tests --gtest_filter='Reduction.*Generated*' --gtest_repeat=40 --gtest_random_seed=$(({{ seed }} % 99999 + 1)) --gtest_brief=1
    build/gcc/bin/fiber_tests --gtest_filter='Reduction.DISABLED*' --gtest_also_run_disabled_tests
    proptests/cli/race_table.py --deep --seed {{ seed }}
    POOLBOOK_EVERY_RACE=1 python3 -B -m unittest discover -s proptests/cli -p test_pictures.py -k page_of_a_race
    proptests/conformance/histories.py alarms go:jdk go:hardened serve:jdk serve:tomcat@11 serve:hardened --first-seed {{ seed }} --seconds 2
    proptests/cli/size_coverage.py --first-seed {{ seed }}
    proptests/spin/check.py
    proptests/mutants/run.py
    proptests/classroom/check deep
    proptests/setup/toolchains
    proptests/conformance/histories.py bugs --first-seed {{ seed }}

# Build and test with conda-forge's newest Clang and g++, and with libc++; or only with those named
[positional-arguments]
toolchains *arguments:
    proptests/setup/toolchains "$@"

# Compare each pool with the real Java class, for 100,000 steps or more (needs a JDK and Maven)
conformance: (build "tsan") (build "release")
    proptests/conformance/check

# Check the Go port, the Python adapter and the schema (needs Go; only Debian's Python has jsonschema)
ports: build
    PYTHONPATH=proptests/cli /usr/bin/python3 -B -m unittest discover -s proptests/conformance

# Test the assignments and their grader
classroom: build
    proptests/classroom/check

# Check that the tests notice small changes to the pools; give names to run only those
[positional-arguments]
mutants *arguments:
    proptests/mutants/run.py "$@"

# Rewrite the code, output and figures in the Markdown pages
refresh: build
    docs/tools/refresh.py

# Build the lab, and fetch Emscripten first if need be (2 GB)
lab:
    tutorials/lab/install
    tutorials/lab/build.py

# Build the site, with the lab only if that is built already: open build/docs/html/index.html
site: build
    docs/tools/install_mdbook
    docs/tools/site.py

# Build the lab and the site. If the lab cannot be built, its page says so
docs: && site
    -{{ quote(just_executable()) }} lab

# Test the site and the step-through pages in Chromium and Firefox; arguments go to unittest
[positional-arguments]
browser *arguments: docs
    proptests/site/check "$@"

# Measure the lab's size, start-up and steps in Chromium
bench-lab: (browser "-k" "version_1")
    PYTHONPATH=proptests/cli:proptests/site build/browser/bin/python -B proptests/lab/bench.py

# Take the README's picture of the lab again
lab-picture: (browser "-k" "version_1")
    build/browser/bin/python -B docs/tools/lab_picture.py

# Rewrite the C++, Python and Rust files in the project's style
format:
    .ci/lint reformat

# Run every static check
lint:
    .ci/lint

# Make an archive of the program, the headers and the libraries in build/release
package: build
    cpack --preset release

# Delete everything that was built
clean:
    rm -rf build
