cmake_minimum_required(VERSION 3.18)
project(scalapack_test C)

find_package(idem REQUIRED)

add_executable(small small.c)
target_link_libraries(small idem::scalapack scalapack-openmpi)
