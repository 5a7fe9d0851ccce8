add_test(NAME lab.real_ceph COMMAND ${CMAKE_CURRENT_LIST_DIR}/run WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME real_ceph.conf COMMAND ${CMAKE_CURRENT_LIST_DIR}/compare-conf)
add_test(NAME real_ceph.image COMMAND ${CMAKE_CURRENT_LIST_DIR}/check-image)
set_tests_properties(lab.real_ceph real_ceph.conf real_ceph.image PROPERTIES
  LABELS slow TIMEOUT 1800 ENVIRONMENT ROCECHECK=$<TARGET_FILE:rocecheck>)
set_tests_properties(lab.real_ceph PROPERTIES LABELS "slow;lab" RESOURCE_LOCK lab)
