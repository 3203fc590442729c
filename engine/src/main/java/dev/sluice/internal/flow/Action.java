package dev.sluice.internal.flow;

import dev.sluice.internal.expression.Value;
import java.util.List;
import java.util.Map;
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

    /** It has one way on or, if it is another step's {@code undo}, none. */
    interface Sequential extends Action {
        String NO_NEXT = "";

        String next();

        @Override
        default List<String> targets() {
            return next().equals(NO_NEXT) ? List.of() : List.of(next());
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

        /** The name of the limit that its attempts count against. */
        @Nullable
        String throttle();
    }

    /** One of the application's handlers does it. */
    interface Task extends Attempted {
        String handler();

        boolean inline();
    }

    /** A person or a worker answers it. */
    interface Asking extends Action {
        /** Null for a person. */
        @Nullable
        String topic();

        Question question();
    }

    /** It starts instances of a flow. */
    interface Call extends Producing {
        String flow();

        /** Whether an error that a child does not catch ends it, in place of opening an incident. */
        boolean propagates();

        /** Whether the fields of its output become variables. */
        boolean merges();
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

    /** It starts a path for each branch. They meet at {@code join} or, without one, belong to no fork. */
    interface Fork extends Action {
        /** A default is the last. */
        List<String> branches();

        @Nullable
        String join();

        /** Whether only some of the branches may run. */
        boolean isConditional();

        @Override
        default List<String> targets() {
            return branches();
        }
    }

    /** It goes on once all branches have arrived or, if {@code any}, the first. */
    interface Join extends Sequential {
        boolean any();
    }

    /** A join that no fork names. It takes the paths of its scope, wherever they began. */
    interface FreeJoin extends Sequential {
        /** It goes on once no other path can come, however few have. */
        boolean takesWhatCanCome();

        /** How many paths are enough, if the flow says. */
        @Nullable
        Integer count();
    }

    /** It has steps of its own. */
    interface Nest extends Producing {
        String start();

        /** Its own variables. */
        Map<String, Value> with();

        /** Whether it runs its steps once for each item of a list. */
        boolean loops();

        /** Whether an item's error ends only that item. */
        boolean collectsErrors();
    }

    /** It takes back the visits of a step or a scope or, with null, of the scope that it is in. */
    interface Undo extends Sequential {
        @Nullable
        String of();
    }

    /** It offers an error to the catches around it. */
    interface Raise extends Sequential {
        String error();
    }

    /** It ends its path, or all of its scope. */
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
