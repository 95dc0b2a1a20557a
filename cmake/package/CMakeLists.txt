# Puts the package where find_package(Tacit) looks, given build/ as a prefix or build/bin on PATH.
include(CMakePackageConfigHelpers)

set(folder ${PROJECT_BINARY_DIR}/lib/cmake/Tacit)
foreach(file TacitConfig.cmake instead.sh)
  configure_file(${file} ${folder}/${file} COPYONLY)
endforeach()
write_basic_package_version_file(${folder}/TacitConfigVersion.cmake COMPATIBILITY SameMinorVersion
                                 ARCH_INDEPENDENT)
