package dev.sluice.internal.instance;

import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.FlowGraph;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.state.Within;
import dev.sluice.internal.store.task.TaskKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The joins that no fork names. Each path that comes to one waits there, so what it waits for is read off the other visits. */
public final class FreeJoins {
    private record Place(@Nullable String frame, String join) {}

    private final InstanceEdit edit;
    private final FlowDefinition flow;
    private final Map<Place, List<OpenVisit>> waiting = new LinkedHashMap<>();

    /** By frame: the steps to which its other paths and its catches may go next. */
    private final Map<@Nullable String, List<String>> ahead = new HashMap<>();

    private FreeJoins(InstanceEdit edit) {
        this.edit = edit;
        this.flow = edit.definition();
        edit.visits().inOrder().stream().filter(open -> !open.visit.isLate()).forEach(this::add);
    }

    /** Lets one go on, and gives whether any could. If none can, those that never will get an incident. */
    static boolean releaseOne(InstanceEdit edit) {
        return new FreeJoins(edit).releaseOne();
    }

    /** One of the paths goes on for all: one that a fork's join waits for, if there is any. */
    public static void release(InstanceEdit edit, List<OpenVisit> paths) {
        edit.cameIn(new Input.Met(paths.stream().map(OpenVisit::path).toList()));
        OpenVisit heir = paths.stream()
                .filter(open -> open.visit.route.joinId() != null)
                .findFirst()
                .orElse(paths.getFirst());
        for (OpenVisit other : paths) {
            if (!other.id.equals(heir.id)) {
                edit.visits().end(other);
                Joins.endPath(edit, other.visit.route);
            }
        }
        edit.walk().finish(heir);
    }

    private void add(OpenVisit open) {
        Step step = Frames.waitingAt(edit.stepOf(open), open.visit);
        String frame = Within.idOf(open.visit.route.within());
        if (open.kind == TaskKind.ENTRY) {
            aheadIn(frame).add(step.id());
        } else if (step.action() instanceof Action.FreeJoin) {
            waiting.computeIfAbsent(new Place(frame, step.id()), place -> new ArrayList<>())
                    .add(open);
        } else {
            aheadIn(frame).addAll(step.action().targets());
            step.catches().stream()
                    .filter(each -> mayBringAPath(open.visit, each))
                    .forEach(each -> aheadIn(each.inside() ? Within.idOf(open.visit.sees()) : frame)
                            .add(each.next()));
        }
    }

    /** One that interrupts inside would end the paths that wait.  One for a raised error could hold a join for ever. */
    private static boolean mayBringAPath(Visit visit, Catch candidate) {
        boolean isSpent = visit.timers.stream()
                .anyMatch(timer -> timer.spent() && timer.catchId().equals(candidate.id()));
        return !isSpent
                && !(candidate.inside() && (candidate.interrupt() || candidate.cause() instanceof Catch.ErrorCode));
    }

    private List<String> aheadIn(@Nullable String frame) {
        return ahead.computeIfAbsent(frame, unseen -> new ArrayList<>());
    }

    private boolean releaseOne() {
        List<Place> unawaited = new ArrayList<>();
        for (Map.Entry<Place, List<OpenVisit>> at : waiting.entrySet()) {
            Place place = at.getKey();
            int enough = enoughFor(place);
            if (at.getValue().size() >= enough) {
                release(edit, at.getValue().subList(0, enough));
                return true;
            }
            if (!FlowGraph.reach(flow, aheadIn(place.frame).stream()).contains(place.join)) {
                unawaited.add(place);
            }
        }
        Optional<Place> ready = unawaited.stream()
                .filter(place -> joinAt(place).takesWhatCanCome()
                        && unawaited.stream().noneMatch(other -> holdsUp(other, place)))
                .findFirst();
        if (ready.isPresent()) {
            release(edit, pathsAt(ready.get()));
            return true;
        }
        unawaited.stream().filter(place -> !joinAt(place).takesWhatCanCome()).forEach(this::reportStuck);
        return false;
    }

    /** Of two that lead to each other and take what can come, neither waits for the other. */
    private boolean holdsUp(Place other, Place place) {
        return !other.equals(place)
                && leadsTo(other, place)
                && !(joinAt(other).takesWhatCanCome() && leadsTo(place, other));
    }

    private boolean leadsTo(Place from, Place to) {
        return Objects.equals(from.frame, to.frame)
                && FlowGraph.reach(flow, Stream.of(from.join)).contains(to.join);
    }

    private int enoughFor(Place place) {
        Action.FreeJoin join = joinAt(place);
        return Objects.requireNonNullElseGet(
                join.count(), () -> join.takesWhatCanCome() ? Integer.MAX_VALUE : FlowGraph.waysTo(flow, place.join));
    }

    private void reportStuck(Place place) {
        List<OpenVisit> paths = pathsAt(place);
        if (paths.stream().allMatch(open -> open.visit.incident == null)) {
            edit.incidents()
                    .open(
                            paths.getFirst(),
                            "The join waits for " + enoughFor(place) + " paths and has " + paths.size()
                                    + ", but no other can come to it");
        }
    }

    private List<OpenVisit> pathsAt(Place place) {
        return Objects.requireNonNull(waiting.get(place));
    }

    private Action.FreeJoin joinAt(Place place) {
        return (Action.FreeJoin) flow.step(place.join).action();
    }
}
