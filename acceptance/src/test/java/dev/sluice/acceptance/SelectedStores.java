package dev.sluice.acceptance;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsProvider;
import org.junit.jupiter.params.support.ParameterDeclarations;
import org.junit.platform.commons.support.AnnotationSupport;

/** The arguments of {@link OnEveryStore}. */
final class SelectedStores implements ArgumentsProvider {
    @Override
    public Stream<Arguments> provideArguments(ParameterDeclarations parameters, ExtensionContext context) {
        List<TestStore> excepted = AnnotationSupport.findAnnotation(context.getElement(), OnEveryStore.class)
                .map(annotation -> List.of(annotation.except()))
                .orElse(List.of());
        // A pooler changes only how the store is reached, so the other tests go through it only if it is asked for by
        // name.
        boolean suitsPooler = !excepted.contains(TestStore.POSTGRESQL)
                && (context.getRequiredTestClass()
                                .getSimpleName()
                                .matches(".*ContractTest|GuardRaceTest|LoneCommitTest")
                        || !TestStore.POSTGRESQL.isSelected());
        return Arrays.stream(TestStore.values())
                .filter(store -> store.isSelected() && !excepted.contains(store))
                .filter(store -> store != TestStore.PGBOUNCER || suitsPooler)
                .map(Arguments::of);
    }
}
