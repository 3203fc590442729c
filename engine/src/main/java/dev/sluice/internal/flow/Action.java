package dev.sluice.internal.flow;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a step does. Each type of step has a record of its own, and the rest of the engine knows it only by the traits
 * here.
 */
public interface Action {
    /** The steps that it starts: its {@code next}, its cases or its branches. */
    List<String> targets();

    /** The variables that it is known to set. */
    default Stream<String> variablesSet() {
        return Stream.empty();
    }

    /** Whether the step itself gives the name a value in that field, which is a JSON Pointer from the step. */
    default boolean binds(String field, String name) {
        return false;
    }

    /** Says what it relies on outside its flow, so that a publish can warn of what is missing. */
    default void tellNeeds(Needs needs) {}

    /** Null if it may raise that error. */
    default @Nullable String whyNeverRaised(String code) {
        return null;
    }

    /** It neither waits nor does work, so a loop of only such steps is refused. */
    interface Idle extends Action {}

    /** It has one way on. */
    interface Sequential extends Action {
        String next();

        @Override
        default List<String> targets() {
            return List.of(next());
        }
    }

    /** It has an outcome, which {@code result} may keep. */
    interface Producing extends Sequential {
        @Nullable
        String result();

        @Override
        default Stream<String> variablesSet() {
            return Stream.ofNullable(result());
        }
    }

    /** It can fail and be tried again. */
    interface Attempted extends Producing {
        Retry retry();
    }

    /** One of the application's handlers does it. */
    interface Task extends Attempted {
        String handler();

        boolean inline();
    }

    /** It starts instances of a flow. */
    interface Call extends Producing {
        String flow();
    }

    /** It ends at a time. */
    interface Timer extends Sequential {
        Timing timing();
    }

    /** It ends on events: on one for each key or, if {@code any}, on the first. */
    interface Receive extends Sequential {
        EventWait event();

        boolean any();
    }

    /** It starts a path for each branch, and they meet at {@code join}. */
    interface Fork extends Action {
        List<String> branches();

        String join();

        @Override
        default List<String> targets() {
            return branches();
        }
    }

    /** It goes on once all branches have arrived or, if {@code any}, the first. */
    interface Join extends Sequential {
        boolean any();
    }

    /** It ends its path, or the whole instance. */
    interface End extends Action {
        boolean terminate();

        @Nullable
        String error();

        @Override
        default List<String> targets() {
            return List.of();
        }
    }
}
