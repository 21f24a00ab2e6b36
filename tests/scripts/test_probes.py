"""The profiler's machine code: probes leave no trace in production, and each stream runs what it is counted for."""

import os
import re
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from sass.binary import read_kernels
from sass.engines import Engine
from sass.trace import runs_per_step

ROOT = Path(__file__).parents[2]
LIBRARY = Path(os.environ["ECC2K_BIN"]).parent / "kernels/libecc2k_kernels.a"

START = r"probe_?\.start\([^()]*\)"
PROBES = [
    (rf"const auto \w*timer = {START};", ""),
    (r"\w*timer\.stop\(\w*\);", ""),
    (rf"{START}\.stop\(\);", ""),
    (rf"{START}\s*\.stop\(", "("),
]


def without_probes(engine, folder):
    for source in shutil.copytree(ROOT / "kernels" / engine, folder / "kernels" / engine).glob("*.cuh"):
        text = source.read_text()
        for pattern, replacement in PROBES:
            text = re.sub(pattern, replacement, text)
        assert not re.search(r"\.(start|stop)\(", text), source
        source.write_text(text)
    return folder


@pytest.mark.parametrize("engine", ["bitsliced", "hybrid"])
def test_production_code_is_the_same_with_the_probes_cut_out(build, engine, tmp_path):
    def walk_kernel(*options):
        options += ("-cubin", "--expt-relaxed-constexpr", f"-D{engine.upper()}")
        (kernel,) = read_kernels(build("production.cu", *options, architectures=(90,)))
        return kernel.registers, Counter(instruction.opcode for instruction in kernel.code.instructions)

    with ThreadPoolExecutor() as pool:
        shipped = pool.submit(walk_kernel)
        stripped = pool.submit(walk_kernel, f"-I{without_probes(engine, tmp_path)}")
    assert shipped.result() == stripped.result()


@pytest.fixture(scope="module")
def kernels():
    return list(
        read_kernels(LIBRARY, lambda name: name.endswith(("_stream", "walk_kernel<131>", "probed_kernel<131>")))
    )


def test_launch_bounds_are_read_for_each_kernel(kernels):
    assert {(kernel.name.endswith("_stream"), kernel.most_threads) for kernel in kernels} == {
        (True, 1024),
        (False, 384),
    }


def test_only_probed_kernels_read_the_clock(kernels):
    reads_clock = {
        (kernel.name.split("::")[-1], any("SR_CLOCK" in str(instruction) for instruction in kernel.code.instructions))
        for kernel in kernels
        if "_kernel" in kernel.name
    }
    assert reads_clock == {("walk_kernel<131>", False), ("probed_kernel<131>", True)}


def test_a_probe_stores_a_digest_before_it_stops_the_clock(kernels):
    """Or else it would not wait for loads. A stop is a reading of the clock with a tally's additions after it."""
    for kernel in (kernel for kernel in kernels if "probed" in kernel.name):
        events = [
            instruction
            for instruction in kernel.code.instructions
            if re.search("SR_CLOCK|STG|RED[G.]", str(instruction))
        ]
        trail = "".join("c" if "SR_CLOCK" in str(event) else "s" if event.opcode == "STG" else "r" for event in events)
        assert "scr" in trail
        assert not re.search("[^s]cr", trail), kernel


@pytest.mark.parametrize(("name", "opcode"), [("lop3", "LOP3"), ("clmad", "CLMAD"), ("shared", "LDS")])
def test_a_stream_is_its_instruction_and_little_else(kernels, name, opcode):
    streams = [kernel for kernel in kernels if kernel.name.endswith(f"::{name}_stream")]
    assert streams
    for kernel in streams:
        trip = Counter()
        for instruction, runs in runs_per_step(kernel, Engine(name, 1, few_and_many_steps=(1, 2))):
            trip[instruction.opcode] += runs
        assert trip.pop(opcode) == 512, kernel
        # A slow CLMAD is waited for with NOPs.
        assert trip.total() - trip["NOP"] <= 16, (kernel, trip)
