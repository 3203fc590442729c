package dev.sluice.internal.flow;

import dev.sluice.internal.expression.Value;

/** Is told what a step relies on outside its flow. {@code field} is a JSON Pointer from the step. */
public interface Needs {
    void handler(String field, String name);

    void flow(String field, String key);

    void secret(String field, String name);

    void url(String field, Value url);

    /** A variable that is read other than by an expression with its {@code =}. {@code hint} ends the warning. */
    void variable(String field, String name, String hint);

    /** Something that is allowed, but can hardly be meant. */
    void doubt(String field, String message);
}
