"""Finds our kernels in a library, program, object or cubin, with cuobjdump and nvdisasm."""

import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from sass.errors import InputError
from sass.listing import Code, parse_listing

_LIBRARY_NAMESPACES = ("cub::", "thrust::")
_RESOURCES = re.compile(r"Function (\S+):\s+REG:(\d+) STACK:(\d+) SHARED:\d+ LOCAL:(\d+)")
_PARAMETER_BANK = re.compile(r"index@\(\.nv\.constant0\.(\S+)\)\s+\S+\s+\.short\s+(0x[0-9a-f]+)")
_LAUNCH_BOUND = re.compile(
    r"\.section\s+\.nv\.info\.([^,]+),(?:(?!\.section\s).)*?MAX_THREADS.*?\.word\s+(0x\w+)", re.DOTALL
)


@dataclass(frozen=True)
class Kernel:
    name: str  # "ecc2k::hybrid::walk_kernel<131>"
    arch: str  # "sm_90"
    code: Code
    registers: int
    spill_bytes: int  # all of a thread's local memory, spilled or declared
    first_parameter: int | None  # its offset in constant bank 0
    most_threads: int | None = None  # in a block, from its launch bounds

    def __str__(self) -> str:
        return f"{self.name} on {self.arch}"


def read_kernels(path: Path, wanted: Callable[[str], bool] = lambda name: True) -> Iterator[Kernel]:
    """The kernels with a wanted name, oldest architecture first. CUB's and Thrust's are left out."""
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        _run("cuobjdump", "--extract-elf", "all", path.resolve(), folder=folder)
        cubins = sorted(Path(folder).iterdir(), key=lambda cubin: (_sm_version(cubin), cubin))
        if not cubins:
            raise InputError(f"{path} holds no SASS; is ECC2K_CUDA_ARCHITECTURES empty?")
        for kernels in pool.map(lambda cubin: _read_cubin(cubin, wanted), cubins):
            yield from kernels


def read_ptx(path: Path) -> str:
    """The embedded PTX, of which a cubin has none."""
    return _run("cuobjdump", "--dump-ptx", path.resolve())


def demangle(symbol: str) -> str:
    """A kernel's qualified name and leading integer template arguments; anonymous namespaces are dropped."""
    prefix = re.match(r"_ZN?L?", symbol)
    if not prefix:
        return symbol
    names, rest = [], symbol[prefix.end() :]
    while length := re.match(r"L?(\d+)", rest):
        end = length.end() + int(length[1])
        names.append(rest[length.end() : end])
        rest = rest[end:]
        if "N" not in prefix[0]:
            break
    name = "::".join(name for name in names if not name.startswith(("_GLOBAL__N", "_INTERNAL_")))
    if arguments := re.match(r"I(L[a-z]\d+E)+", rest):
        name += "<" + ", ".join(re.findall(r"\d+", arguments[0])) + ">"
    return name


def _read_cubin(cubin: Path, wanted: Callable[[str], bool]) -> list[Kernel]:
    resources = {
        symbol: (int(registers), int(stack) + int(local))
        for symbol, registers, stack, local in _RESOURCES.findall(_run("cuobjdump", "--dump-resource-usage", cubin))
        if not demangle(symbol).startswith(_LIBRARY_NAMESPACES) and wanted(demangle(symbol))
    }
    if not resources:
        return []
    listing = _run("nvdisasm", cubin)
    code = parse_listing(listing)
    parameters = {symbol: int(offset, 16) for symbol, offset in _PARAMETER_BANK.findall(listing)}
    bounds = {symbol: int(threads, 16) for symbol, threads in _LAUNCH_BOUND.findall(listing)}
    arch = f"sm_{_sm_version(cubin)}"
    return [
        Kernel(demangle(symbol), arch, code[symbol], registers, spill_bytes, parameters.get(symbol), bounds.get(symbol))
        for symbol, (registers, spill_bytes) in sorted(resources.items())
    ]


def _sm_version(cubin: Path) -> int:
    """cuobjdump names what it extracts `NAME.sm_90.cubin`."""
    return int(re.sub(r"\D", "", cubin.suffixes[-2]))


def _run(*command: str | Path, folder: str | None = None) -> str:
    try:
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    except FileNotFoundError:
        raise InputError(f"{command[0]} is not on the PATH; scripts/toolchain installs it") from None
    if result.returncode:
        raise InputError(" ".join(result.stderr.split()) or f"{command[0]} failed on {command[-1]}")
    return result.stdout
