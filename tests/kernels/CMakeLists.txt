ecc2k_emulate(ecc2k_kernels_emulated ecc2k_kernels)

add_executable(ecc2k-emulated)
target_link_libraries(ecc2k-emulated PRIVATE ecc2k_main ecc2k_kernels_emulated)

# kernels::make_gpu_slots, as the linker spells it.
set(wrapped _ZN5ecc2k7kernels14make_gpu_slotsERKNS0_6DeviceENS0_9GpuEngineERKNS_4fast9SlotSetupESt8optionalIiE)
add_executable(ecc2k-faulty faulty_cards.cpp)
target_compile_definitions(ecc2k-faulty PRIVATE ECC2K_WRAPPED="${wrapped}")
target_link_options(ecc2k-faulty PRIVATE LINKER:--wrap=${wrapped})
target_link_libraries(ecc2k-faulty PRIVATE ecc2k_main ecc2k_kernels_emulated)
set_target_properties(ecc2k-faulty PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

add_library(fake_nvml MODULE fake_nvml.cpp)
set_target_properties(fake_nvml PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1)

add_library(ecc2k_blocks STATIC blocks.cu)
ecc2k_add_sass(ecc2k_blocks 75)
ecc2k_emulate(ecc2k_blocks_emulated ecc2k_blocks)

add_library(ecc2k_kernel_tests OBJECT blocks_test.cpp engines_test.cpp)
target_link_libraries(ecc2k_kernel_tests PUBLIC ecc2k_host GTest::gtest)
target_compile_options(ecc2k_kernel_tests PRIVATE ${test_options})

ecc2k_add_test(gpu_tests PREFIX gpu/
  LIBRARIES ecc2k_kernel_tests ecc2k_engine_contract ecc2k_blocks ecc2k_cuda_runtime)
ecc2k_add_test(emulated_tests PREFIX emulated/
  SOURCES cards_test.cpp overlap_test.cpp
  LIBRARIES ecc2k_kernel_tests ecc2k_engine_contract ecc2k_blocks_emulated ecc2k_kernels_emulated)

add_library(nvtx_logger MODULE nvtx_logger.cpp)
target_include_directories(nvtx_logger SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})

add_custom_target(bundle
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUNDLE=${PROJECT_BINARY_DIR}/bundle -DSTRIP=${CMAKE_STRIP}
          -DCMAKE_OBJDUMP=${CMAKE_OBJDUMP} "-DPROGRAMS=$<TARGET_FILE:ecc2k>;$<TARGET_FILE:gpu_tests>"
          -P ${PROJECT_SOURCE_DIR}/scripts/lib/bundle.cmake
  DEPENDS ecc2k gpu_tests
  VERBATIM)
