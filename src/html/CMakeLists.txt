# The scripts share one scope, in this order.
set(scripts dom data syntax source contracts files overview violations suspects rules plots
            screeners refinement faults search main)
list(TRANSFORM scripts REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/web/\\0.js")
file(GLOB styles CONFIGURE_DEPENDS web/*.css)
set(skeleton ${CMAKE_CURRENT_SOURCE_DIR}/web/page.html)
add_custom_command(
  OUTPUT blank_page.cpp VERBATIM
  COMMAND ${CMAKE_COMMAND} -DSKELETON=${skeleton} "-DSTYLES=${styles}" "-DSCRIPTS=${scripts}"
          -DOUTPUT=blank_page.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${skeleton} ${styles} ${scripts})

pkg_check_modules(md REQUIRED IMPORTED_TARGET libmd)
tacit_library(html PUBLIC tacit_report tacit_infer tacit_profile
                   PRIVATE nlohmann_json::nlohmann_json PkgConfig::md)
target_sources(tacit_html PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/blank_page.cpp)
# The time goes to inference, so optimising this would only slow the build.
target_compile_options(tacit_html PRIVATE -O0)
