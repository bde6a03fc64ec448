# A library of the reader's, as classes and as two releases.
javac -d target/classes "$TESTS"/equiv/fixtures/shop/*.java
mkdir lib
jar cf shop-1.0.jar -C target/classes .
jar cf shop-2.0.jar -C target/classes .
