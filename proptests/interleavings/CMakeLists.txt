file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX hidden_data_race)
add_executable(interleavings ${sources})
target_link_libraries(interleavings PRIVATE poolbook::races property_support)
poolbook_compile_options(interleavings)

add_test(NAME interleavings COMMAND interleavings --gtest_filter=-Generated* --gtest_brief=1)
add_test(NAME properties.Generated COMMAND interleavings --gtest_filter=Generated*)
set_tests_properties(properties.Generated PROPERTIES LABELS properties TIMEOUT 3600)

add_executable(hidden_data_race hidden_data_race.cpp)
target_link_libraries(hidden_data_race PRIVATE poolbook::scheduler)
poolbook_compile_options(hidden_data_race)
if(CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
  add_test(NAME interleavings.data_race COMMAND "${CMAKE_COMMAND}"
    -D PROGRAM=$<TARGET_FILE:hidden_data_race> -P "${CMAKE_CURRENT_SOURCE_DIR}/find_and_replay.cmake")
endif()
