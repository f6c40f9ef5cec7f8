ltowatch_folder(bisect USES results PkgConfig::GIT2)

if(BUILD_TESTING)
  file(GLOB simulation_sources CONFIGURE_DEPENDS bench/simulation/*.c)
  add_executable(simulation ${simulation_sources})
  target_link_libraries(simulation PRIVATE bisect)
  set_target_properties(simulation PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()
