set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug, or Quick for no optimisation and no symbols" FORCE)
endif()
# Most of the program runs once, so small code is fast code. CMakeLists.txt makes an exception of the hot loops.
set(CMAKE_CXX_FLAGS_RELEASE "-Os")

# Designated initialisers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
if(ROCECHECK_WERROR)
  add_compile_options(-Werror)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 raises these falsely inside std::string and std::optional (GCC bugs 105329 and 80635).
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
else()
  # Clang finds a deprecated call inside the std::stable_sort of libstdc++ 12.
  add_compile_options(-Wno-deprecated-declarations)
endif()
add_compile_definitions(_GLIBCXX_ASSERTIONS)

if(ROCECHECK_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    # Without the timestamp, ccache can keep a precompiled header.
    add_compile_options(-fsanitize-ignorelist=${CMAKE_CURRENT_LIST_DIR}/sanitizer-ignores.txt -gline-tables-only
                        "SHELL:-Xclang -fno-pch-timestamp")
  endif()
endif()

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With these, precompiled headers can be cached.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_INODECACHE=1
      CCACHE_DEPEND=1 CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()

set(ROCECHECK_COMMON_HEADERS <chrono> <functional> <set> <fmt/format.h> <rocecheck/check.h> <rocecheck/report.h>)

# Files that use the same types are compiled as one unit, so that their headers are parsed and their templates compiled
# once. A unit is named after its first folder, and needs up to 2.5 GB. All that use the JSON library form one more.
set(ROCECHECK_UNITS "src/(core|formats|report|cli|system)" "src/(node|image|workloads)" "src/(switch|generate)"
                    "src/(bench|watch|fleet|plan)" checks tests/checks tests)

function(rocecheck_compile_together target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE path)
    file(STRINGS ${source} uses_json REGEX "^#include .*(core/codec|core/json|nlohmann/json)")
    if(ROCECHECK_APART AND path MATCHES "${ROCECHECK_APART}")
      continue()
    elseif(uses_json AND path MATCHES "^src/")
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP json)
      continue()
    endif()
    foreach(folders IN LISTS ROCECHECK_UNITS)
      if(path MATCHES "^${folders}/")
        string(REGEX REPLACE "[|].*" "" unit ${folders})
        string(REGEX REPLACE "[/(]+" _ unit ${unit})
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
        break()
      endif()
    endforeach()
  endforeach()
endfunction()
