add_executable(rpc_tests rpc_test.cpp)
target_link_libraries(rpc_tests PRIVATE poolbook_rpc GTest::gtest_main)
poolbook_compile_options(rpc_tests)
add_test(NAME rpc COMMAND rpc_tests --gtest_brief=1)
