<?xml version="1.0" encoding="UTF-8"?>
<!--
  Maven only fetches jars here; `run` compiles. A class path can hold one version of a library and
  we need two of each, so each pool's jars are copied into a folder of their own.
-->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>poolbook</groupId>
  <artifactId>conformance</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <properties>
    <!-- `run` passes the same folder. -->
    <out>${project.basedir}/../../../build/java</out>
  </properties>

  <build>
    <directory>${out}/target</directory>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <id>pools</id>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>com.google.code.gson</groupId>
                  <artifactId>gson</artifactId>
                  <version>2.11.0</version>
                  <outputDirectory>${out}/jars/common</outputDirectory>
                </artifactItem>
                <!-- Gson's classes carry these annotations, and javac warns without them. -->
                <artifactItem>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_annotations</artifactId>
                  <version>2.27.0</version>
                  <outputDirectory>${out}/jars/common</outputDirectory>
                </artifactItem>
                <artifactItem>
                  <groupId>org.apache.tomcat.embed</groupId>
                  <artifactId>tomcat-embed-core</artifactId>
                  <version>9.0.27</version>
                  <outputDirectory>${out}/jars/tomcat@9.0.27</outputDirectory>
                </artifactItem>
                <artifactItem>
                  <groupId>org.apache.tomcat.embed</groupId>
                  <artifactId>tomcat-embed-core</artifactId>
                  <version>11.0.25</version>
                  <outputDirectory>${out}/jars/tomcat@11</outputDirectory>
                </artifactItem>
                <artifactItem>
                  <groupId>org.apache.dubbo</groupId>
                  <artifactId>dubbo</artifactId>
                  <version>2.7.9</version>
                  <outputDirectory>${out}/jars/dubbo-eager@2.7</outputDirectory>
                </artifactItem>
                <!-- Dubbo compiles its adaptive extensions at run time, with Javassist. -->
                <artifactItem>
                  <groupId>org.javassist</groupId>
                  <artifactId>javassist</artifactId>
                  <version>3.20.0-GA</version>
                  <outputDirectory>${out}/jars/dubbo-eager@2.7</outputDirectory>
                </artifactItem>
              </artifactItems>
            </configuration>
          </execution>
          <execution>
            <id>dubbo3</id>
            <configuration>
              <outputDirectory>${out}/jars/dubbo-eager@3.3</outputDirectory>
              <includeScope>runtime</includeScope>
            </configuration>
          </execution>
          <execution>
            <id>linter</id>
            <configuration>
              <outputDirectory>${out}/linter</outputDirectory>
              <includeScope>runtime</includeScope>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Dubbo 3.3 cannot even parse a URL without its dependencies, so Maven resolves them. -->
    <profile>
      <id>dubbo3</id>
      <dependencies>
        <dependency>
          <groupId>org.apache.dubbo</groupId>
          <artifactId>dubbo</artifactId>
          <version>3.3.1</version>
        </dependency>
      </dependencies>
    </profile>
    <!-- A profile, so that only `run lint` pays for the download. -->
    <profile>
      <id>linter</id>
      <dependencies>
        <dependency>
          <groupId>com.puppycrawl.tools</groupId>
          <artifactId>checkstyle</artifactId>
          <version>10.21.4</version>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
