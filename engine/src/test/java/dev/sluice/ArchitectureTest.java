package dev.sluice;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaPackage;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses ENGINE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.sluice");
    private static final List<List<String>> LAYERS = List.of(
            List.of("json", "expression", "form", "flow", "format", "history", "store"),
            List.of("state", "lookup"),
            List.of("decision"),
            List.of("instance", "http"),
            List.of("rollout"),
            List.of("operation"),
            List.of("step"),
            List.of("language"),
            List.of("event", "publish", "draft", "deferred", "batch"),
            List.of("replay"),
            List.of("rehearsal"),
            List.of("runtime"),
            List.of("warning", "api"));

    @Test
    void noFoldersDependOnEachOtherInACircle() {
        slices().matching("dev.sluice.internal.(**)").should().beFreeOfCycles().check(ENGINE);
    }

    @Test
    void eachLayerUsesOnlyThoseBeforeIt() {
        assertThat(ENGINE.getPackage("dev.sluice.internal").getSubpackages())
                .extracting(JavaPackage::getRelativeName)
                .containsExactlyInAnyOrderElementsOf(
                        LAYERS.stream().flatMap(List::stream).toList());
        for (int layer = 1; layer < LAYERS.size(); layer++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(folders(LAYERS.get(layer - 1)))
                    .and()
                    .resideOutsideOfPackage("..internal.format")
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(folders(
                            LAYERS.stream().skip(layer).flatMap(List::stream).toList()))
                    .check(ENGINE);
        }
    }

    @Test
    void storesKnowNothingOfFlows() {
        noClasses()
                .that()
                .resideInAPackage("..internal.store..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(folders(List.of("flow", "expression", "format")))
                .check(ENGINE);
    }

    @Test
    void aStepSeesItsInstanceOnlyThroughItsContext() {
        noClasses()
                .that()
                .resideInAPackage("..internal.step..")
                .should()
                .dependOnClassesThat(resideInAPackage("..internal.instance")
                        .and(nameMatching(
                                ".*\\.(?!\\w+Context|Documents|Behaviour|Waiting|Attempting|Nesting)[\\w$]+")))
                .check(ENGINE);
    }

    @Test
    void onlyTheListOfTypesNamesAStepsFolder() {
        slices().matching("..internal.step.(*)").should().notDependOnEachOther().check(ENGINE);
        // The API's Wait.Children shows how far a call has come.
        noClasses()
                .that()
                .resideOutsideOfPackage("..internal.step.*")
                .and()
                .haveNameNotMatching(".*\\.(StepTypes|WaitViews)")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..internal.step.*")
                .check(ENGINE);
    }

    @Test
    void decisionsHaveNoStoreClockOrRandomness() {
        noClasses()
                .that()
                .resideInAnyPackage(folders(List.of(
                        "history",
                        "state",
                        "decision",
                        "instance",
                        "rollout",
                        "operation",
                        "step",
                        "event",
                        "publish",
                        "deferred",
                        "batch",
                        "draft")))
                .and()
                .haveNameNotMatching(".*(Chores|ChoreContext)")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(".*(Repository|Random.*|UUID|Clock|InstantSource|\\.System|\\.Thread)")
                .orShould()
                .dependOnClassesThat()
                .haveNameMatching("(java.nio.file|java.net(?!.URI)|java.util.concurrent|org.slf4j).*")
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

    private static String[] folders(List<String> names) {
        return names.stream().map(name -> "dev.sluice.internal." + name + "..").toArray(String[]::new);
    }
}
