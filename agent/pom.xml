<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.allocpacer</groupId>
    <artifactId>allocpacer-parent</artifactId>
    <version>0.3.0</version>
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
      <version>${byte-buddy.version}</version>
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
      <exclusions>
        <!-- The protobuf format, which would nearly double what the loader keeps in memory. -->
        <exclusion>
          <groupId>io.prometheus</groupId>
          <artifactId>prometheus-metrics-exposition-formats</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- The text format alone, in the version that Micrometer uses. -->
    <dependency>
      <groupId>io.prometheus</groupId>
      <artifactId>prometheus-metrics-exposition-textformats</artifactId>
      <version>1.10.0</version>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-util</artifactId>
      <version>${asm.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.bytebuddy</groupId>
      <artifactId>byte-buddy-agent</artifactId>
      <version>${byte-buddy.version}</version>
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
    <finalName>allocpacer</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- The two steps below replace this jar, so one that is left over is no input for them. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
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
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>**/module-info.class</exclude>
                    <exclude>**/package-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/*LICENSE*</exclude>
                    <exclude>META-INF/NOTICE*</exclude>
                    <exclude>META-INF/licenses/**</exclude>
                    <exclude>META-INF/maven/**</exclude>
                    <exclude>META-INF/native-image/**</exclude>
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
                  <shadedPattern>java.lang.AllocPacerHook3</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>dev.allocpacer.hook.AllocPacerGate</pattern>
                  <shadedPattern>java.lang.AllocPacerGate3</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>dev.allocpacer.hook.AllocPacerRuntime</pattern>
                  <shadedPattern>java.lang.AllocPacerRuntime3</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>dev.allocpacer.hook.</pattern>
                  <shadedPattern>java.lang.</shadedPattern>
                </relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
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
                <property name="jar" location="${project.build.directory}/allocpacer.jar"/>
                <delete dir="${staging}" quiet="true"/>
                <move file="${jar}" tofile="${staging}/merged.jar"/>
                <move file="${project.build.directory}/original-allocpacer.jar" tofile="${staging}/classes.jar"/>
                <attachartifact file="${staging}/classes.jar" classifier="classes"/>
                <mkdir dir="${staging}/entry"/>
                <javac srcdir="${project.build.sourceDirectory}" destdir="${staging}/entry" release="8"
                       includes="dev/allocpacer/entry/*.java" excludes="**/package-info.java" sourcepath=""
                       classpathref="maven.compile.classpath" includeantruntime="false" debug="true" encoding="UTF-8">
                  <compilerarg line="-Xlint:-options -proc:none"/>
                </javac>
                <restrict id="libraries">
                  <path refid="maven.runtime.classpath"/>
                  <name name="*.jar"/>
                  <not><name regex="allocpacer-bootstrap[^/]*$"/></not>
                </restrict>
                <pathconvert property="library.names" refid="libraries" pathsep="${line.separator}">
                  <flattenmapper/>
                </pathconvert>
                <restrict id="notices">
                  <archives><zips><resources refid="libraries"/></zips></archives>
                  <name regex="^META-INF/(.*LICENSE.*|NOTICE.*|licenses/.+)$"/>
                </restrict>
                <restrict id="apache.licences">
                  <resources refid="notices"/>
                  <contains text="TERMS AND CONDITIONS FOR USE, REPRODUCTION, AND DISTRIBUTION"/>
                </restrict>
                <concat destfile="${staging}/entry/META-INF/THIRD-PARTY" fixlastline="true" eol="lf" encoding="UTF-8" outputencoding="UTF-8">
                  <header file="${project.basedir}/src/main/third-party.txt"/>
                  <string value="${library.names}${line.separator}${line.separator}"/>
                  <restrict>
                    <resources refid="notices"/>
                    <not><contains text="TERMS AND CONDITIONS FOR USE, REPRODUCTION, AND DISTRIBUTION"/></not>
                  </restrict>
                  <last><resources refid="apache.licences"/></last>
                </concat>
                <unzip src="${staging}/merged.jar" dest="${staging}/hidden">
                  <patternset excludes="META-INF/versions/**"/>
                  <globmapper from="*" to="hidden/*.data"/>
                </unzip>
                <!-- With these Byte Buddy reads class files that are newer than it is. No older JDK loads them. -->
                <unzip src="${staging}/merged.jar" dest="${staging}/hidden">
                  <globmapper from="META-INF/versions/24/net/bytebuddy/*" to="hidden/net/bytebuddy/*.data"/>
                  <patternset includes="META-INF/versions/24/net/bytebuddy/**/*.class"/>
                </unzip>
                <!-- A zip holds local times, and Ant takes only this form as one: the jar is the same in every zone. -->
                <property name="time" value="01/01/2026 12:00 PM"/>
                <!-- HiddenEntries says why the hidden files are a zip within the jar. -->
                <zip destfile="${staging}/packed/packed.data" basedir="${staging}/hidden"
                     filesonly="true" modificationtime="${time}"/>
                <zip destfile="${staging}/stored.zip" basedir="${staging}/packed" compress="false"/>
                <jar destfile="${jar}" basedir="${staging}/entry" filesonly="true"
                     keepcompression="true" modificationtime="${time}">
                  <zipfileset src="${staging}/stored.zip"/>
                  <manifest>
                    <attribute name="Main-Class" value="dev.allocpacer.entry.Launcher"/>
                    <attribute name="Premain-Class" value="dev.allocpacer.entry.Launcher"/>
                    <attribute name="Agent-Class" value="dev.allocpacer.entry.Launcher"/>
                    <!-- For the command line, which looks at a JVM's memory before it attaches. -->
                    <attribute name="Add-Exports" value="jdk.attach/sun.tools.attach"/>
                    <attribute name="Can-Retransform-Classes" value="true"/>
                    <attribute name="Implementation-Title" value="allocpacer"/>
                    <attribute name="Implementation-Version" value="${project.version}"/>
                  </manifest>
                </jar>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>published</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.cyclonedx</groupId>
            <artifactId>cyclonedx-maven-plugin</artifactId>
            <version>2.9.1</version>
            <executions>
              <execution>
                <!-- Before the dependencies are merged, and taken out of the pom. -->
                <phase>prepare-package</phase>
                <goals>
                  <goal>makeBom</goal>
                </goals>
                <configuration>
                  <projectType>application</projectType>
                  <includeProvidedScope>false</includeProvidedScope>
                  <outputFormat>json</outputFormat>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
