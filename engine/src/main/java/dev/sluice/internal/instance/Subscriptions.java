package dev.sluice.internal.instance;

import dev.sluice.Limits;
import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.flow.EventWait;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.Unparsed;
import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.state.SentEvent;
import dev.sluice.internal.state.Subscription;
import dev.sluice.internal.state.TimerState;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.state.Within;
import dev.sluice.internal.store.instance.VariableDelta;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a visit waits for in the way of events, and what one does to it when it comes. */
public final class Subscriptions {
    private Subscriptions() {}

    /** Gives the visit exactly the subscriptions of the step, keeping those whose text has not changed. */
    public static void arm(InstanceEdit edit, Visit visit, Step step) throws ExpressionException {
        List<Subscription> armed = new ArrayList<>();
        for (Map.Entry<String, EventWait> wait : waitsOf(step).entrySet()) {
            String source = wait.getValue().source();
            List<Subscription> unchanged = visit.subscriptions.stream()
                    .filter(old ->
                            old.catchId().equals(wait.getKey()) && old.source().equals(source))
                    .toList();
            armed.addAll(unchanged.isEmpty() ? subscribe(edit, visit, wait.getKey(), wait.getValue()) : unchanged);
        }
        visit.subscriptions = armed;
    }

    /** Computes the keys from the present variables, unless some of them have come. */
    public static void recompute(InstanceEdit edit, Visit visit, Step step) throws ExpressionException {
        Function<List<Subscription>, List<String>> keysOf =
                all -> all.stream().map(one -> Json.write(one.key())).toList();
        List<Subscription> armed = new ArrayList<>();
        for (Map.Entry<String, EventWait> wait : waitsOf(step).entrySet()) {
            List<Subscription> before = visit.subscriptions.stream()
                    .filter(old -> old.catchId().equals(wait.getKey()))
                    .toList();
            List<Subscription> anew = visit.received > 0 && wait.getKey().equals(TimerState.OWN)
                    ? before
                    : subscribe(edit, visit, wait.getKey(), wait.getValue());
            armed.addAll(keysOf.apply(anew).equals(keysOf.apply(before)) ? before : anew);
        }
        visit.subscriptions = armed;
    }

    /** By catch id, the step's own first. */
    public static Map<String, EventWait> waitsOf(Step step) {
        Map<String, EventWait> waits = new LinkedHashMap<>();
        if (step.action() instanceof Action.Receive receive) {
            waits.put(TimerState.OWN, receive.event());
        }
        for (Catch candidate : step.catches()) {
            if (candidate.cause() instanceof EventWait wait) {
                waits.put(candidate.id(), wait);
            }
        }
        return waits;
    }

    /** Whether an event must have a key, as it matters which of several it would count for. */
    public static boolean needsKeys(InstanceEdit edit, OpenVisit open, Subscription subscription) {
        return subscription.catchId().equals(TimerState.OWN)
                && !((Action.Receive) edit.stepOf(open).action()).any()
                && open.visit.subscriptions.stream()
                                        .filter(other -> other.catchId().equals(TimerState.OWN))
                                        .count()
                                + open.visit.received
                        > 1;
    }

    /** An event, what it counts for and, if it had to wait, since when. */
    public record Arrival(
            Subscription subscription,
            SentEvent event,
            @Nullable Long keptSince) {}

    /** Hands the event to the visit. If its data does not fit, opens an incident instead and gives false. */
    public static boolean deliver(InstanceEdit edit, OpenVisit open, Subscription subscription, SentEvent event) {
        return deliver(edit, open, List.of(new Arrival(subscription, event, null)));
    }

    /** Whether the data of the subscription's events is gathered by key in one variable. */
    public static boolean gathers(InstanceEdit edit, OpenVisit open, Subscription subscription) {
        return subscription.oneOfList()
                && subscription.catchId().equals(TimerState.OWN)
                && edit.stepOf(open).action() instanceof Action.Receive receive
                && !receive.any()
                && receive.event().result() != null;
    }

    /** Several may come together if they are {@link #gathers gathered}, so that their variable is written once. */
    public static boolean deliver(InstanceEdit edit, OpenVisit open, List<Arrival> arrivals) {
        Step step = edit.stepOf(open);
        Arrival last = arrivals.getLast();
        String result = Objects.requireNonNull(
                        waitsOf(step).get(last.subscription().catchId()))
                .result();
        open.tookEvent = true;
        boolean isGathered = gathers(edit, open, last.subscription());
        edit.cameIn(new Input.Arrived(
                open.path(),
                arrivals.stream()
                        .map(arrival -> forHistory(arrival, isGathered, result))
                        .toList()));
        try {
            Object data = result != null && isGathered
                    ? withEarlierKeys(edit, open.visit, result, arrivals)
                    : Json.parse(last.event().data());
            VariableDelta delta = new VariableDelta(variablesOf(edit.bounds(), result, data), Set.of());
            edit.history()
                    .signed(
                            last.event().by(),
                            () -> edit.locals().change(step.id(), leadsTo(open, step, last), delta, result));
        } catch (SluiceException e) {
            edit.incidents()
                    .open(
                            open,
                            "The event " + last.event().id() + " is kept, as its data does not fit. " + e.getMessage());
            return false;
        }
        arrivals.forEach(
                arrival -> edit.history().signed(arrival.event().by(), () -> receive(edit, open, step, arrival)));
        return true;
    }

