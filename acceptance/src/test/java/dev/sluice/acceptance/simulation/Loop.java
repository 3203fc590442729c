package dev.sluice.acceptance.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.acceptance.simulation.Token.Kind;
import dev.sluice.internal.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** The items of one visit of a scope with {@code forEach}. History names neither their starts nor their ends. */
final class Loop {
    private final Course course;
    private final Token token;
    private final JsonNode items;
    private final SortedMap<Integer, JsonNode> outputs = new TreeMap<>();
    private final List<Token> justOpened = new ArrayList<>();
    private int started;
    private boolean isOver;

    Loop(Course course, Token token) {
        this.course = course;
        this.token = token;
        this.items = course.stepOf(token).path("forEach");
    }

    void goOn() {
        justOpened.clear();
        if (token.hasIncident) {
            return;
        }
        if (isOver || outputs.size() == items.size()) {
            course.totals.add(
                    "items that until interrupted", course.membersOf(token).size());
            course.interruptInside(token);
            ArrayNode result = Json.MAPPER.createArrayNode();
            token.outcome = result.addAll(outputs.values());
        }
        int parallelism = course.stepOf(token).path("parallelism").asInt(100);
        while (!isOver && started < items.size() && started - outputs.size() < parallelism) {
            Token item = course.add(new Token(Kind.ITEM, token.step, token.trail.into(started), token));
            item.item = started;
            item.keepsResults = true;
            item.variables.put("itemIndex", started).set("item", items.get(started++));
            course.open(item);
            justOpened.add(item);
        }
        course.due.push(token);
    }

    void finish(Token item) {
        JsonNode scope = course.stepOf(token);
        isOver |= course.variables.isTrue(scope.path("until"), item);
        outputs.put(item.item, item.outcome);
        course.remove(item);
        course.undo.finished(item);
        course.totals.count("items that ended");
        goOn();
    }

    void collectError(Token item, String code) {
        outputs.put(item.item, Json.MAPPER.createObjectNode().put("error", code));
        course.interruptInside(item);
        course.interrupt(other -> other == item, "scope");
        course.totals.count("items whose error was collected");
        goOn();
    }

    /** The items that were to start could not have their catches armed. */
    void getStuck() {
        for (Token item : justOpened) {
            course.membersOf(item).forEach(course::remove);
            course.remove(item);
            started--;
        }
        justOpened.clear();
        token.hasIncident = true;
    }

    void retry() {
        token.hasIncident = false;
        goOn();
    }
}
