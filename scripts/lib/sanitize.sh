# shellcheck shell=bash
# The build under ASan and UBSan of .ci/run and scripts/fuzz.
export BUILD_DIR=build/sanitize
export CMAKE_FLAGS="-DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_BUILD_TYPE=Quick -DROCECHECK_SANITIZE=ON -DROCECHECK_STATIC=OFF -DBUILD_TESTING=ON"
