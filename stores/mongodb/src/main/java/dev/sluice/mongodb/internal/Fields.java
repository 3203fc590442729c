package dev.sluice.mongodb.internal;

import java.util.HexFormat;
import java.util.List;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** Builds and reads a stored document. A null is a missing field. */
final class Fields {
    static final String ID = "_id";
    /** See {@link #order}. */
    static final String ORDER = "order";

    private final BsonDocument document;

    Fields() {
        this(new BsonDocument());
    }

    Fields(BsonDocument document) {
        this.document = document;
    }

    /** A time and an id as one text that sorts as they do, so that a page is one range of one key. */
    static String order(long time, String id) {
        return HexFormat.of().toHexDigits(time ^ Long.MIN_VALUE) + id;
    }

    static BsonArray numbers(List<Integer> values) {
        return new BsonArray(values.stream().map(BsonInt32::new).toList());
    }

    Fields put(String name, @Nullable String value) {
        return value == null ? this : put(name, new BsonString(value));
    }

    Fields put(String name, @Nullable Long value) {
        return value == null ? this : put(name, new BsonInt64(value));
    }

    Fields put(String name, int value) {
        return put(name, new BsonInt32(value));
    }

    Fields put(String name, @Nullable BsonValue value) {
        if (value != null) {
            document.put(name, value);
        }
        return this;
    }

    BsonDocument bson() {
        return document;
    }

    String text(String name) {
        return document.getString(name).getValue();
    }

    @Nullable
    String textOrNull(String name) {
        return document.containsKey(name) ? text(name) : null;
    }

    long number(String name) {
        return document.getNumber(name).longValue();
    }

    @Nullable
    Long numberOrNull(String name) {
        return document.containsKey(name) ? number(name) : null;
    }

    int integer(String name) {
        return document.getNumber(name).intValue();
    }

    Fields part(String name) {
        return new Fields(document.getDocument(name));
    }
}
