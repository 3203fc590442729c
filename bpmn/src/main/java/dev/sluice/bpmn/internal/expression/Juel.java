package dev.sluice.bpmn.internal.expression;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.sluice.internal.format.foreign.FeelText;
import jakarta.el.ELException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.operaton.bpm.impl.juel.AstDot;
import org.operaton.bpm.impl.juel.AstEval;
import org.operaton.bpm.impl.juel.AstMethod;
import org.operaton.bpm.impl.juel.Builder;
import org.operaton.bpm.impl.juel.Node;

/** The expression language of Camunda 7 and its kin. Each method gives nothing if only code can do what the text does. */
public final class Juel {
    private static final Builder PARSER = new Builder(Builder.Feature.METHOD_INVOCATIONS, Builder.Feature.VARARGS);
    private static final Pattern OPENING = Pattern.compile("[$#]\\{");
    /** The parser recurses once for each of these. */
    private static final Pattern OPERATOR =
            Pattern.compile("[-+*/%(\\[!?.<>=]|&&|\\|\\||\\b(not|empty|and|or|div|mod|eq|ne|lt|le|gt|ge)\\b");

    private static final int MAX_OPERATORS = 300;

    private Juel() {}

    private interface Reading<T> {
        T of(Node root) throws NeedsCode;
    }

    public static boolean isIn(String text) {
        return OPENING.matcher(text).find();
    }

    /** As a value of a flow: a constant, or an expression. */
    public static Optional<JsonNode> value(String text) {
        return isIn(text) ? read(text, root -> valueOf(JuelTree.term(root))) : Optional.of(valueOf(Term.text(text)));
    }

    public static Optional<String> feel(String text) {
        return read(text, root -> JuelTree.term(root).feel());
    }

    public static Optional<String> condition(String text) {
        return read(text, root -> "= " + JuelTree.term(root).asBoolean().feel());
    }

    /** The same for one that is waited for, which does not hold if it comes to a variable that is missing. */
    public static Optional<String> awaitedCondition(String text) {
        return read(text, root -> "= " + JuelTree.awaited(root).feel());
    }

    /** The name and value, if the text only calls {@code execution.setVariable}. */
    public static Optional<Map.Entry<String, JsonNode>> assignment(String text) {
        return read(text, root -> {
            if (root instanceof AstEval
                    && root.getChild(0) instanceof AstMethod method
                    && method.getChild(0) instanceof AstDot dot
                    && JuelTree.isExecution(dot.getChild(0))
                    && JuelTree.propertyOf(dot).equals("setVariable")) {
                List<Term> arguments = JuelTree.children(method.getChild(1));
                String name = arguments.size() == 2 ? arguments.getFirst().literal() : null;
                if (name != null) {
                    return Map.entry(name, valueOf(arguments.getLast()));
                }
            }
            throw new NeedsCode();
        });
    }

    private static JsonNode valueOf(Term term) {
        JsonNodeFactory json = JsonNodeFactory.instance;
        String literal = term.literal();
        if (literal == null) {
            return json.textNode("= " + term.feel());
        }
        return switch (term.type()) {
            case BOOLEAN -> json.booleanNode(Boolean.parseBoolean(literal));
            case NUMBER -> json.numberNode(new BigDecimal(literal));
            default -> json.textNode(FeelText.literal(literal));
        };
    }

    private static <T> Optional<T> read(String text, Reading<T> reading) {
        if (OPERATOR.matcher(text).results().limit(MAX_OPERATORS + 1).count() > MAX_OPERATORS) {
            return Optional.empty();
        }
        try {
            return Optional.of(reading.of(PARSER.build(text).getRoot()));
        } catch (NeedsCode | ELException | NumberFormatException e) {
            return Optional.empty();
        }
    }
}
