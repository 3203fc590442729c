package dev.sluice.internal.form;

import com.google.re2j.PatternSyntaxException;
import com.networknt.schema.regex.RegularExpression;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The patterns of forms. They are RE2's, which match in linear time whatever is typed. */
public final class FormPatterns {
    private static final Pattern COUNT = Pattern.compile("(\\))?\\{(?:\\d*,)?(\\d{1,9}),?}");
    private static final int MOST_INSTRUCTIONS = 5_000;
    private static final int MOST_TO_COMPILE = 200_000;

    private FormPatterns() {}

    /** Throws {@link IllegalArgumentException} with the reason if it cannot be used. */
    public static RegularExpression compile(String source) {
        try {
            if (mostInstructions(source) <= MOST_TO_COMPILE) {
                var pattern = com.google.re2j.Pattern.compile(source);
                if (pattern.programSize() <= MOST_INSTRUCTIONS) {
                    return text -> pattern.matcher(text).find();
                }
            }
            throw new IllegalArgumentException("This pattern is too large; for a length, use maxLength");
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException("This is no pattern that a form can use: " + e.getDescription(), e);
        }
    }

    /** Counts are compiled by copying, and those of groups may be nested. */
    private static double mostInstructions(String source) {
        double ofGroups = 1;
        double ofOthers = 1;
        for (Matcher count = COUNT.matcher(source); count.find(); ) {
            int times = Math.max(1, Integer.parseInt(count.group(2)));
            ofGroups *= count.group(1) == null ? 1 : times;
            ofOthers += count.group(1) == null ? times : 0;
        }
        return ofGroups * (source.length() + ofOthers);
    }
}
