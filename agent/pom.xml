<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.allocpacer</groupId>
    <artifactId>allocpacer-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>allocpacer-agent</artifactId>
  <description>The agent and its command line, in one jar.</description>

  <dependencies>
    <dependency>
      <groupId>dev.allocpacer</groupId>
      <artifactId>allocpacer-bootstrap</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
      <version>${asm.version}</version>
    </dependency>
    <dependency>
      <groupId>net.bytebuddy</groupId>
      <artifactId>byte-buddy</artifactId>
      <version>1.18.14</version>
    </dependency>
    <dependency>
      <groupId>org.hdrhistogram</groupId>
      <artifactId>HdrHistogram</artifactId>
      <version>2.2.2</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.jr</groupId>
      <artifactId>jackson-jr-objects</artifactId>
      <version>${jackson.version}</version>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-registry-prometheus</artifactId>
      <version>${micrometer.version}</version>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-util</artifactId>
      <version>${asm.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compilerArgs combine.children="append">
                <!-- Otherwise each shape of concatenation generates classes on first use, in the application's start. -->
                <arg>-XDstringConcat=inline</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- Step 1: merge the dependencies, and rename the hook into java.lang. -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/packaging/merged.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <excludes>
                  <!-- The protobuf format, which would nearly double what the loader keeps in memory. -->
                  <exclude>io.prometheus:prometheus-metrics-exposition-formats</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>**/module-info.class</exclude>
                    <exclude>**/package-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/maven/**</exclude>
                    <exclude>META-INF/native-image/**</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <!-- Of Byte Buddy only the advice is used, and every entry costs each start. -->
                    <exclude>net/bytebuddy/agent/**</exclude>
                    <exclude>net/bytebuddy/asm/MemberSubstitution*</exclude>
                    <exclude>net/bytebuddy/build/Plugin*</exclude>
                    <exclude>net/bytebuddy/implementation/MethodCall$*</exclude>
                    <exclude>net/bytebuddy/implementation/InvokeDynamic*</exclude>
                    <exclude>dev/allocpacer/entry/**</exclude>
                    <exclude>dev/allocpacer/hook/vm/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>dev.allocpacer.hook.vm.</pattern>
                  <shadedPattern>jdk.internal.vm.annotation.</shadedPattern>
                </relocation>
                <!-- A JVM may hold an earlier release's hook. HookInjection has these names too. -->
                <relocation>
                  <pattern>dev.allocpacer.hook.AllocPacerHook</pattern>
                  <shadedPattern>java.lang.AllocPacerHook2</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>dev.allocpacer.hook.AllocPacerGate</pattern>
                  <shadedPattern>java.lang.AllocPacerGate2</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>dev.allocpacer.hook.AllocPacerRuntime</pattern>
                  <shadedPattern>java.lang.AllocPacerRuntime2</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>dev.allocpacer.hook.</pattern>
                  <shadedPattern>java.lang.</shadedPattern>
                </relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/NOTICE</resource>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- Step 2: hide all that behind the entry classes, which any JVM from Java 8 on can load. -->
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <property name="staging" location="${project.build.directory}/packaging"/>
                <delete dir="${staging}/entry" quiet="true"/>
                <mkdir dir="${staging}/entry"/>
                <javac srcdir="${project.build.sourceDirectory}" destdir="${staging}/entry" release="8"
                       includes="dev/allocpacer/entry/*.java" excludes="**/package-info.java" sourcepath=""
                       classpathref="maven.compile.classpath" includeantruntime="false" debug="true" encoding="UTF-8">
                  <compilerarg line="-Xlint:-options -proc:none"/>
                </javac>
                <unzip src="${staging}/merged.jar" dest="${staging}/entry">
                  <globmapper from="*" to="hidden/*.data"/>
                </unzip>
                <jar destfile="${staging}/allocpacer.jar" basedir="${staging}/entry" filesonly="true"
                     modificationtime="${project.build.outputTimestamp}">
                  <manifest>
                    <attribute name="Main-Class" value="dev.allocpacer.entry.Launcher"/>
                    <attribute name="Premain-Class" value="dev.allocpacer.entry.Launcher"/>
                    <attribute name="Agent-Class" value="dev.allocpacer.entry.Launcher"/>
                    <attribute name="Can-Retransform-Classes" value="true"/>
                    <attribute name="Implementation-Title" value="allocpacer"/>
                    <attribute name="Implementation-Version" value="${project.version}"/>
                  </manifest>
                </jar>
                <move file="${staging}/allocpacer.jar" todir="${project.build.directory}"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
