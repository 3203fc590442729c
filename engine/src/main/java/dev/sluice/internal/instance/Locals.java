package dev.sluice.internal.instance;

import dev.sluice.Limits;
import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.history.RawJson;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.state.Within;
import dev.sluice.internal.store.instance.VariableDelta;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The variables that scopes have of their own, as JSON text. Each frame keeps them as another visit does its input. */
public final class Locals {
    private final InstanceEdit edit;
    private final Map<String, Map<String, String>> byFrame = new HashMap<>();

    Locals(InstanceEdit edit) {
        this.edit = edit;
    }

    @SuppressWarnings("unchecked")
    public static Map<String, String> parse(@Nullable String stored) {
        return stored == null ? Map.of() : Json.read(stored, TreeMap.class);
    }

    /** Reading them guards the frame. */
    public Map<String, String> of(Within level) {
        if (!level.hasVariables()) {
            return Map.of();
        }
        Map<String, String> values = byFrame.get(level.id());
        if (values == null) {
            values = parse(VisitParts.inputOf(edit.facts(), edit.visits().get(level.id())));
            byFrame.put(level.id(), values);
        }
        return values;
    }

    /** Those of all the scopes around a path. An inner one hides an outer one of its name. */
    private Map<String, String> seenFrom(@Nullable Within within) {
        if (within == null) {
            return Map.of();
        }
        Map<String, String> outer = seenFrom(within.outer());
        return within.hasVariables() ? new VariableDelta(of(within), Set.of()).applyTo(outer) : outer;
    }

    /** What an expression sees in those scopes. */
    Scope scope(@Nullable Within within) {
        return scope(within, edit.now(), edit.definition().zone());
    }

    Scope scope(@Nullable Within within, long time, ZoneId zone) {
        return edit.variables().scope(time, zone, seenFrom(within));
    }

    /** With {@code more} variables, as JSON text. */
    Scope scope(@Nullable Within within, Map<String, String> more) {
        return edit.variables()
                .scope(
                        edit.now(),
                        edit.definition().zone(),
                        new VariableDelta(more, Set.of()).applyTo(seenFrom(within)));
    }

    /** With the instance's behind them, which are not guarded. */
    Map<String, String> all(@Nullable Within within) {
        return within == null
                ? edit.variables().texts()
                : new VariableDelta(seenFrom(within), Set.of())
                        .applyTo(edit.variables().texts());
    }

    /** Gives the frame's visit exactly these. */
    void hold(Visit frame, Map<String, String> values) {
        byFrame.put(Objects.requireNonNull(frame.sees()).id(), values);
        frame.input = Json.write(new TreeMap<>(values));
        frame.inputApart = null;
        edit.walk().built(frame.input.length());
    }

    /** Drops what was held for visits that have come to nothing. */
    public void forget() {
        byFrame.clear();
    }

    /**
     * Writes each variable to the innermost scope that has it, or else to the instance: all of them or, past a limit, none.
     *
     * @param result the one that is a step's result, which an item takes as its own
     */
    void change(String step, @Nullable Within within, VariableDelta delta, @Nullable String result) {
        if (within == null) {
            edit.changeVariables(step, delta);
            return;
        }
        Map<Within, Map<String, String>> own = new LinkedHashMap<>();
        Map<String, String> set = new HashMap<>();
        Set<String> unset = new HashSet<>();
        delta.set()
                .forEach((name, json) -> ownerOf(within, name, name.equals(result))
                        .map(level -> own.computeIfAbsent(level, unseen -> new HashMap<>()))
                        .orElse(set)
                        .put(name, json));
        // To remove one would uncover the outer variable of its name.
        delta.unset()
                .forEach(name -> ownerOf(within, name, false)
                        .ifPresentOrElse(
                                level -> own.computeIfAbsent(level, unseen -> new HashMap<>())
                                        .put(name, "null"),
                                () -> unset.add(name)));
        own.forEach((level, changes) -> {
            long size = Bounds.size(changed(level, changes));
            if (size > Bounds.size(of(level))) {
                edit.bounds()
                        .atMost(
                                Limits.Name.INSTANCE_VARIABLES_BYTES,
                                size,
                                "bytes in the variables of scope " + level.step());
            }
        });
        edit.changeVariables(step, new VariableDelta(set, unset));
        own.forEach((level, changes) -> {
            hold(edit.visits().get(level.id()).visit, changed(level, changes));
            edit.history().add(new InstanceEntry.VariablesChanged(step, RawJson.of(changes), null, level.step()));
            edit.walk().variablesChanged();
        });
    }

    private Map<String, String> changed(Within level, Map<String, String> changes) {
        return new VariableDelta(changes, Set.of()).applyTo(of(level));
    }

    private Optional<Within> ownerOf(@Nullable Within within, String name, boolean isResult) {
        return Within.levels(within).stream()
                .filter(level -> (isResult && level.keepsResults()) || of(level).containsKey(name))
                .findFirst();
    }
}
