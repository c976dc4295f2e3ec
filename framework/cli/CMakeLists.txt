add_executable(perfgate
  bisect.cpp history.cpp plan.cpp request.cpp
  bless.cpp calibrate.cpp comment.cpp common_flags.cpp completion.cpp completion/bash.cpp
  completion/fish.cpp completion/zsh.cpp console.cpp descriptors_json.cpp diff.cpp doctor.cpp
  export.cpp init.cpp
  list.cpp main.cpp merge.cpp node.cpp profile.cpp publish.cpp run.cpp schema.cpp stats.cpp)
target_link_libraries(perfgate PRIVATE
  perfgate_doctor perfgate_export perfgate_forge perfgate_pipeline deps::cli11
  nlohmann_json::nlohmann_json)
target_compile_definitions(perfgate PRIVATE PERFGATE_VERSION="${PROJECT_VERSION}")
add_dependencies(perfgate perfgate-selftest perfgate-supervisor perfgate_osrt)
if(TARGET perfgate_probe)
  add_dependencies(perfgate perfgate_probe)
endif()
perfgate_sanitize(perfgate)
perfgate_ship(perfgate bin)

# Ships what `perfgate ARGN` prints as share/FILE.
function(perfgate_ship_output file)
  get_filename_component(folder "share/${file}" DIRECTORY)
  add_custom_command(TARGET perfgate POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND perfgate ${ARGN} > "share/${file}"
    WORKING_DIRECTORY "${PROJECT_BINARY_DIR}" VERBATIM)
  install(FILES "${PROJECT_BINARY_DIR}/share/${file}" DESTINATION "${folder}" COMPONENT runtime)
endfunction()

perfgate_ship_output(perfgate/suite.schema.json schema)
perfgate_ship_output(bash-completion/completions/perfgate completion bash)
perfgate_ship_output(fish/vendor_completions.d/perfgate.fish completion fish)
perfgate_ship_output(zsh/site-functions/_perfgate completion zsh)
# Under /usr, Debian's zsh looks only here.
perfgate_ship_output(zsh/vendor-completions/_perfgate completion zsh)
