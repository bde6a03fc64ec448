<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>shop</groupId><artifactId>parent</artifactId><version>1</version></parent>
  <artifactId>core</artifactId>
  <dependencies>
    <dependency><groupId>shop</groupId><artifactId>processor</artifactId><version>1</version></dependency>
  </dependencies>
</project>
