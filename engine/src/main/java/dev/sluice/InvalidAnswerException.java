package dev.sluice;

import java.util.List;
import java.util.stream.Collectors;

/** Variables that do not fit a form. Each problem's path is a JSON Pointer into them. */
public final class InvalidAnswerException extends SluiceException {
    private static final long serialVersionUID = 1;

    private final transient List<Problem> problems;

    public InvalidAnswerException(List<Problem> problems) {
        super(
                Code.INVALID_ANSWER,
                problems.stream()
                        .map(problem -> (problem.path().isEmpty() ? "" : problem.path() + ": ") + problem.message())
                        .collect(Collectors.joining("; ", "The answer does not fit the form. ", "")));
        this.problems = List.copyOf(problems);
    }

    public List<Problem> problems() {
        return problems;
    }
}
