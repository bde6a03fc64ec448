<?xml version="1.0" encoding="UTF-8"?>
<!-- A project with one dependency, whose class path Maven is asked for. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>reprise</groupId>
  <artifactId>fetch</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>${subject.group}</groupId>
      <artifactId>${subject.artifact}</artifactId>
      <version>${subject.version}</version>
    </dependency>
  </dependencies>
</project>
