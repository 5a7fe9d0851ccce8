cmake_minimum_required(VERSION 3.22)
project(rocecheck VERSION 0.2.0 LANGUAGES CXX)

option(BUILD_TESTING "Build the tests too" OFF)
option(ROCECHECK_WERROR "Treat warnings as errors" OFF)
option(ROCECHECK_STATIC "Link libraries in, and offer the fully static program" OFF)
option(ROCECHECK_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
set(ROCECHECK_APART "" CACHE STRING "A regular expression for the files to compile one by one, while you edit them")

include(cmake/Compiler.cmake)
include(cmake/Libraries.cmake)
include(cmake/Embed.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp checks/*.cpp)
list(FILTER sources EXCLUDE REGEX "/src/(cli/main|system/static/.*)\\.cpp$")
rocecheck_embed(profiles embedded_profiles)

# An object library, because a static archive would drop the files that only register themselves.
add_library(rocecheck_core OBJECT ${sources} ${embedded_profiles})
target_include_directories(rocecheck_core PUBLIC include src .)
target_link_libraries(rocecheck_core PUBLIC rocecheck_libraries)
target_precompile_headers(rocecheck_core PRIVATE ${ROCECHECK_COMMON_HEADERS})
rocecheck_compile_together(rocecheck_core ${sources})
set_source_files_properties(src/core/version.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS ROCECHECK_VERSION="${PROJECT_VERSION}")

# The static program has another loader, and the loops that move data need speed.
set_source_files_properties(src/system/loader.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
file(GLOB hot_loops src/bench/*_loop.cpp src/bench/buffer.cpp src/bench/histogram.cpp)
set_source_files_properties(${hot_loops} PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<CONFIG:Release>:-O2> SKIP_PRECOMPILE_HEADERS ON)

add_executable(rocecheck src/cli/main.cpp)
target_link_libraries(rocecheck PRIVATE rocecheck_core)
if(ROCECHECK_STATIC)
  include(cmake/Static.cmake)
endif()

include(cmake/Install.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
