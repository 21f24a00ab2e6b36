# What `cmake --install` installs and CPack packs: the components `client` and `server`. See docs/installing.md.
# The component `library` is installed only when it is asked for, and never packed. See docs/library.md.

# ecc2k_add_package(COMPONENT TARGET FILE...), with files of scripts/deploy.
function(ecc2k_add_package component target)
  # The installed RPATH overwrites the linked one, which must be as long. Unlike a RUNPATH it also serves the libraries'
  # own needs, and comes before the LD_LIBRARY_PATH of a cluster's modules, which may hold an older libstdc++.
  set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH "$ORIGIN/../lib/ecc2k")
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
  install(CODE "
    cmake_policy(VERSION 3.25)
    set(CMAKE_STRIP [[${CMAKE_STRIP}]])
    include([[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/relocate.cmake]])
    ecc2k_install_relocated([[$<TARGET_FILE:${target}>]] [[${PROJECT_BINARY_DIR}]])"
    COMPONENT ${component})

  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/scripts/deploy/ OUTPUT_VARIABLE files)
  install(FILES ${files} DESTINATION share/ecc2k COMPONENT ${component})
  install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION share/doc/ecc2k COMPONENT ${component})
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/ecc2k COMPONENT ${component})
endfunction()

ecc2k_add_package(client ecc2k client.toml ecc2k.service ecc2k.sbatch)
set(CPACK_COMPONENTS_ALL client)
if(ECC2K_SERVER)
  ecc2k_add_package(server ecc2k-server ecc2k-server.service)
  list(APPEND CPACK_COMPONENTS_ALL server)
endif()

function(ecc2k_add_library_package)
  set(on_request COMPONENT library EXCLUDE_FROM_ALL)
  set_target_properties(ecc2k_common PROPERTIES EXPORT_NAME common)
  install(TARGETS ecc2k_common EXPORT ecc2kTargets ARCHIVE DESTINATION lib ${on_request}
          INCLUDES DESTINATION include/ecc2k)
  # command_line.hpp is the frame of our two programs, and would make every user need CLI11.
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/common DESTINATION include/ecc2k ${on_request}
          FILES_MATCHING PATTERN *.hpp PATTERN command_line.hpp EXCLUDE)

  include(CMakePackageConfigHelpers)
  set(version_file ${PROJECT_BINARY_DIR}/ecc2kConfigVersion.cmake)
  write_basic_package_version_file(${version_file} COMPATIBILITY SameMajorVersion)
  install(EXPORT ecc2kTargets NAMESPACE ecc2k:: DESTINATION lib/cmake/ecc2k ${on_request})
  install(FILES ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ecc2kConfig.cmake ${version_file}
                ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/FindEcc2kGMP.cmake
          DESTINATION lib/cmake/ecc2k ${on_request})
endfunction()

ecc2k_add_library_package()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME ecc2k-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
