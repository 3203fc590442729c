package dev.sluice.mongodb.internal;

import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.row.StoredRow;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.conversions.Bson;

/** Has the server leave out the data of documents that are too large for a read. */
final class Skims {
    private static final Map<Skim, Bson> STAGES =
            Arrays.stream(Skim.values()).collect(Collectors.toMap(skim -> skim, Skims::stage));

    private Skims() {}

    static List<Bson> after(List<Bson> stages, Skim skim) {
        return skim == Skim.WHOLE
                ? stages
                : Stream.concat(stages.stream(), Stream.of(STAGES.get(skim))).toList();
    }

    static String bodyOf(Fields stored) {
        return Objects.requireNonNullElse(stored.textOrNull("body"), StoredRow.UNREAD);
    }

    /** An instance loses its variables, a task its content's body, and any other document its body. */
    private static Bson stage(Skim skim) {
        return BsonDocument.parse("""
                {$replaceWith: {$switch: {
                  branches: [
                    {case: {$lte: [{$bsonSize: '$$ROOT'}, %d]}, then: '$$ROOT'},
                    {case: '$variables', then: {$unsetField: {input: '$$ROOT', field: 'variables'}}},
                    {case: '$content', then: {$mergeObjects: [
                      '$$ROOT', {content: {$unsetField: {input: '$content', field: 'body'}}}]}}],
                  default: {$unsetField: {input: '$$ROOT', field: 'body'}}}}}
                """.formatted(skim.mostBytes()));
    }
}
