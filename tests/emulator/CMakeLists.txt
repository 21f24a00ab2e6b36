find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS context)
find_program(ECC2K_CUOBJDUMP cuobjdump HINTS ${CUDAToolkit_BIN_DIR} REQUIRED)

add_library(ecc2k_emulator_runtime STATIC
  machine/bank_counter.cpp
  machine/block.cpp
  machine/instructions.cpp
  machine/race_detector.cpp
  machine/thread.cpp
  machine/warp.cpp
  runtime/device_api.cpp
  runtime/error_api.cpp
  runtime/heap.cpp
  runtime/launch_api.cpp
  runtime/memory_api.cpp
  runtime/platform.cpp
  runtime/queue.cpp
  runtime/registry.cpp
  runtime/settings.cpp
  runtime/stream_api.cpp)
target_include_directories(ecc2k_emulator_runtime SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
# Every emulated access and collective passes through several of these files, which a unity build can then inline.
target_compile_options(ecc2k_emulator_runtime PRIVATE "$<$<CONFIG:Release>:-O3;--param=max-inline-insns-auto=100>")
target_link_libraries(ecc2k_emulator_runtime PRIVATE Boost::context Threads::Threads ${CMAKE_DL_LIBS})

# ecc2k_emulate(NAME LIBRARY): a target that a program links instead of LIBRARY, a static library of .cu files, and
# CUDA::cudart_static. It carries LIBRARY as nvcc compiled it, the translation of its PTX, and the stand-in runtime.
function(ecc2k_emulate name library)
  set(ptx ${CMAKE_CURRENT_BINARY_DIR}/${name}.ptx)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  file(GLOB translator CONFIGURE_DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/translator/*.py)
  add_custom_command(
    OUTPUT ${ptx} ${source}
    COMMAND Python3::Interpreter -B -m translator ${ECC2K_CUOBJDUMP} $<TARGET_FILE:${library}> ${ptx} ${source}
    WORKING_DIRECTORY ${CMAKE_CURRENT_FUNCTION_LIST_DIR}
    DEPENDS ${library} ${translator}
    COMMENT "Translating the PTX of ${library}"
    VERBATIM)

  # PTX integers wrap and its memory has no types. Optimising beyond -Og compiles slower and runs no faster.
  add_library(${name}_translation STATIC ${source})
  target_compile_options(${name}_translation PRIVATE -fwrapv -fno-strict-aliasing -Og -g0 -w)
  set_target_properties(${name}_translation PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

  # Nothing refers to a translation, which registers itself, and LIBRARY may come last on the link line.
  add_library(${name} INTERFACE)
  target_link_libraries(${name} INTERFACE
    ${library} "$<LINK_LIBRARY:WHOLE_ARCHIVE,${name}_translation,ecc2k_emulator_runtime>")
endfunction()

# Two libraries, as a program may link several.
add_library(ecc2k_specimens STATIC
  specimens/arithmetic.cu
  specimens/collectives.cu
  specimens/memory.cu
  specimens/planted.cu)
add_library(ecc2k_library_specimens STATIC specimens/libraries.cu)
ecc2k_add_ptx(ecc2k_specimens 80)
ecc2k_add_ptx(ecc2k_library_specimens 80)
ecc2k_emulate(ecc2k_specimens_emulated ecc2k_specimens)
ecc2k_emulate(ecc2k_library_specimens_emulated ecc2k_library_specimens)

ecc2k_add_test(emulator_test
  SOURCES checks_test.cpp execution_test.cpp runtime_test.cpp
  LIBRARIES ecc2k_specimens_emulated ecc2k_library_specimens_emulated Threads::Threads)
ecc2k_add_pytest(test_translator.py)
