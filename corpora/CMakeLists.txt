ltowatch_folder(corpora USES results PkgConfig::ARCHIVE)

# Not `workloads`: under the prefix ~/.local, that is the home's folder for the user's own.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/workloads ${LTOWATCH_DATA_DIR}/corpus SYMBOLIC)
install(DIRECTORY workloads/ DESTINATION share/ltowatch/corpus)
