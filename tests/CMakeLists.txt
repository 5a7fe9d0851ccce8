find_package(GTest REQUIRED)
include(GoogleTest)
# The tests exercise the optimised product, but optimising their own code would only slow the build.
add_compile_options(-O0)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support OBJECT ${support})
set_target_properties(test_support PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC rocecheck_core GTest::gmock)
set(program $<TARGET_FILE:rocecheck>)
if(CMAKE_CROSSCOMPILING_EMULATOR)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
  file(GENERATE OUTPUT emulated-rocecheck CONTENT "#!/bin/sh\nexec ${emulator} ${program} \"$@\"\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  set(program ${CMAKE_CURRENT_BINARY_DIR}/emulated-rocecheck)
endif()
set_source_files_properties(support/paths.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS
  "ROCECHECK_PROGRAM=\"${program}\";ROCECHECK_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
set_source_files_properties(support/memory_files.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -O2)
target_precompile_headers(test_support PRIVATE ${ROCECHECK_COMMON_HEADERS} <gmock/gmock.h>)

# One program holds every *_test.cpp, with the other files of their folders. A folder may add to the suite in a local.cmake.
file(GLOB_RECURSE test_files CONFIGURE_DEPENDS *_test.cpp)
list(TRANSFORM test_files REPLACE "[^/]+$" "*.cpp" OUTPUT_VARIABLE patterns)
list(REMOVE_DUPLICATES patterns)
file(GLOB test_files CONFIGURE_DEPENDS ${patterns})
add_library(test_cases OBJECT ${test_files})
rocecheck_compile_together(test_cases ${test_files})
target_link_libraries(test_cases PRIVATE test_support)
target_precompile_headers(test_cases REUSE_FROM test_support)
file(GLOB locals CONFIGURE_DEPENDS */local.cmake)
foreach(local IN LISTS locals)
  include(${local})
endforeach()

# The product comes first, so that the linker keeps its optimised copies of the library's templates.
add_executable(rocecheck_tests ${linked_first}
  $<TARGET_OBJECTS:rocecheck_core> $<TARGET_OBJECTS:test_support> $<TARGET_OBJECTS:test_cases>)
target_link_libraries(rocecheck_tests PRIVATE rocecheck_libraries GTest::gmock_main)
add_dependencies(rocecheck_tests rocecheck)
gtest_discover_tests(rocecheck_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS quick TIMEOUT 300)

# See support/evidence.h.
add_test(NAME evidence COMMAND rocecheck_tests --gtest_brief=1 --gtest_filter=-*Of512Nodes*)
set_tests_properties(evidence PROPERTIES LABELS slow TIMEOUT 1800 COST 1000 ENVIRONMENT ROCECHECK_EVIDENCE=1)
