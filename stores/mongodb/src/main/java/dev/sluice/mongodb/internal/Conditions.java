package dev.sluice.mongodb.internal;

import static dev.sluice.mongodb.internal.Fields.ID;
import static dev.sluice.mongodb.internal.Fields.ORDER;

import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.Filters;
import dev.sluice.internal.store.query.TimeRange;
import dev.sluice.internal.store.query.VariableFilter;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.StoredText;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskStatus;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/** Gathers the conditions of one query. */
final class Conditions {
    private final List<Bson> all = new ArrayList<>();

    static String pathOf(String variable) {
        return "variables." + StoredText.fieldOf(variable);
    }

    static Bson idBeginsWith(String prefix) {
        return beginsWith(ID, prefix);
    }

    static Bson beginsWith(String field, String prefix) {
        return Filters.and(Filters.gte(field, prefix), Filters.lt(field, StoredText.pastPrefix(prefix)));
    }

    static Bson bodyHas(String text) {
        return Filters.regex("body", Pattern.quote(text));
    }

    static Bson inStream(String stream, long from) {
        return Filters.and(
                Filters.gte(ID, Codec.outboxId(stream, from)), Filters.lte(ID, Codec.outboxId(stream, Long.MAX_VALUE)));
    }

    static Bson dueIn(String queue, long now) {
        return Filters.and(
                Schema.is(TaskStatus.PENDING), Filters.eq(Schema.QUEUE, queue), Filters.lte(Schema.DUE_AT, now));
    }

    static Bson claimable(String queue, long now) {
        return Filters.and(dueIn(queue, now), Schema.IS_KNOWN_KIND);
    }

    static Bson visitsOf(Collection<String> instanceIds) {
        return Filters.and(Filters.in("instanceId", instanceIds), Filters.ne("kind", TaskKind.SUBSCRIPTION.name()));
    }

    Conditions add(Bson condition) {
        all.add(condition);
        return this;
    }

    <T> Conditions ifGiven(@Nullable T value, Function<T, Bson> condition) {
        return value == null ? this : add(condition.apply(value));
    }

    Conditions equalIfGiven(String field, @Nullable Object value) {
        return ifGiven(value, given -> Filters.eq(field, given instanceof Enum<?> constant ? constant.name() : given));
    }

    Conditions within(String field, TimeRange range) {
        return range.equals(TimeRange.ANY)
                ? this
                : add(Filters.gte(field, range.from())).add(Filters.lt(field, range.before()));
    }

    /** Of the time by which the collection is ordered. */
    Conditions orderedWithin(TimeRange range) {
        return add(Filters.gte(ORDER, Fields.order(range.from(), "")))
                .add(Filters.lt(ORDER, Fields.order(range.before(), "")));
    }

    Conditions before(@Nullable Position position) {
        return ifGiven(position, given -> Filters.lt(ORDER, Fields.order(given.time(), given.id())));
    }

    Conditions after(@Nullable Position position) {
        return ifGiven(position, given -> Filters.gt(ORDER, Fields.order(given.time(), given.id())));
    }

    Conditions having(List<VariableFilter> variables) {
        for (VariableFilter variable : variables) {
            String path = pathOf(variable.name());
            add(variable.number() ? Filters.regex(path, variable.numberPattern()) : Filters.eq(path, variable.json()));
        }
        return this;
    }

    Bson match() {
        return Aggregates.match(all.isEmpty() ? Filters.empty() : Filters.and(all));
    }
}
