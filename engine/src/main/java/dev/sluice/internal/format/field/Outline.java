package dev.sluice.internal.format.field;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.format.document.Place;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where each step of a file stands, and what others make of it. It is known before any step is read. */
public final class Outline {
    private final Map<String, Place> places = new LinkedHashMap<>();
    private final Map<String, String> scopes = new HashMap<>();
    private final Set<String> undoSteps = new HashSet<>();
    private final Set<String> pairedJoins = new HashSet<>();

    public Outline(Place flow) {
        add(flow, null);
    }

    /** Those of scopes too. */
    public static int countSteps(JsonNode flowOrScope) {
        return flowOrScope
                .path("steps")
                .valueStream()
                .mapToInt(step -> 1 + countSteps(step))
                .sum();
    }

    private void add(Place owner, @Nullable String scope) {
        for (Place step : owner.at("steps").fields()) {
            Place other = places.putIfAbsent(step.name(), step);
            if (other != null) {
                step.refuse("The id " + Wording.quote(step.name()) + " is also that of " + other.path()
                        + "; ids are unique in the whole flow");
                continue;
            }
            if (scope != null) {
                scopes.put(step.name(), scope);
            }
            Optional.ofNullable(step.at("undo").text()).ifPresent(undoSteps::add);
            Optional.ofNullable(step.at("join").text()).ifPresent(pairedJoins::add);
            add(step, step.name());
        }
    }

    /** By id, in the file's order. */
    public Map<String, Place> places() {
        return Collections.unmodifiableMap(places);
    }

    /** Null for one of the flow's own. */
    public @Nullable String scopeOf(String step) {
        return scopes.get(step);
    }

    public boolean isUndoOfAnother(String step) {
        return undoSteps.contains(step);
    }

    public boolean isJoinOfAFork(String step) {
        return pairedJoins.contains(step);
    }

    /** Reads the id of a step that a path in the scope {@code level} goes to. */
    String reference(Place place, @Nullable String level) {
        String id = stepBeside(place, level);
        if (isUndoOfAnother(id) && places.containsKey(id) && !places.get(id).has("next")) {
            place.refuse("The step " + Wording.quote(id) + " is another's undo, so no path can lead to it");
        }
        return id;
    }

    public String stepBeside(Place place, @Nullable String level) {
        String id = anyStep(place);
        String itsScope = scopeOf(id);
        if (places.containsKey(id) && !Objects.equals(itsScope, level)) {
            place.refuse(
                    level == null || isInside(id, level)
                            ? "The step " + Wording.quote(id) + " is inside the scope "
                                    + Wording.quote(String.valueOf(itsScope)) + ", which is entered only at its start"
                            : "The step " + Wording.quote(id) + " is not in the scope " + Wording.quote(level)
                                    + ", which is left only by its own next or catch");
        }
        return id;
    }

    public String anyStep(Place place) {
        String id = place.text();
        if (id != null && !places.containsKey(id)) {
            place.refuse("There is no step " + Wording.quote(id), id, places.keySet());
        }
        return place.textOr("");
    }

    private boolean isInside(String step, String scopeId) {
        String around = scopeOf(step);
        return around != null && (around.equals(scopeId) || isInside(around, scopeId));
    }
}