    /** The scopes in which the event's data is to be seen. */
    private static @Nullable Within leadsTo(OpenVisit open, Step step, Arrival arrival) {
        return step.findCatch(arrival.subscription().catchId())
                        .filter(Catch::inside)
                        .isPresent()
                ? open.visit.sees()
                : open.visit.route.within();
    }

    /** Its data is where {@link #variablesOf} puts it. */
    private static Input.Arrival forHistory(Arrival arrival, boolean isGathered, @Nullable String result) {
        SentEvent event = arrival.event();
        String catchId = arrival.subscription().catchId();
        Input.Data data = isGathered || event.data().equals("null")
                ? Input.Data.unkept(event.data())
                : result != null
                        ? Input.Data.keptAs(result)
                        : event.data().startsWith("{") ? Input.Data.SPREAD : Input.Data.keptAs("data");
        return new Input.Arrival(
                event.type(),
                arrival.subscription().key(),
                catchId.equals(TimerState.OWN) ? null : catchId,
                data,
                event.broadcast(),
                arrival.keptSince(),
                event.timeToLiveMillis() == Input.Arrival.USUAL_TIME_TO_LIVE_MILLIS ? null : event.timeToLiveMillis());
    }

    private static void receive(InstanceEdit edit, OpenVisit open, Step step, Arrival arrival) {
        Subscription subscription = arrival.subscription();
        SentEvent event = arrival.event();
        boolean own = subscription.catchId().equals(TimerState.OWN);
        edit.history()
                .add(new StepEntry.EventReceived(
                        step.id(),
                        event.id(),
                        event.type(),
                        event.key(),
                        own ? null : subscription.catchId(),
                        event.broadcast()));
        if (!own) {
            edit.walk().takeCatch(open, step.findCatch(subscription.catchId()).orElseThrow());
            return;
        }
        open.visit.received++;
        open.outcome = event.data();
        open.visit.subscriptions.remove(subscription);
        if (event.broadcast()
                || ((Action.Receive) step.action()).any()
                || (open.keysNotRead.isEmpty()
                        && open.visit.subscriptions.stream()
                                .noneMatch(other -> other.catchId().equals(TimerState.OWN)))) {
            edit.walk().finish(open);
        }
    }

    /** The variables that an event's data becomes. Data that has no fields is kept as {@code data}. */
    public static Map<String, String> variablesOf(Bounds bounds, @Nullable String result, @Nullable Object data) {
        if (result != null) {
            return Map.of(result, bounds.variable(result, data));
        }
        if (data instanceof Map<?, ?> fields) {
            return bounds.variables(fields);
        }
        return data == null ? Map.of() : Map.of("data", bounds.variable("data", data));
    }

    private static Object withEarlierKeys(InstanceEdit edit, Visit visit, String result, List<Arrival> arrivals) {
        Map<Object, @Nullable Object> byKey = new LinkedHashMap<>();
        if (visit.received > 0 && edit.locals().scope(visit.sees()).variable(result) instanceof Map<?, ?> earlier) {
            byKey.putAll(earlier);
        }
        for (Arrival arrival : arrivals) {
            Object data = Unparsed.value(arrival.event().data());
            // A broadcast counts for every key that has yet to come.
            (arrival.event().broadcast() ? visit.subscriptions : List.of(arrival.subscription()))
                    .stream()
                            .filter(awaited -> awaited.catchId().equals(TimerState.OWN))
                            .forEach(awaited -> byKey.put(Objects.requireNonNull(awaited.key()), data));
        }
        return byKey;
    }

    private static List<Subscription> subscribe(InstanceEdit edit, Visit visit, String catchId, EventWait wait)
            throws ExpressionException {
        List<@Nullable String> keys = new ArrayList<>();
        boolean isList = false;
        if (wait.key() == null) {
            keys.add(edit.before().businessKey());
        } else {
            Scope scope = edit.locals().scope(visit.sees());
            keys.addAll(Evaluate.keys(wait.key(), scope));
            isList = keys.size() > 1 || wait.key().evaluate(scope) instanceof List;
        }
        edit.bounds().atMost(Limits.Name.EVENT_KEYS, keys.size(), "keys to wait for");
        long notBefore = switch (wait.since()) {
            case INSTANCE -> InstanceBody.of(edit.before()).eventsSince();
            case STEP -> visit.enteredAt;
            case ANY -> 0;
        };
        Broadcasts.beginListening(edit, visit, catchId, wait.type());
        List<Subscription> subscriptions = new ArrayList<>();
        for (String key : keys) {
            edit.latecomers().expect(wait.type(), key);
            subscriptions.add(
                    new Subscription(visit.serial++, catchId, wait.source(), wait.type(), key, notBefore, isList));
        }
        return subscriptions;
    }
}
