cmake_minimum_required(VERSION 3.25)
project(rho LANGUAGES CXX)

find_package(ecc2k 0.1 CONFIG REQUIRED)

add_executable(rho rho.cpp)
target_link_libraries(rho PRIVATE ecc2k::common)
