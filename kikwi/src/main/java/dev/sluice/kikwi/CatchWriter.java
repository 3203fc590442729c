package dev.sluice.kikwi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.foreign.FeelText;
import dev.sluice.internal.format.foreign.ForeignNames;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes the boundary events of one node as catches. */
final class CatchWriter {
    private static final String ANY_ERROR = "*";
    private static final String NEVER = "9999-12-31";

    private final Translation translation;
    private final Providers providers;
    private final Notes notes;
    private final ObjectNode step;
    private final @Nullable Branch branch;
    private final ForeignNames ids = new ForeignNames();
    private final Set<String> errors = new HashSet<>();

    CatchWriter(Translation translation, Providers providers, Notes notes, ObjectNode step, @Nullable Branch branch) {
        this.translation = translation;
        this.providers = providers;
        this.notes = notes;
        this.step = step;
        this.branch = branch;
    }

    void write(Node host, Node boundary) {
        translation.markUsed(boundary);
        switch (boundary.kind()) {
            case BOUNDARY_ERROR_HANDLER -> error(host, boundary);
            case BOUNDARY_NON_INTERRUPTIVE_TIMER -> repeating(boundary);
            default -> {
                ObjectNode caught = add(boundary);
                if (boundary.kind() == Kind.BOUNDARY_INTERRUPTIVE_TIMER) {
                    providers.writeDueTime(boundary, caught);
                } else {
                    providers.writeEvent(boundary, caught);
                }
                caught.put("next", translation.next(boundary, branch));
            }
        }
    }

    private void error(Node host, Node handler) {
        String code = handler.text("errorCode").isBlank() ? ANY_ERROR : handler.text("errorCode");
        if (errors.contains(ANY_ERROR) || !errors.add(code)) {
            notes.add(handler, "An earlier error handler always wins over it, so it is left out.");
            return;
        }
        if (host.kind() == Kind.EXTERNAL_TASK) {
            notes.add(
                    handler,
                    "Kikwiflow never fires an error handler of an external task. Here it catches the task's business"
                            + " errors.");
        }
        add(handler)
                .put("error", code)
                .put(
                        "next",
                        handler.outgoing().size() > 1
                                ? translation.forkLater(handler, branch)
                                : translation.next(handler, branch));
    }

    private void repeating(Node timer) {
        Place policy = timer.at("schedulePolicy");
        int cap = Read.isAbsent(policy.at("maxOccurrences"))
                ? Integer.MAX_VALUE
                : (int) policy.at("maxOccurrences").node().asDouble();
        String type = Read.text(policy.at("type"));
        if (cap < 1
                || type.isEmpty()
                || (type.equals("FIXED_DATES")
                        && policy.at("fixedDates").items().isEmpty())) {
            notes.add(timer, "Its schedule never fires, so it is left out.");
        } else if (type.equals("FIXED_DATES")) {
            fixedDates(timer, cap);
        } else if (type.equals("CRON")
                && Times.duration(Read.text(policy.at("expression"))).isEmpty()) {
            notes.add(
                    timer,
                    "Kikwiflow fails on cron text, and a catch cannot have it, so the timer is left out. Write a catch"
                            + " with every, or a flow with a cron trigger.");
        } else {
            String rate = Times.requiredDuration(policy.at("expression"));
            ObjectNode caught = add(timer).put("after", rate).put("every", rate);
            if (cap < Integer.MAX_VALUE) {
                caught.put("times", cap);
            }
            startSidePath(timer, caught);
        }
    }

    /** Kikwiflow takes the first date of the list that is still ahead, so one that follows a later date never fires. */
    private void fixedDates(Node timer, int cap) {
        List<Instant> dates = new ArrayList<>();
        for (Place date : timer.at("schedulePolicy").at("fixedDates").items()) {
            Optional<Instant> instant = Times.instant(Read.text(date));
            if (instant.isEmpty()) {
                date.refuse(Wording.quote(Read.text(date)) + " is not an ISO 8601 instant");
            } else if (dates.isEmpty() || instant.get().isAfter(dates.getLast())) {
                dates.add(instant.get());
            } else {
                notes.add(
                        timer,
                        "The date " + instant.get() + " follows a later one and never fires, so it is left out.");
            }
        }
        notes.add(
                timer,
                "Each fixed date is a catch. One that is past or beyond maxOccurrences when the step is entered is put"
                        + " off to "
                        + NEVER + ", since it would otherwise fire.");
        for (int i = 0; i < dates.size(); i++) {
            String withinCap = i < cap
                    ? ""
                    : " and now() >= @" + FeelText.text(dates.get(i - cap).toString());
            String date = FeelText.text(dates.get(i).toString());
            startSidePath(
                    timer,
                    add(timer)
                            .put(
                                    "at",
                                    "= if now() < @" + date + withinCap + " then " + date + " else "
                                            + FeelText.text(NEVER)));
        }
    }

    private void startSidePath(Node timer, ObjectNode caught) {
        notes.add(
                timer,
                "A side path that has begun runs to its own end, and the instance completes only then. It never counts"
                        + " as arriving at a join.");
        caught.put("interrupt", false).put("next", translation.next(timer, null));
    }

    private ObjectNode add(Node boundary) {
        return step.withObjectProperty("catch").putObject(ids.claim(ForeignNames.id(boundary.id())));
    }
}
