package dev.sluice.bpmn.internal.draft;

import dev.sluice.bpmn.internal.xml.Element;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps that stand for one element, one after another. */
public final class Chain {
    private final FlowDraft draft;
    private final Element element;
    private final @Nullable Step scope;
    private final List<Step> steps = new ArrayList<>();
    private final List<Step> carried = new ArrayList<>();

    /** {@code scope} is null at the top level. */
    public Chain(FlowDraft draft, Element element, @Nullable Step scope) {
        this.draft = draft;
        this.element = element;
        this.scope = scope;
    }

    public Element element() {
        return element;
    }

    public List<Step> steps() {
        return List.copyOf(steps);
    }

    /** Adds the step that has the element's id, name and place. */
    public Step addMain(String type) {
        return append(draft.main(element, type, scope));
    }

    /** Adds a step that serves that one. */
    public Step add(String purpose, String type) {
        return append(draft.helper(element, purpose, type, scope));
    }

    private Step append(Step step) {
        steps.add(step);
        return step;
    }

    public void append(Chain more) {
        steps.addAll(more.steps);
        carried.addAll(more.carried);
    }

    /** Those steps are not on its way, but go with it into any scope that it is put in. */
    public void carry(Chain others) {
        carried.addAll(others.steps);
    }

    /** Another for the same element and scope. */
    public Chain sibling() {
        return new Chain(draft, element, scope);
    }

    /** Puts all its steps into a new scope, which is then its only one. */
    public Step wrap(String purpose) {
        Step wrapper = draft.helper(element, purpose, "scope", scope).put("name", element.label());
        Stream.concat(steps.stream(), carried.stream()).forEach(step -> step.scope = wrapper);
        carried.clear();
        wrapper.lead(
                "start",
                leadTo(Way.to(
                        draft.helper(element, purpose + "-done", "end", wrapper).put("name", "Done"))));
        steps.clear();
        return append(wrapper);
    }

    /** Links its steps, the last to {@code next}, and gives the way into the first. */
    public Way leadTo(Way next) {
        Way way = next;
        for (Step step : steps.reversed()) {
            way = Way.to(step.lead("next", way));
        }
        return way;
    }

    /** The same if the last has its own ways on, or none. */
    public Way close() {
        return leadTo(Way.to(steps.removeLast()));
    }

    /** As an undo must be: one step, which leads nowhere. */
    public Way asOneStep() {
        return Way.to(steps.size() == 1 ? steps.getFirst() : wrap("steps"));
    }

    /** Whether it is inside a loop, whose items keep their steps' results to themselves. */
    public boolean isInLoop() {
        for (Element around = element; around != around.parent(); around = around.parent()) {
            if (around.parts().anyMatch(part -> part.is("multiInstanceLoopCharacteristics"))) {
                return true;
            }
        }
        return false;
    }
}
