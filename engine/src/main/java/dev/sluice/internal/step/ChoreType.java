package dev.sluice.internal.step;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.Chore;
import java.util.function.BiPredicate;

/** A kind of chore, and how to do it. {@code runner} gives false if the lease was lost. */
public record ChoreType<C extends Chore>(Class<C> body, BiPredicate<ChoreContext, C> runner) {
    public String name() {
        return body.getAnnotation(JsonTypeName.class).value();
    }

    public boolean run(ChoreContext context) {
        return runner.test(context, Json.read(context.task().content().body(), body));
    }
}
