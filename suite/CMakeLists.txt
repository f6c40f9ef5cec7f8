ltowatch_folder(suite EXCEPT "^(cli/main|build/compile_wrapper|process/guard[a-z_]*)\\.c$" USES bisect corpora results supc++)

ltowatch_embed(suite bundle_script ${CMAKE_CURRENT_SOURCE_DIR}/explain/rerun.sh)

# Each file cli/commands/NAME.c defines `const Command NAME_command`.
file(GLOB commands CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cli/commands cli/commands/*.c)
list(TRANSFORM commands REPLACE "(.*)\\.c" "COMMAND(\\1)")
list(JOIN commands "\n" commands)
file(CONFIGURE OUTPUT commands.inc CONTENT "${commands}\n")
target_include_directories(suite PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# Never sanitized: a measured program starts with the guard's resident size as its peak.
file(GLOB guard_sources CONFIGURE_DEPENDS process/guard*.c)
add_executable(ltowatch-guard ${guard_sources})
set_target_properties(ltowatch-guard PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
add_dependencies(suite ltowatch-guard)

# It runs once for each compiled file, so it links only GLib.
add_executable(ltowatch-compile build/compile_wrapper.c build/depfile.c)
target_link_libraries(ltowatch-compile PRIVATE results)
target_link_options(ltowatch-compile PRIVATE LINKER:--as-needed)
set_target_properties(ltowatch-compile PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
add_dependencies(suite ltowatch-compile)

add_executable(ltowatch cli/main.c)
target_link_libraries(ltowatch PRIVATE suite)
set_target_properties(ltowatch PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

install(TARGETS ltowatch DESTINATION bin)
install(TARGETS ltowatch-guard ltowatch-compile DESTINATION libexec)

# The man page and the completion come from the program's own tables.
set(man_page ${PROJECT_BINARY_DIR}/ltowatch.1)
set(completion ${PROJECT_BINARY_DIR}/ltowatch.bash)
add_custom_command(TARGET ltowatch POST_BUILD BYPRODUCTS ${man_page} ${completion} VERBATIM
                   COMMAND ltowatch --man-page > ${man_page}
                   COMMAND ltowatch --bash-completion > ${completion})
install(FILES ${man_page} DESTINATION share/man/man1)
install(FILES ${completion} DESTINATION share/bash-completion/completions RENAME ltowatch)

# The longest tests start first, so that no core is idle at the end.
if(BUILD_TESTING)
  set_tests_properties(suite/test_nightly suite/test_bisect_histories suite/test_slurm
                       PROPERTIES COST 100)
endif()
