package dev.sluice.bpmn.internal.expression;

import dev.sluice.bpmn.internal.expression.Term.Binding;
import dev.sluice.bpmn.internal.expression.Term.Sort;
import dev.sluice.internal.format.foreign.FeelText;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.operaton.bpm.impl.juel.AstBinary;
import org.operaton.bpm.impl.juel.AstBoolean;
import org.operaton.bpm.impl.juel.AstBracket;
import org.operaton.bpm.impl.juel.AstChoice;
import org.operaton.bpm.impl.juel.AstComposite;
import org.operaton.bpm.impl.juel.AstDot;
import org.operaton.bpm.impl.juel.AstEval;
import org.operaton.bpm.impl.juel.AstFunction;
import org.operaton.bpm.impl.juel.AstIdentifier;
import org.operaton.bpm.impl.juel.AstMethod;
import org.operaton.bpm.impl.juel.AstNested;
import org.operaton.bpm.impl.juel.AstNode;
import org.operaton.bpm.impl.juel.AstNull;
import org.operaton.bpm.impl.juel.AstNumber;
import org.operaton.bpm.impl.juel.AstString;
import org.operaton.bpm.impl.juel.AstText;
import org.operaton.bpm.impl.juel.AstUnary;
import org.operaton.bpm.impl.juel.Node;

/** Writes a parsed JUEL expression as FEEL with the same results. */
final class JuelTree {
    /** A comparison repeats its sides, so nesting could otherwise multiply the length without bound. */
    private static final int MAX_LENGTH = 20_000;

    private static final Set<String> ENGINE_OBJECTS =
            Set.of("execution", "task", "externalTask", "connector", "caseExecution", "authenticatedUserId");
    private static final Map<AstBinary.Operator, String> ORDERS =
            Map.of(AstBinary.LT, "<", AstBinary.LE, "<=", AstBinary.GT, ">", AstBinary.GE, ">=");

    private static final Pattern HOLDS_FOR_NULL = Pattern.compile("not\\(|!= (?!null)| = null|\\bif ");

    private JuelTree() {}

    static Term term(Node node) throws NeedsCode {
        Term term = switch (node) {
            case AstEval eval -> term(eval.getChild(0));
            case AstNested nested -> term(nested.getChild(0));
            case AstText text -> Term.text((String) text.eval(null, null));
            case AstString text -> Term.text((String) text.eval(null, null));
            case AstNumber number ->
                Term.constant(new BigDecimal(number.eval(null, null).toString()).toPlainString(), Sort.NUMBER);
            case AstBoolean truth -> Term.constant(truth.eval(null, null).toString(), Sort.BOOLEAN);
            case AstNull none -> Term.NULL;
            case AstIdentifier name
            when !ENGINE_OBJECTS.contains(name.getName()) -> Term.atom(FeelText.variable(name.getName()), Sort.ANY);
            case AstComposite parts ->
                children(parts).stream()
                        .map(Term::asText)
                        .reduce((a, b) -> a.infix("+", b, Sort.TEXT, Binding.SUM))
                        .orElseThrow();
            case AstDot dot ->
                isExecution(dot.getChild(0))
                        ? Methods.ofExecution(propertyOf(dot), List.of())
                        : term(dot.getChild(0)).field(propertyOf(dot));
            case AstBracket bracket -> item(term(bracket.getChild(0)), term(bracket.getChild(1)));
            case AstChoice choice ->
                Term.choice(term(choice.getChild(0)).asBoolean(), term(choice.getChild(1)), term(choice.getChild(2)));
            case AstUnary unary -> unary(unary);
            case AstBinary binary -> binary(binary);
            case AstFunction function -> Methods.function(function.getName(), children(function.getChild(0)));
            case AstMethod method
            when method.getChild(0) instanceof AstDot dot -> method(dot, children(method.getChild(1)));
            default -> throw new NeedsCode();
        };
        if (term.feel().length() > MAX_LENGTH) {
            throw new NeedsCode();
        }
        return term;
    }

    /** A condition that is false where JUEL would fail for a missing variable. */
    static Term awaited(Node node) throws NeedsCode {
        if (node instanceof AstEval || node instanceof AstNested) {
            return awaited(node.getChild(0));
        }
        if (node instanceof AstBinary both && both.getOperator().equals(AstBinary.AND)) {
            return awaited(both.getChild(0)).and(awaited(both.getChild(1)));
        }
        if (node instanceof AstBinary either && either.getOperator().equals(AstBinary.OR)) {
            return awaited(either.getChild(0)).or(unlessMissing(either.getChild(0), awaited(either.getChild(1))));
        }
        Term truth = term(node).asBoolean();
        // Only a negation, or a test for null, can hold for what is missing.
        return HOLDS_FOR_NULL.matcher(truth.feel()).find() ? unlessMissing(node, truth) : truth;
    }

    private static Term unlessMissing(Node reader, Term condition) {
        return Stream.concat(variablesIn(reader).distinct().map(Methods::exists), Stream.of(condition))
                .reduce(Term::and)
                .orElseThrow();
    }

    private static Stream<String> variablesIn(Node node) {
        return node instanceof AstIdentifier name && !isExecution(name)
                ? Stream.of(name.getName())
                : IntStream.range(0, node.getCardinality())
                        .mapToObj(node::getChild)
                        .flatMap(JuelTree::variablesIn);
    }

