file(GLOB suites CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/suites/*.sh)
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  add_test(NAME lab.${name} COMMAND ${CMAKE_CURRENT_LIST_DIR}/suite ${suite} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(lab.${name} PROPERTIES
    LABELS "slow;lab" RESOURCE_LOCK lab TIMEOUT 1800 ENVIRONMENT ROCECHECK=$<TARGET_FILE:rocecheck>)
endforeach()
