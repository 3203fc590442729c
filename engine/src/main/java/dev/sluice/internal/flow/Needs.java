package dev.sluice.internal.flow;

import dev.sluice.internal.expression.Value;

/** Is told what a step relies on outside its flow. {@code field} is a JSON Pointer from the step. */
public interface Needs {
    void handler(String field, String name);

    void flow(String field, String key);

    void secret(String field, String name);

    void url(String field, Value url);
}