    static List<Term> children(Node node) throws NeedsCode {
        List<Term> terms = new ArrayList<>();
        for (int i = 0; i < node.getCardinality(); i++) {
            terms.add(term(node.getChild(i)));
        }
        return terms;
    }

    static boolean isExecution(Node node) {
        return node instanceof AstIdentifier name && name.getName().equals("execution");
    }

    /** The parser shows it only in this way. */
    static String propertyOf(AstDot dot) {
        return dot.toString().substring(". ".length());
    }

    private static Term method(AstDot dot, List<Term> arguments) throws NeedsCode {
        AstNode self = dot.getChild(0);
        String name = propertyOf(dot);
        if (isExecution(self)) {
            return Methods.ofExecution(name, arguments);
        }
        // S() also reads XML, which has no prop().
        boolean isJson = self instanceof AstFunction spin
                && spin.getName().equals("S")
                && spin.getParamCount() == 1
                && name.equals("prop");
        return Methods.of(isJson ? Methods.parsed(term(self.getChild(0).getChild(0))) : term(self), name, arguments);
    }

    private static Term item(Term holder, Term key) {
        if (key.type() == Sort.TEXT && key.literal() != null) {
            return holder.field(key.literal());
        }
        String place = key.type() == Sort.NUMBER && key.literal() != null
                ? new BigDecimal(key.literal()).add(BigDecimal.ONE).toPlainString()
                : key.asNumber().within(Binding.SUM) + " + 1";
        Term ofList = Term.atom(holder.within(Binding.ATOM) + "[" + place + "]", Sort.ANY);
        return Term.choice(
                holder.isA("list"),
                ofList,
                key.type() == Sort.NUMBER ? Term.NULL : Term.call("get value", Sort.ANY, holder, key));
    }

    private static Term unary(AstUnary unary) throws NeedsCode {
        Term operand = term(unary.getChild(0));
        if (unary.getOperator().equals(AstUnary.EMPTY)) {
            return Term.call("has value", Sort.BOOLEAN, operand).not();
        }
        if (unary.getOperator().equals(AstUnary.NEG)) {
            String negated = "-" + operand.asNumber().within(Binding.ATOM);
            return new Term(
                    negated,
                    Sort.NUMBER,
                    Binding.SUM,
                    operand.type() == Sort.NUMBER && operand.binding() == Binding.ATOM && operand.literal() != null
                            ? negated
                            : null);
        }
        Term truth = operand.asBoolean();
        boolean isNegation = truth.binding() == Binding.ATOM
                && truth.feel().startsWith("not(has value(")
                && unary.getChild(0) instanceof AstUnary inner
                && inner.getOperator().equals(AstUnary.EMPTY);
        return isNegation
                ? Term.atom(truth.feel().substring("not(".length(), truth.feel().length() - 1), Sort.BOOLEAN)
                : truth.not();
    }

    private static Term binary(AstBinary binary) throws NeedsCode {
        Term a = term(binary.getChild(0));
        Term b = term(binary.getChild(1));
        AstBinary.Operator operator = binary.getOperator();
        if (operator.equals(AstBinary.AND) || operator.equals(AstBinary.OR)) {
            return junction(a.asBoolean(), operator.equals(AstBinary.AND), b.asBoolean());
        }
        if (operator.equals(AstBinary.EQ) || operator.equals(AstBinary.NE)) {
            return operator.equals(AstBinary.EQ) ? Comparisons.equal(a, b) : Comparisons.unequal(a, b);
        }
        String order = ORDERS.get(operator);
        return order != null ? Comparisons.order(a, order, b) : arithmetic(a.asNumber(), operator, b.asNumber());
    }

    /** Models guard a flag with {@code !empty x && x} or {@code empty x || !x}, where the second half says it all. */
    private static Term junction(Term a, boolean isAnd, Term b) {
        String guard = a.feel().replaceFirst("has value\\(", "to boolean(");
        if (a.feel().startsWith(isAnd ? "has value(" : "not(has value(")
                && a.binding() == Binding.ATOM
                && guard.equals(b.feel())) {
            return b;
        }
        return isAnd ? a.and(b) : a.or(b);
    }

    private static Term arithmetic(Term a, AstBinary.Operator operator, Term b) {
        if (operator.equals(AstBinary.ADD) || operator.equals(AstBinary.SUB)) {
            return a.infix(operator.equals(AstBinary.ADD) ? "+" : "-", b, Sort.NUMBER, Binding.SUM);
        }
        if (operator.equals(AstBinary.MUL)) {
            return a.infix("*", b, Sort.NUMBER, Binding.PRODUCT);
        }
        Term quotient = a.infix("/", b, Sort.NUMBER, Binding.PRODUCT);
        if (operator.equals(AstBinary.DIV)) {
            return quotient;
        }
        // Java's remainder has the sign of the dividend, and FEEL's modulo that of the divisor.
        Term whole = Term.call("round down", Sort.NUMBER, quotient, Term.constant("0", Sort.NUMBER));
        return a.infix("-", b.infix("*", whole, Sort.NUMBER, Binding.PRODUCT), Sort.NUMBER, Binding.SUM);
    }
}
