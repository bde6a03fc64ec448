# A Java project.
cp -R "$TESTS/adapt/projects/editor-java/." .
