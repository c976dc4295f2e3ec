target_sources(perfgate_reporters
  PRIVATE flame_graph.cpp html.cpp markup.cpp plots.cpp step_plot.cpp timeline.cpp trend_plot.cpp)
target_link_libraries(perfgate_reporters PRIVATE perfgate_kernels)

# Sets NAME to the text of the files that follow, and NAME_hash to its SHA-256 in base 64, which is
# how a Content-Security-Policy names the only style or script that may act.
function(perfgate_embed name)
  set(text "")
  foreach(file IN LISTS ARGN)
    file(READ ${file} part)
    string(APPEND text "${part}")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})

  set(digits ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/)
  string(SHA256 hex "${text}")
  set(hash "")
  foreach(offset RANGE 0 63 3)
    string(SUBSTRING "${hex}00" ${offset} 3 twelve_bits)
    foreach(shift 6 0)
      math(EXPR index "(0x${twelve_bits} >> ${shift}) & 63")
      string(SUBSTRING ${digits} ${index} 1 digit)
      string(APPEND hash ${digit})
    endforeach()
  endforeach()
  string(SUBSTRING ${hash} 0 43 hash)
  set(${name} "${text}" PARENT_SCOPE)
  set(${name}_hash "${hash}=" PARENT_SCOPE)
endfunction()

perfgate_embed(style page.css)
perfgate_embed(script page.js flame_graph.js timeline.js)
configure_file(assets.hpp.in embedded/reporters/document/html/assets.hpp @ONLY)
target_include_directories(perfgate_reporters PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")
