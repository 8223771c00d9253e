<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.payonce</groupId>
    <artifactId>payonce</artifactId>
    <version>0.2.0-SNAPSHOT</version>
  </parent>
  <artifactId>client</artifactId>
  <description>The Java client of PayOnce's merchant API.</description>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <generated.types>${project.build.directory}/generated-sources/types</generated.types>
  </properties>

  <dependencies>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>com.standardwebhooks</groupId>
      <artifactId>standardwebhooks</artifactId>
    </dependency>
    <dependency>
      <!-- Used only to build the client. -->
      <groupId>dev.payonce</groupId>
      <artifactId>client-generator</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <executions>
          <execution>
            <id>data-types</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>java</goal>
            </goals>
            <configuration>
              <skip>${maven.main.skip}</skip>
              <classpathScope>compile</classpathScope>
              <mainClass>dev.payonce.generator.Generator</mainClass>
              <arguments>
                <argument>${project.basedir}/../gateway/src/main/resources/openapi.json</argument>
                <argument>${project.basedir}/src/main/types.txt</argument>
                <argument>${generated.types}</argument>
              </arguments>
              <sourceRoot>${generated.types}</sourceRoot>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive combine.self="override">
            <manifestEntries>
              <Automatic-Module-Name>dev.payonce.client</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- With -Dmaven.test.skip, these are neither built nor downloaded. -->
    <profile>
      <id>tests</id>
      <activation>
        <property>
          <name>!maven.test.skip</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <!-- Run as a program. The jar holds all that it needs. -->
          <groupId>org.openapitools</groupId>
          <artifactId>openapi-generator-cli</artifactId>
          <version>7.27.0</version>
          <scope>test</scope>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
