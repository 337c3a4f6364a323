find_package(GTest REQUIRED)

# The sanitizers cannot follow a fiber. Under them this is only compiled.
add_executable(fiber_tests fiber_test.cpp reduction_test.cpp retry_test.cpp)
target_link_libraries(fiber_tests PRIVATE GTest::gtest_main poolbook::fibers poolbook::races)
poolbook_compile_options(fiber_tests)
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_test(NAME fibers COMMAND fiber_tests --gtest_brief=1)
endif()
