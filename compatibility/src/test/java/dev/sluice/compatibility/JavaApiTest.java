package dev.sluice.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.model.AccessModifier;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiHasAccessModifier;
import japicmp.model.JApiMethod;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import javassist.CtClass;
import javassist.Modifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A program that was written against the last release still compiles and links. */
class JavaApiTest {
    private static final List<String> PUBLISHED = List.of(
            "engine",
            "stores/sql",
            "stores/mongodb",
            "connectors/cloudevents",
            "connectors/rabbitmq",
            "connectors/webhook",
            "kikwi",
            "testkit",
            "spring-boot-starter");

    @TempDir
    private Path scratch;

    @Test
    void nothingPublicIsBroken() throws IOException {
        List<JApiClass> compared = compare(classesOf(Checkout.RELEASED), classesOf(Checkout.CURRENT));

        assertThat(compared)
                .extracting(JApiClass::getFullyQualifiedName)
                .contains(
                        "dev.sluice.Handler",
                        "dev.sluice.spring.SluiceCustomizer",
                        "dev.sluice.sql.PostgresStore",
                        "dev.sluice.testkit.TestEngine");
        assertThat(breaks(compared)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            class A { public void a() {} }     | class A {}                                      | METHOD_REMOVED
            class A { public int a() { return 0; } } | class A { public long a() { return 0; } } | RETURN_TYPE_CHANGED
            record A(int a) {}                 | record A(int a, int b) {}                       | CONSTRUCTOR_REMOVED
            enum A { B, C }                    | enum A { B }                                    | FIELD_REMOVED
            class A {}                         | class B {}                                      | CLASS_REMOVED
            interface A { void a(); }          | interface A { void a(); void b(); }             | ADDED_TO_INTERFACE
            interface A { default void a() {} } | interface A { void a(); }                      | NOW_ABSTRACT
            interface A {}                     | interface A extends Runnable {}                 | MORE_TO_IMPLEMENT
            interface A { java.util.List<Long> a(); } | interface A { java.util.List<Byte> a(); } | GENERICS_CHANGED
            """)
    void aBreakIsFound(String before, String after, String expected) throws IOException {
        assertThat(breaks(compare(compile(before), compile(after)))).anyMatch(found -> found.contains(expected));
    }

    @Test
    void aConstructorThatNoProgramCouldCallMayChange() throws IOException {
        assertThat(breaks(compare(compile("class A { A(int a) {} }"), compile("class A { A(long a) {} }"))))
                .isEmpty();
    }

    private static List<String> breaks(List<JApiClass> classes) {
        List<String> found = new ArrayList<>();
        for (JApiClass type : classes) {
            String name = type.getFullyQualifiedName();
            Stream.<List<? extends JApiCompatibility>>of(
                            List.of(type, type.getSuperclass()),
                            type.getInterfaces(),
                            type.getConstructors(),
                            type.getMethods(),
                            type.getMethods().stream()
                                    .map(JApiMethod::getReturnType)
                                    .toList(),
                            Stream.concat(type.getConstructors().stream(), type.getMethods().stream())
                                    .flatMap(code -> code.getParameters().stream())
                                    .toList(),
                            type.getFields())
                    .flatMap(List::stream)
                    .filter(part -> !wasHidden(part))
                    .forEach(part -> part.getCompatibilityChanges().stream()
                            .filter(change -> !change.isBinaryCompatible() || !change.isSourceCompatible())
                            .forEach(change -> found.add(change.getType() + " in " + name + ": " + part)));
            // japicmp overlooks what an interface inherits from one that it has begun to extend.
            type.getOldClass()
                    .ifPresent(old -> type.getNewClass().stream()
                            .flatMap(now -> abstractMethods(now).stream())
                            .filter(method -> !abstractMethods(old).contains(method))
                            .forEach(method -> found.add("MORE_TO_IMPLEMENT in " + name + ": " + method)));
        }
        return found;
    }

    /** japicmp reports a member that only its own package could use, if it is removed. */
    private static boolean wasHidden(JApiCompatibility part) {
        return part instanceof JApiHasAccessModifier member
                && member.getAccessModifier()
                        .getOldModifier()
                        .filter(EnumSet.of(AccessModifier.PACKAGE_PROTECTED, AccessModifier.PRIVATE)::contains)
                        .isPresent();
    }

    private static List<String> abstractMethods(CtClass type) {
        return Stream.of(type.getMethods())
                .filter(method -> Modifier.isAbstract(method.getModifiers()))
                .map(method -> method.getName() + method.getSignature())
                .toList();
    }

    private List<JApiClass> compare(List<Path> before, List<Path> after) throws IOException {
        JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
        options.setAccessModifier(AccessModifier.PROTECTED);
        // Optional libraries, which only classes that are not public refer to.
        options.getIgnoreMissingClasses().setIgnoreAllMissingClasses(true);
        options.setClassPathMode(JarArchiveComparatorOptions.ClassPathMode.TWO_SEPARATE_CLASSPATHS);
        return new JarArchiveComparator(options)
                .compare(archives(before), archives(after)).stream()
                        .filter(type -> !type.getFullyQualifiedName().contains(".internal."))
                        .toList();
    }

    private List<JApiCmpArchive> archives(List<Path> folders) throws IOException {
        List<JApiCmpArchive> archives = new ArrayList<>();
        for (Path folder : folders) {
            File jar = Files.createTempDirectory(scratch, "jar")
                    .resolve("classes.jar")
                    .toFile();
            run("jar", "--create", "--no-compress", "--file", jar.toString(), "-C", folder.toString(), ".");
            archives.add(new JApiCmpArchive(jar, "any"));
        }
        return archives;
    }

    private static List<Path> classesOf(Checkout checkout) {
        return PUBLISHED.stream()
                .map(module -> checkout.root().resolve(module).resolve("target/classes"))
                .toList();
    }

    private List<Path> compile(String type) throws IOException {
        Path folder = Files.createTempDirectory(scratch, "classes");
        Path source = folder.resolve(type.split("\\W+", -1)[1] + ".java");
        Files.writeString(source, "package dev.sluice; public " + type);
        run("javac", "-proc:none", "-cp", folder.toString(), "-d", folder.toString(), source.toString());
        return List.of(folder);
    }

    private static void run(String tool, String... arguments) {
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }
}
