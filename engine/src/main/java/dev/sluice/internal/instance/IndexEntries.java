package dev.sluice.internal.instance;

import dev.sluice.internal.state.Comparison;
import dev.sluice.internal.state.VariableIndex;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Position;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps an instance's entries in its flow's {@link VariableIndex}es, in the commit that changes its variables. */
final class IndexEntries {
    private IndexEntries() {}

    static void write(InstanceEdit edit) {
        Position instance = edit.before().position();
        VariableDelta delta = edit.variables().delta();
        for (VariableIndex index : VariableIndex.of(edit.flow())) {
            boolean isTouched = Stream.concat(delta.set().keySet().stream(), delta.unset().stream())
                    .anyMatch(name -> Comparison.reads(index.path(), name));
            if (isTouched || edit.isNew()) {
                // The entry to remove is that of the value which the commit really replaces.
                edit.relyOnWholeInstance();
                Optional<Document> before = edit.isNew()
                        ? Optional.empty()
                        : index.entryOf(instance, edit.before().variables());
                Optional<Document> after =
                        index.entryOf(instance, edit.variables().texts());
                if (!before.equals(after)) {
                    before.map(Document::key).ifPresent(edit.unit()::delete);
                    after.ifPresent(edit.unit()::put);
                }
            }
        }
    }
}
