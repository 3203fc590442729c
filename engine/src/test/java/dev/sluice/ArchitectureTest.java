package dev.sluice;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses ENGINE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.sluice");

    @Test
    void dependenciesPointOneWay() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("model")
                .definedBy("..internal.flow..", "..internal.expression..", "..internal.format..")
                .layer("store")
                .definedBy("..internal.store..")
                .layer("state")
                .definedBy("..internal.state..")
                .layer("decision")
                .definedBy("..internal.decision..", "..internal.draft..")
                .layer("runtime")
                .definedBy("..internal.runtime..", "..internal.http..")
                .layer("api")
                .definedBy("..internal.api..", "..internal.warning..")
                .whereLayer("model")
                .mayNotAccessAnyLayer()
                .whereLayer("store")
                .mayNotAccessAnyLayer()
                .whereLayer("state")
                .mayOnlyAccessLayers("model", "store")
                .whereLayer("decision")
                .mayOnlyAccessLayers("model", "store", "state")
                .whereLayer("runtime")
                .mayOnlyAccessLayers("model", "store", "state", "decision")
                .check(ENGINE);
    }

    @Test
    void decisionsHaveNoStoreClockOrRandomness() {
        noClasses()
                .that()
                .resideInAnyPackage("..internal.decision..", "..internal.draft..", "..internal.state..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(".*(Repository|Random.*|UUID|Clock|InstantSource|\\.System|\\.Thread)")
                .orShould()
                .dependOnClassesThat()
                .resideInAnyPackage("java.nio.file..", "java.net..", "java.util.concurrent..", "org.slf4j..")
                .orShould()
                .callMethod(Instant.class, "now")
                .check(ENGINE);
    }

    @Test
    void thePublicApiShowsNoInternalOrJacksonType() {
        assertThat(ENGINE.getPackage("dev.sluice").getClasses().stream()
                        .flatMap(type -> type.getCodeUnits().stream())
                        .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                        .flatMap(member -> member.getAllInvolvedRawTypes().stream())
                        .map(JavaClass::getName))
                .contains(Instance.class.getName())
                .noneMatch(name -> name.contains(".internal.") || name.contains("jackson"));
    }
}
