package dev.sluice.internal.format.field;

import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.Values;
import dev.sluice.internal.flow.Question;
import dev.sluice.internal.format.document.Place;

/** Reads what a step asks of a person. */
public final class QuestionReader {
    private QuestionReader() {}

    public static Question read(Place step, Fields fields) {
        if (step.has("topic")) {
            Fields.forbid(step, "is for a person's task, which has no \"topic\"", "form", "candidates", "due");
        }
        Place description = step.at("description");
        boolean isComputed = (step.has("form") || step.has("candidates")) && Values.isExpression(description.node());
        Place due = step.at("due");
        return new Question(
                step.at("name").text(),
                isComputed ? null : description.text(),
                isComputed ? fields.value(description) : null,
                FormReader.read(step.at("form")),
                fields.keys(step.at("candidates")),
                Question.isMoment(due.textOr("")) ? fields.checked(due, Evaluate::instant) : fields.delay(due));
    }
}
