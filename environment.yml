# The pinned toolchain. scripts/toolchain installs it; see docs/building.md.
name: ecc2k
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Compilers and build tools. nvcc 13.3 refuses g++ 16; the old sysroot keeps binaries portable.
  - gxx_linux-64=14.4
  - sysroot_linux-64=2.28
  - cmake=4.4
  - ninja=1.13
  # Libraries
  - cli11=2.7
  - cpp-httplib=0.43
  - gmp=6.3
  - libpqxx=8.0
  - nlohmann_json=3.12
  - openssl=3.6
  - postgresql=18
  - spdlog=1.17
  - tomlplusplus=3.3
  # Tests
  - gtest=1.17  # rapidcheck is built against this one
  - libboost-devel=1.91
  - pari=2.17
  - pytest=9
  - rapidcheck=2023.4
  # Benchmarks
  - benchmark=1.9
  - ntl=11.6
  # Linters
  - clang-22=22.1  # for the built-in headers that clang-tidy needs
  - clang-tools=22.1
  - mypy=1.20
  - ruff=0.16
  - shellcheck=0.11
  # conda-forge's CUDA is too old for clmad, so it comes from NVIDIA's wheels.
  - python=3.13
  - pip
  - pip:
      - nvidia-cuda-cccl==13.3.3.4.1
      - nvidia-cuda-crt==13.3.73
      - nvidia-cuda-cuobjdump==13.3.73
      - nvidia-cuda-nvcc==13.3.73
      - nvidia-cuda-nvdisasm==13.3.73
      - nvidia-cuda-runtime==13.3.29
      - nvidia-nvtx==13.3.29
      - nvidia-nvvm==13.3.73
