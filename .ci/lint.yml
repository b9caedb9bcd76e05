# The linters. clang-tidy needs a recent version, and cuRAND's headers, to read CUDA files.
name: warpbook-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - actionlint
  - biome=2.4
  - clang-22
  - clang-format=22
  - clang-tools=22
  - cuda-version=13.0
  - libcublas-dev
  - libcurand-dev
  - libnpp-dev
  - mypy=2
  - pip
  - py-rattler  # For its types.
  - ruff=0.16
  - shellcheck
  - pip:
      - nvidia-nvtiff-cu13==0.8.0.82  # For the header that a peer includes.
