# The search must find PROGRAM's data race, and its token must bring it back in a new process.
function(expect_race token_variable)
  execute_process(COMMAND "${PROGRAM}" ${ARGN} OUTPUT_VARIABLE out ERROR_VARIABLE err)
  if(NOT err MATCHES "ThreadSanitizer: data race" OR
     NOT out MATCHES "no data race.*has 1 preemption.*\"(s1[-.0-9]+)\"")
    message(FATAL_ERROR "No data race with arguments '${ARGN}':\n${out}\n${err}")
  endif()
  set(${token_variable} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

expect_race(token)
expect_race(token "${token}")

# The schedule with no preemption has no race, so the token is what matters.
execute_process(COMMAND "${PROGRAM}" s1 COMMAND_ERROR_IS_FATAL ANY)
