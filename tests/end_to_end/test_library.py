"""The CMake package of common/: installed, moved, and used by projects outside the tree."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from programs import BIN, PATIENCE_SECONDS, ROOT, logarithm_line

BUILD = BIN.parent
CACHE = dict(re.findall(r"^(\w+):\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE))
CMAKE = CACHE["CMAKE_COMMAND"]
DEPENDENCIES = Path(CACHE["GMP_INCLUDE_DIR"]).parent


def call(*command, code=0):
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    assert done.returncode == code, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    work = tmp_path_factory.mktemp("library")
    call(CMAKE, "--install", BUILD, "--component", "library", "--prefix", work / "first")
    return (work / "first").rename(work / "moved here")


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """The tests share its build folder, so that CMake examines the compiler once."""
    return shutil.copytree(ROOT / "docs/example", tmp_path_factory.mktemp("user") / "example")


def configure(project, prefix, lines="", code=0):
    """Configures the example with `lines` added, on a machine that lacks what only our own build needs."""
    (project / "CMakeLists.txt").write_text((ROOT / "docs/example/CMakeLists.txt").read_text() + lines)
    options = [
        f"-G{CACHE['CMAKE_GENERATOR']}",
        f"-DCMAKE_CXX_COMPILER={CACHE['CMAKE_CXX_COMPILER']}",
        f"-DCMAKE_PREFIX_PATH={prefix};{DEPENDENCIES}",
        *(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ["CLI11", "nlohmann_json", "httplib", "tomlplusplus"]),
    ]
    return call(CMAKE, "-S", project, "-B", project / "build", *options, code=code)


def test_the_example_builds_and_finds_logarithms(example, prefix):
    configure(example, prefix)
    call(CMAKE, "--build", example / "build")
    rho = example / "build/rho"
    assert call(rho).stdout == logarithm_line("practice-39") + "\n"
    assert call(rho, "practice-21").stdout == logarithm_line("practice-21") + "\n"
    assert "no type-II normal basis" in call(rho, "ecc2k-95", code=2).stderr


def test_every_header_compiles_with_the_standard_library_and_gmp_alone(example, prefix):
    folder = prefix / "include/ecc2k"
    headers = {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}
    assert headers == {str(path.relative_to(ROOT)) for path in ROOT.glob("common/**/*.hpp")} - {
        "common/command_line.hpp"
    }
    # The toolchain has all libraries in one folder, so the compiler would find one that the package does not ask for.
    included = {name for header in headers for name in re.findall(r"#include <(.+)>", (folder / header).read_text())}
    assert {name for name in included if not re.fullmatch(r"\w+|\w+intrin\.h", name)} == {"gmpxx.h"}

    (example / "headers.cpp").write_text("".join(f'#include "{header}"\n' for header in sorted(headers)))
    lines = """
        add_library(headers OBJECT headers.cpp)
        target_link_libraries(headers PRIVATE ecc2k::common)
        set_target_properties(headers PROPERTIES NO_SYSTEM_FROM_IMPORTED ON)
        target_compile_options(headers PRIVATE -Werror=undef)
    """
    configure(example, prefix, lines)
    call(CMAKE, "--build", example / "build", "--target", "headers")


def test_it_can_be_found_twice_and_refuses_another_major_version(example, prefix):
    version = CACHE["CMAKE_PROJECT_VERSION"]
    lines = f'find_package(ecc2k {version} EXACT REQUIRED)\nmessage(STATUS "modules: [${{CMAKE_MODULE_PATH}}]")\n'
    assert "modules: []" in configure(example, prefix, lines).stdout
    assert f"version: {version}" in configure(example, prefix, "find_package(ecc2k 99 REQUIRED)\n", code=1).stderr


def test_it_names_no_path_of_this_machine(prefix):
    places = [ROOT, BUILD, prefix.parent, DEPENDENCIES / "include", DEPENDENCIES / "lib"]
    # Debugging information names the sources, as it should.
    has_debug_info = ".debug_info" in call(CACHE["CMAKE_READELF"], "-S", prefix / "lib/libecc2k_common.a").stdout
    for file in prefix.rglob("*"):
        if file.is_file() and not (has_debug_info and file.suffix == ".a"):
            assert [place for place in places if bytes(place) + b"/" in file.read_bytes()] == [], file
