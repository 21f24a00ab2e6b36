# The page's files become string literals. They are written while configuring, and again whenever one of them changes.
set(page_literals "")
foreach(name chart.js format.js icon.svg index.html page.css page.js view.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/page/${name})
  file(READ ${CMAKE_CURRENT_LIST_DIR}/page/${name} text)
  string(APPEND page_literals "{\"${name}\", R\"page_file(${text})page_file\"},\n")
endforeach()
configure_file(watch/page_files.cpp.in watch/page_files.cpp @ONLY)
# scripts/lint would read every file of its unit alone.
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/watch/page_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

target_sources(ecc2k_server PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR}/watch/page_files.cpp
  watch/concerns.cpp
  watch/fleet.cpp
  watch/forecast.cpp
  watch/history.cpp
  watch/json.cpp
  watch/metrics.cpp
  watch/overview.cpp
  watch/page.cpp
  watch/planner.cpp
  watch/reporter.cpp
  watch/status.cpp
  watch/summary.cpp
  watch/watch.cpp)
target_sources(ecc2k-server PRIVATE watch/watch_arguments.cpp)
