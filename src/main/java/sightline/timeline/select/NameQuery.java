package sightline.timeline.select;

import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import sightline.model.EventDescriptor;
import sightline.model.OpenAccSite;
import sightline.util.BadInputException;

/** Compiles the text of the search field to a case-insensitive descriptor filter. */
public final class NameQuery {
    /** A pattern such as {@code (a+)+b} can take exponential time on one name. */
    private static final int MAX_REGEX_STEPS = 20_000_000;

    private NameQuery() {}

    /** Throws {@link BadInputException} if the pattern is malformed. The filter throws it if matching is too slow. */
    public static Predicate<EventDescriptor> compileQuery(String text, boolean regex) {
        Predicate<String> matchesName =
                regex ? createRegexFilter(text) : createSubstringFilter(text.toLowerCase(Locale.ROOT));
        return descriptor -> matchesName.test(descriptor.getShortName())
                || (descriptor instanceof OpenAccSite site && matchesName.test(Captions.formatCaption(site)));
    }

    private static Predicate<String> createSubstringFilter(String lowerCase) {
        return name -> name.toLowerCase(Locale.ROOT).contains(lowerCase);
    }

    private static Predicate<String> createRegexFilter(String regex) {
        try {
            Pattern pattern = Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
            return name -> findPattern(pattern, name);
        } catch (PatternSyntaxException malformed) {
            throw new BadInputException("Not a regular expression: " + malformed.getDescription() + ".", malformed);
        }
    }

    private static boolean findPattern(Pattern pattern, String name) {
        try {
            return pattern.matcher(new StepLimitedCharSequence(name)).find();
        } catch (StackOverflowError _) {
            throw createTimeoutError();
        }
    }

    private static BadInputException createTimeoutError() {
        return new BadInputException("This regular expression takes too long to match.");
    }

    /** Throws once it was read {@link #MAX_REGEX_STEPS} times. */
    private static final class StepLimitedCharSequence implements CharSequence {
        private final String name;
        private int stepCount;

        StepLimitedCharSequence(String name) {
            this.name = name;
        }

        @Override
        public char charAt(int index) {
            if (++stepCount > MAX_REGEX_STEPS) {
                throw createTimeoutError();
            }
            return name.charAt(index);
        }

        @Override
        public int length() {
            return name.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return name.subSequence(start, end);
        }

        @Override
        public String toString() {
            return name;
        }
    }
}
