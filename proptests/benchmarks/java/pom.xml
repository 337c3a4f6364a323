<?xml version="1.0" encoding="UTF-8"?>
<!--
  Maven only fetches jars here; `run` compiles. Each profile is one class path, so that timing the
  pools does not pay for downloading Lincheck.
-->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>poolbook</groupId>
  <artifactId>benchmarks</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <properties>
    <!-- `run` passes the same folder. -->
    <out>${project.basedir}/../../../build/bench/java</out>
  </properties>

  <build>
    <directory>${out}/target</directory>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>pools</id>
      <dependencies>
        <dependency>
          <groupId>org.apache.tomcat.embed</groupId>
          <artifactId>tomcat-embed-core</artifactId>
          <version>11.0.25</version>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>lincheck</id>
      <dependencies>
        <dependency>
          <groupId>org.jetbrains.lincheck</groupId>
          <artifactId>lincheck</artifactId>
          <version>3.4</version>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
