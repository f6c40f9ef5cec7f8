ltowatch_folder(results USES PkgConfig::GLIB PkgConfig::CJSON PkgConfig::SQLITE PkgConfig::CURL m)

file(GLOB schema CONFIGURE_DEPENDS store/schema/*.sql)
ltowatch_embed(results store_schema ${schema})
ltowatch_embed(results lnt_own_schema ${CMAKE_CURRENT_SOURCE_DIR}/upload/lnt_schema.yaml)

find_path(DYGRAPHS_DIR dygraph.min.js PATHS /usr/share/javascript/dygraphs
          DOC "The folder of dygraph.min.js and dygraph.css (Debian: libjs-dygraphs)")
if(NOT DYGRAPHS_DIR)
  message(FATAL_ERROR "dygraphs is missing: apt install libjs-dygraphs, or set -DDYGRAPHS_DIR=DIR")
endif()

# The scripts are joined into one, since a page on disk may not import modules. main.js starts it.
set(web ${CMAKE_CURRENT_SOURCE_DIR}/site/web)
set(scripts format dom data widgets front history case evidence regression compare main)
list(TRANSFORM scripts REPLACE ".+" "${web}/\\0.js")
ltowatch_embed(results site_script ${scripts})
ltowatch_embed(results site_charts ${DYGRAPHS_DIR}/dygraph.min.js)
ltowatch_embed(results site_style ${DYGRAPHS_DIR}/dygraph.css ${web}/site.css ${web}/charts.css)
ltowatch_embed(results site_page ${web}/index.html)
